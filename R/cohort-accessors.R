#' The tables of a cohort
#'
#' @param cohort A cohort.
#' @param value A data frame with a `sample` column. It is joined to the cohort by that column, in any row order:
#'   its columns are added or replace those of the same name, and samples that it omits keep their values. Patients
#'   and splits are recognised as in [read_cohort()].
#' @param channel An assay, such as `"mutation"`, `"expression"` or `"abundance"`. May be omitted if there is one.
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
  cohort <- checked_cohort(cohort)
  cohort$samples
}

#' @rdname sample_table
#' @export
feature_table <- function(cohort) {
  cohort <- checked_cohort(cohort)
  cohort$features
}

#' @rdname sample_table
#' @export
feature_matrix <- function(cohort, channel = NULL, sparse = FALSE) {
  cohort <- checked_cohort(cohort)
  check_flag(sparse)
  if (is.null(channel) && length(cohort$assays) == 1) {
    channel <- names(cohort$assays)
  }
  if (!rlang::is_string(channel, names(cohort$assays))) {
    cli::cli_abort("{.arg channel} must be {.or {.val {names(cohort$assays)}}}.")
  }
  assay <- cohort$assays[[channel]]
  if (first_invalid(assay_type(assay)$stored(assay), least_number) > 0) {
    cohort$assays[[channel]]$values[which(assay$values == -Inf)] <- NA
  }
  x <- assay_matrix(cohort, channel, sparse)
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
  x <- checked_cohort(x)
  if (nargs() - (!missing(drop)) != 3) {
    cli::cli_abort("Subset a cohort as {.code cohort[samples, features]}.")
  }
  rows <- if (missing(i)) seq_len(nrow(x)) else resolve_index(i, rownames(x), "sample")
  columns <- if (missing(j)) seq_len(ncol(x)) else resolve_index(j, colnames(x), "feature")
  left_out <- function(item, ids, kept) new_provenance(item, setdiff(ids, ids[kept]), "dropped", "left out of a subset")
  x$provenance <- bind_provenance(
    x$provenance, left_out("sample", rownames(x), rows), left_out("feature", colnames(x), columns)
  )
  x$assays <- lapply(x$assays, subset_assay, rows, columns, colnames(x))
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
