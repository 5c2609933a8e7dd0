#' Make a cohort from data in memory
#'
#' A cohort holds samples, their features in one or more channels, and perhaps an outcome and a split.
#'
#' @param x One of:
#' * A named list of matrices, samples by genes, with any of the names `mutation` (counts), `amplification` and
#'   `deletion` (0 or 1), and `expression`, `protein`, `methylation` or another name for [measurements]. They may be
#'   dense or sparse. Rows and columns are joined by name, never by order. A sample or gene that a matrix lacks, and an
#'   `NA` cell, count as not measured.
#' * One matrix, samples by metabolites.
#' * A data frame of one `assay`, whose columns have the roles that [read_cohort()] describes. Factors, dates and
#'   logical columns are never features, and row names that are not row numbers serve as ids.
#' * A SummarizedExperiment or MultiAssayExperiment: see [as_summarized_experiment()].
#' * A cohort, to give it another outcome.
#' @param outcome A value for each sample, joined by name if it has names; or the name of a column of `x` or
#'   `samples`. For survival, a `Surv` object or two columns as `c(time = , event = )`; see [outcomes].
#'   Unnamed values follow the first matrix's rows. A cohort without an outcome can be predicted.
#' @param levels The outcome's values to keep, reference first. Other samples stay, with outcome `NA`. Not needed for a
#'   factor, or when one of two values is a control word such as `control`, `no`, `FALSE` or `0`.
#' @param samples A data frame with a `sample` column and any of `patient`, `study`, `split` and clinical columns.
#' @inheritSection read_cohort Patients and splits
#' @param exome `TRUE` if all genes were sequenced, so that a gene absent from `mutation` is unaltered.
#' @param features_in,clinical,assay As in [read_cohort()].
#' @param ... Passed to methods.
#' @return A cohort. See [sample_table()] for its accessors.
#' @examples
#' mutation <- matrix(c(1, 0, 0, 2), 2, dimnames = list(c("a", "b"), c("TP53", "AR")))
#' outcome <- c(a = "primary", b = "metastatic")
#' as_cohort(list(mutation = mutation), outcome, levels = c("primary", "metastatic"))
#' @export
as_cohort <- function(x, outcome = NULL, levels = NULL, ...) {
  UseMethod("as_cohort")
}

#' @export
as_cohort.default <- function(x, outcome = NULL, levels = NULL, ...) {
  if (!is_matrix(x)) {
    cli::cli_abort("Cannot make a cohort from {.cls {class(x)}}. See {.help tfgatenet::as_cohort}.")
  }
  check_not_genes(colnames(x), "as_cohort(list(expression = x))")
  as_cohort(list(abundance = x), outcome, levels, ...)
}

#' @export
as_cohort.tfgatenet_cohort <- function(x, outcome = NULL, levels = NULL, ...) {
  rlang::check_dots_empty()
  x <- checked_cohort(x)
  values <- outcome_values(outcome, x$samples) %||% x$samples$outcome
  x$samples$outcome <- as_outcome(values, levels)
  x
}

#' @rdname as_cohort
#' @export
as_cohort.list <- function(x, outcome = NULL, levels = NULL, samples = NULL, exome = FALSE, ...) {
  rlang::check_dots_empty()
  check_flag(exome)
  if (length(x) > 0 && all(vapply(x, inherits, TRUE, "SummarizedExperiment"))) {
    return(metabolite_experiments(x, NULL, outcome, levels, 1, environment()))
  }
  check_assay_names(names(x))
  unnamed <- vapply(x, function(values) is.null(rownames(values)), TRUE)
  x <- Map(named_matrix, x, names(x), list(environment()))
  ids <- joined_samples(x, any(unnamed))
  features <- unique(unlist(lapply(x, colnames), use.names = FALSE))
  assays <- Map(function(values, name) {
    assay <- type_of_name(name)$from_matrix(values, exome && name == "mutation")
    replace(assay, c("rows", "columns"), Map(match, unname(dimnames(values)), list(ids, features)))
  }, x, names(x))
  joined <- join_samples(ids, samples, outcome, nrow(x[[1]]))
  table <- joined$table
  values <- outcome_values(outcome, table, needed = nrow(x[[1]])) %||% table[["outcome"]] %||% rep(NA, length(ids))
  table$outcome <- as_outcome(values, levels)
  cohort <- new_cohort(table, list(feature = features), assays[in_channel_order(names(x))], joined$provenance)
  # Only a reader may mark a value as below detection.
  for (name in dense_assay_names(cohort)) {
    check_assay_values(cohort, name, environment(), least_number)
  }
  cohort
}

#' @rdname as_cohort
#' @export
as_cohort.data.frame <- function(x, outcome = NULL, levels = NULL, samples = NULL, features_in = "columns",
                                 clinical = NULL, assay = "abundance", ...) {
  rlang::check_dots_empty()
  call <- environment()
  sheet <- frame_sheet(x, "x", call)
  if (rlang::arg_match(features_in, c("columns", "rows")) == "rows") {
    sheet <- samples_from_columns(sheet)
  }
  # As in as_cohort(table, table$y): the outcome's own column must not be a feature.
  copies <- vapply(x, is_copy_of_outcome, TRUE, outcome)
  clinical <- c(clinical, intersect(names(x)[copies], sheet$names))
  cohort <- table_cohort(sheet, sample_sheet(samples, NULL, "UTF-8", call), outcome, levels, clinical, NULL, call)
  as_assay(cohort, assay, chosen = !missing(assay))
}

#' @rdname as_summarized_experiment
#' @export
as_cohort.SummarizedExperiment <- function(x, outcome = NULL, levels = NULL, assay = 1, ...) {
  experiment_cohort(x, outcome, levels, assay, ..., call = environment())
}

#' @rdname as_summarized_experiment
#' @export
as_cohort.MultiAssayExperiment <- function(x, outcome = NULL, levels = NULL, experiments = NULL, sequenced = NULL,
                                           variants = "pnet", exome = NULL, assay = 1, ...) {
  rlang::check_dots_empty()
  multi_assay_cohort(x, outcome, levels, experiments, sequenced, variants, exome, assay, environment())
}

is_matrix <- function(x) {
  is.matrix(x) || inherits(x, "Matrix")
}

named_matrix <- function(x, name, call) {
  if (is.data.frame(x) || inherits(x, "denseMatrix")) {
    x <- as.matrix(x)
  }
  if (!is_matrix(x) || (is.matrix(x) && !typeof(x) %in% c("logical", "integer", "double"))) {
    cli::cli_abort("{.field {name}} must be a numeric matrix, samples by features.", call = call)
  }
  if (any(dim(x) == 0) || is.null(colnames(x))) {
    cli::cli_abort("{.field {name}} needs samples in rows, and features in named columns.", call = call)
  }
  if (is.null(rownames(x))) {
    rownames(x) <- seq_len(nrow(x))
  }
  check_ids(rownames(x), "sample", call)
  check_ids(colnames(x), "feature", call)
  x
}

# The samples of the first matrix, then those that only others have. Rows with no names are joined `by_position`.
joined_samples <- function(matrices, by_position, call = caller_env()) {
  own <- lapply(matrices, rownames)
  if (by_position && !all(vapply(own, setequal, TRUE, own[[1]]))) {
    cli::cli_abort("Matrices with different samples need row names, by which they are joined.", call = call)
  }
  for (k in seq_along(own)[-1]) {
    if (!any(own[[k]] %in% unlist(own[-k]))) {
      cli::cli_abort(c(
        "{.field {names(own)[k]}} has none of the other matrices' samples.",
        i = "Its rows are {.val {first_few(own[[k]], 2)}}, not {.val {first_few(own[[1]], 2)}}. Samples go in rows."
      ), call = call)
    }
  }
  unique(unlist(own, use.names = FALSE))
}

join_samples <- function(ids, samples, outcome, needed, call = caller_env()) {
  sheet <- frame_samples(samples %||% tibble::tibble(sample = ids), "samples", outcome, call)
  table <- tibble::as_tibble(c(list(sample = sheet$ids), sheet$columns))
  list(
    table = replace(table[match_samples(ids, sheet$ids, "samples", call, needed), ], "sample", list(ids)),
    provenance = sheet$provenance[sheet$provenance$id %in% ids, ]
  )
}

# The first `needed` of `ids` must be among those `given`.
match_samples <- function(ids, given, arg, call, needed = length(ids)) {
  check_ids(given, "sample", call)
  rows <- match(ids, given)
  absent <- ids[which(is.na(rows[seq_len(needed)]))]
  if (length(absent) > 0) {
    cli::cli_abort("{.arg {arg}} lacks {length(absent)} sample{?s}: {.val {first_few(absent)}}.", call = call)
  }
  rows
}

outcome_values <- function(outcome, samples, call = caller_env(), needed = nrow(samples)) {
  if (is.null(outcome)) {
    return(NULL)
  }
  if (names_survival(outcome)) {
    return(survival_from_columns(samples, outcome, call))
  }
  if (rlang::is_string(outcome) && (nrow(samples) > 1 || outcome %in% names(samples))) {
    return(outcome_column(samples, outcome, call))
  }
  outcome_by_sample(outcome, samples, call, needed)
}

outcome_by_sample <- function(outcome, samples, call, needed) {
  if (!is.atomic(outcome) || (is.null(names(outcome)) && length(outcome) != needed)) {
    cli::cli_abort(
      "{.arg outcome} must name a column, or be a vector with a value for each of the {needed} samples.",
      call = call
    )
  }
  if (!is.null(names(outcome))) {
    outcome <- outcome[match_samples(samples$sample, names(outcome), "outcome", call, needed)]
  } else if (needed < nrow(samples)) {
    outcome <- outcome[match(seq_len(nrow(samples)), seq_len(needed))]
  }
  stats::setNames(outcome, NULL)
}
