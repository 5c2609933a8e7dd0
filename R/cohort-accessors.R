#' The tables of a cohort
#'
#' @param cohort A cohort.
#' @param value A data frame with a `sample` column. It is joined to the cohort by that column, in any row order:
#'   its columns are added or replace those of the same name, and samples that it omits keep their values. Patients
#'   and splits are recognised as in [read_cohort()].
#' @param channel `"mutation"`, `"amplification"` or `"deletion"`; or `"abundance"`. May be omitted if there is one.
#' @param sparse Return a `dgCMatrix` of the Matrix package, for cohorts too large for a dense matrix.
#' @return
#' * `sample_table()`: a tibble of `sample`, `patient`, `study`, `outcome`, `split`, then the clinical columns.
#' * `feature_table()`: a tibble of `feature`, then identifiers and annotations.
#' * `feature_matrix()`: samples by features, as read. `NA` is "not measured", and 0 is "measured and unaltered".
#'   An abundance below detection also shows as `NA`, but the cohort remembers it, and models take it as low.
#' @examples
#' cohort <- example_cohort()
#' sample_table(cohort) <- data.frame(sample = rownames(cohort), site = "A")
#' sample_table(cohort)
#' feature_matrix(cohort[1:3, 1:5], "mutation")
#' @export
sample_table <- function(cohort) {
  check_cohort(cohort)
  cohort$samples
}

#' @rdname sample_table
#' @export
`sample_table<-` <- function(cohort, value) {
  check_cohort(cohort)
  sheet <- frame_samples(value, "value", NULL, environment())
  ids <- sheet$ids
  samples <- cohort$samples
  rows <- match(ids, samples$sample)
  if (anyNA(rows)) {
    cli::cli_abort("{sum(is.na(rows))} sample{?s} not in the cohort: {.val {first_few(ids[is.na(rows)])}}.")
  }
  for (name in setdiff(names(sheet$columns), if (!"patient" %in% names(value)) "patient")) {
    samples[[name]] <- replace_rows(samples[[name]], rows, sheet$columns[[name]], nrow(samples))
  }
  # Only `patient` itself can part samples. Another column of people adds to what is known.
  if (!"patient" %in% names(value) && !is.null(sheet$columns[["patient"]])) {
    given <- sheet$columns[["patient"]][match(samples$sample, ids)]
    named <- replace(samples$patient, samples$patient == samples$sample, NA)
    samples$patient <- link_patients(list(named, given, samples$patient))
  }
  if (!identical(samples$patient, cohort$samples$patient)) {
    cohort$provenance <- bind_provenance(cohort$provenance, sheet$provenance)
  }
  samples$outcome <- as_outcome(samples$outcome, known_levels(samples$outcome, cohort$samples$outcome))
  cohort$samples <- complete_samples(samples, environment())
  cohort
}

replace_rows <- function(old, rows, new, n) {
  if (is.null(old) || length(rows) == n || all(is.na(old))) {
    return(new[match(seq_len(n), rows)])
  }
  if (is.factor(old)) {
    levels(old) <- union(levels(old), as.character(new[!is.na(new)]))
  }
  replace(old, rows, if (is.factor(new)) as.character(new) else new)
}

# Plain labels that are assigned over a factor keep its reference level.
known_levels <- function(new, old) {
  if (is.character(new) && nlevels(old) > 1 && all(new %in% c(levels(old), NA))) levels(old)
}

#' @rdname sample_table
#' @export
feature_table <- function(cohort) {
  check_cohort(cohort)
  cohort$features
}

#' @rdname sample_table
#' @export
feature_matrix <- function(cohort, channel = NULL, sparse = FALSE) {
  check_cohort(cohort)
  check_flag(sparse)
  if (is.null(channel) && length(cohort$channels) == 1) {
    channel <- names(cohort$channels)
  }
  if (!rlang::is_string(channel, names(cohort$channels))) {
    cli::cli_abort("{.arg channel} must be {.or {.val {names(cohort$channels)}}}.")
  }
  if (sparse) {
    rlang::check_installed("Matrix")
  }
  expand <- if (sparse) sparse_channel else dense_channel
  cells <- cohort$channels[[channel]]
  if (first_invalid(cells$value, least_number) > 0) {
    cells$value[which(cells$value == -Inf)] <- NA
  }
  x <- expand(cells, colnames(cohort))
  dimnames(x) <- dimnames(cohort)
  x
}

#' Subset a cohort
#'
#' @param x A cohort.
#' @param i,j Samples and features, by position, name or a logical vector. None may be chosen twice.
#' @param ... Not used.
#' @param drop Not used: the result is always a cohort.
#' @return A cohort. The features left out count as not measured from then on, and [provenance()] lists what
#'   was left out.
#' @examples
#' cohort <- example_cohort()
#' cohort[sample_table(cohort)$split == "test", ]
#' @export
`[.tfgatenet_cohort` <- function(x, i, j, ..., drop = FALSE) {
  check_cohort(x)
  if (nargs() - (!missing(drop)) != 3) {
    cli::cli_abort("Subset a cohort as {.code cohort[samples, features]}.")
  }
  rows <- if (missing(i)) seq_len(nrow(x)) else resolve_index(i, rownames(x), "sample")
  columns <- if (missing(j)) seq_len(ncol(x)) else resolve_index(j, colnames(x), "feature")
  left_out <- function(item, ids, kept) new_provenance(item, setdiff(ids, ids[kept]), "dropped", "left out of a subset")
  x$provenance <- bind_provenance(
    x$provenance, left_out("sample", rownames(x), rows), left_out("feature", colnames(x), columns)
  )
  x$channels <- lapply(x$channels, subset_channel, rows, columns, colnames(x))
  x$samples <- x$samples[rows, ]
  x$features <- x$features[columns, ]
  x
}

resolve_index <- function(index, ids, what, call = caller_env()) {
  if (is.factor(index)) {
    index <- as.character(index)
  }
  if (is.logical(index)) {
    if (!length(index) %in% c(1, length(ids))) {
      cli::cli_abort("A logical {what} index needs {length(ids)} values, not {length(index)}.", call = call)
    }
    # As in subset(): a sample with no split is not chosen by `split == "test"`.
    index <- index & !is.na(index)
  }
  chosen <- if (is.character(index)) match(index, ids) else seq_along(ids)[index]
  if (anyNA(chosen)) {
    cli::cli_abort("The cohort has no {what} {.val {first_few(index[is.na(chosen)])}}.", call = call)
  }
  check_ids(ids[chosen], what, call)
  chosen
}
