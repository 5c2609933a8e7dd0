#' Make a cohort from data in memory
#'
#' A cohort holds samples, their features in one or more channels, and perhaps an outcome and a split.
#'
#' @param x One of:
#' * A named list of matrices, samples by genes, with any of the names `mutation` (counts), `amplification` and
#'   `deletion` (0 or 1). They may be dense or sparse. Rows and columns are joined by name, never by order. A gene that
#'   a matrix lacks, and an `NA` cell, count as not measured.
#' * One matrix, samples by metabolites.
#' * A data frame of metabolites, whose columns have the roles that [read_cohort()] describes. Factors, dates and
#'   logical columns are never features, and row names that are not row numbers serve as ids.
#' * A SummarizedExperiment or MultiAssayExperiment: see [as_summarized_experiment()].
#' * A cohort, to give it another outcome.
#' @param outcome A value for each sample, joined by name if it has names; or the name of a column of `x` or
#'   `samples`. For survival, a `Surv` object or two columns as `c(time = , event = )`; see [outcomes].
#'   A cohort without an outcome can be predicted.
#' @param levels The outcome's values to keep, reference first. Other samples stay, with outcome `NA`. Not needed for a
#'   factor, or when one of two values is a control word such as `control`, `no`, `FALSE` or `0`.
#' @param samples A data frame with a `sample` column and any of `patient`, `study`, `split` and clinical columns.
#' @inheritSection read_cohort Patients and splits
#' @param exome `TRUE` if all genes were sequenced, so that a gene absent from `mutation` is unaltered.
#' @param features_in,clinical As in [read_cohort()].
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
  check_channel_names(names(x))
  x <- Map(named_matrix, x, names(x), list(environment()))
  ids <- shared_samples(x)
  features <- unique(unlist(lapply(x, colnames), use.names = FALSE))
  assays <- Map(function(values, name) {
    assay <- type_of_name(name)$from_matrix(values, exome && name == "mutation")
    replace(assay, c("rows", "columns"), Map(match, unname(dimnames(values)), list(ids, features)))
  }, x, names(x))
  joined <- join_samples(ids, samples, outcome)
  table <- joined$table
  values <- outcome_values(outcome, table) %||% table[["outcome"]] %||% rep(NA, length(ids))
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
                                 clinical = NULL, ...) {
  rlang::check_dots_empty()
  call <- environment()
  sheet <- frame_sheet(x, "x", call)
  if (rlang::arg_match(features_in, c("columns", "rows")) == "rows") {
    sheet <- samples_from_columns(sheet)
  }
  # As in as_cohort(table, table$y): the outcome's own column must not be a feature.
  copies <- vapply(x, is_copy_of_outcome, TRUE, outcome)
  clinical <- c(clinical, intersect(names(x)[copies], sheet$names))
  table_cohort(sheet, sample_sheet(samples, NULL, "UTF-8", call), outcome, levels, clinical, NULL, call)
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

check_channel_names <- function(names, call = caller_env()) {
  genomic <- length(names) > 0 && !any(names %in% c("", NA, "abundance")) && !anyDuplicated(names)
  # "mutations" or "Deletion" would otherwise pass for a channel of measurements.
  misspelt <- sub("s$", "", tolower(setdiff(names, alteration_names))) %in% alteration_names
  if ((!genomic || any(misspelt)) && !identical(names, "abundance")) {
    cli::cli_abort(
      "Name the matrices, each once: {.val {alteration_names}} and any others for genes, or {.val abundance} alone.",
      call = call
    )
  }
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

shared_samples <- function(matrices, call = caller_env()) {
  ids <- unique(unlist(lapply(matrices, rownames), use.names = FALSE))
  for (name in names(matrices)) {
    absent <- setdiff(ids, rownames(matrices[[name]]))
    if (length(absent) > 0) {
      cli::cli_abort(c(
        "{.field {name}} lacks {length(absent)} of the other matrices' samples: {.val {first_few(absent)}}.",
        i = "Every matrix needs the same samples, in rows."
      ), call = call)
    }
  }
  ids
}

join_samples <- function(ids, samples, outcome, call = caller_env()) {
  sheet <- frame_samples(samples %||% tibble::tibble(sample = ids), "samples", outcome, call)
  table <- tibble::as_tibble(c(list(sample = sheet$ids), sheet$columns))
  list(
    table = table[match_samples(ids, sheet$ids, "samples", call), ],
    provenance = sheet$provenance[sheet$provenance$id %in% ids, ]
  )
}

match_samples <- function(ids, given, arg, call) {
  check_ids(given, "sample", call)
  rows <- match(ids, given)
  if (anyNA(rows)) {
    cli::cli_abort("{.arg {arg}} lacks {sum(is.na(rows))} sample{?s}: {.val {first_few(ids[is.na(rows)])}}.",
      call = call
    )
  }
  rows
}

outcome_values <- function(outcome, samples, call = caller_env()) {
  if (is.null(outcome)) {
    return(NULL)
  }
  if (names_survival(outcome)) {
    return(survival_from_columns(samples, outcome, call))
  }
  if (rlang::is_string(outcome) && (nrow(samples) > 1 || outcome %in% names(samples))) {
    return(outcome_column(samples, outcome, call))
  }
  outcome_by_sample(outcome, samples, call)
}

outcome_by_sample <- function(outcome, samples, call) {
  if (!is.atomic(outcome) || (is.null(names(outcome)) && length(outcome) != nrow(samples))) {
    cli::cli_abort(
      "{.arg outcome} must name a column, or be a vector with a value for each of the {nrow(samples)} samples.",
      call = call
    )
  }
  if (!is.null(names(outcome))) {
    outcome <- outcome[match_samples(samples$sample, names(outcome), "outcome", call)]
  }
  stats::setNames(outcome, NULL)
}
