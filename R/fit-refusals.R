# The samples that a fit will not predict. If they are most of the data, the call fails.

# Reports the coverage, and returns which samples have too little.
check_coverage <- function(coverage, min_coverage, fit, cohort, call) {
  refused <- coverage < min_coverage | coverage == 0
  if (all(refused) || mean(refused[!is_blank_sample(cohort)]) > 0.5) {
    absent <- setdiff(fit$inputs$channels, names(cohort$channels))
    unmatched <- setdiff(fit$inputs$features, colnames(cohort))
    cli::cli_abort(c(
      "The new data cover only {percent(stats::median(coverage))} of the model's inputs, too little to predict from.",
      x = if (length(absent) > 0) "They have no {.field {absent}}.",
      x = if (length(unmatched) > 0) {
        "{length(unmatched)} of the model's features are not in them, such as {.val {first_few(unmatched, 3)}}."
      },
      i = "The least coverage is {percent(min_coverage)}. Fit a model on the features that both cohorts have."
    ), call = call)
  }
  too_few <- if (min_coverage > 0) paste("under", percent(min_coverage)) else "none"
  warn_of_refused(rownames(cohort)[refused], paste("cover{?s/}", too_few, "of the model's inputs"))
  if (any(coverage[!refused] < 1)) {
    cli::cli_inform(c(i = "The data cover {percent(mean(coverage[!refused]))} of the model's inputs."))
  }
  refused
}

check_scale <- function(off_scale, refused, fit, cohort, call) {
  off_scale <- off_scale & !refused
  if (sum(off_scale) > sum(!refused) / 2) {
    trained <- if (fit$inputs$log) exp(fit$inputs$centre) else fit$inputs$centre
    given <- aligned_abundance(cohort[off_scale, ], fit$inputs$features)
    typical <- signif(c(stats::median(trained), stats::median(given, na.rm = TRUE)), 3)
    cli::cli_abort(c(
      "The new data are on another scale than the training data.",
      x = sprintf("A typical value was %g in training, and is %g here.", typical[1], typical[2]),
      i = "Normalise and transform them as the training data were before {.fn fit}."
    ), call = call)
  }
  warn_of_refused(rownames(cohort)[off_scale], "{?is/are} on another scale than the training data")
  off_scale
}

# `reason` follows the number of samples, and may agree with it as cli has it.
warn_of_refused <- function(ids, reason) {
  if (length(ids) > 0) {
    problem <- paste("{length(ids)} sample{?s}", reason, "and get{?s/} `NA`.")
    cli::cli_warn(c(problem, i = "Among them: {.val {first_few(ids)}}."))
  }
}
