cohort_format_version <- 2L

# A cohort as it comes in from a user: whole, and in today's format.
checked_cohort <- function(x, arg = rlang::caller_arg(x), call = caller_env()) {
  check_class(x, "tfgatenet_cohort", "a cohort (see {.fn as_cohort})", arg, call)
  x <- upgraded(x, list(cohort_from_format_1), "cohort", call)
  whole <- all(sample_columns %in% names(x$samples)) && "feature" %in% names(x$features) && length(x$assays) > 0
  if (!whole || !all(vapply(x$assays, assay_fits, TRUE, dim(x)))) {
    cli::cli_abort("The cohort is damaged: its tables and measurements do not match.", call = call)
  }
  x
}

# Format 1 had a `kind`, and every assay as a list of cells among the `channels`.
cohort_from_format_1 <- function(x) {
  features <- x$features$feature
  x$assays <- Map(function(cells, name) {
    type <- type_of_name(name)
    if (type$dense) type$from_matrix(dense_cells(cells, features)) else alteration_assay(cells, length(features))
  }, x$channels, names(x$channels))
  x$samples$outcome <- upgraded_outcome(x$samples$outcome)
  x[c("kind", "channels")] <- NULL
  x
}

# Format 1 had survival as complex numbers: the time, and 1i for an event.
upgraded_outcome <- function(values) {
  if (inherits(values, "tfgatenet_survival")) new_survival(Re(unclass(values)), Im(unclass(values))) else values
}
