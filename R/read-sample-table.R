#' @rdname sample_table
#' @export
`sample_table<-` <- function(cohort, value) {
  cohort <- checked_cohort(cohort)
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
  if (is.matrix(old)) {
    new <- if (all(is.na(new))) old[rep(NA_integer_, length(rows))] else new
    return(c(old, new)[replace(seq_len(n), rows, n + seq_along(rows))])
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
