# For each channel, the lowest and highest mean log burden among the outcome's strata, and the SD of all samples.
burden_profile <- function(burden, outcome) {
  class <- outcome_strata(outcome)
  apply(burden, 2, function(values) {
    c(range(tapply(values, class, mean, na.rm = TRUE)), stats::sd(values, na.rm = TRUE))
  })
}

# A cohort of any mix of the classes has a mean burden between theirs. One far outside was sequenced or called in
# another way, and a model that uses burden would take that for biology.
check_burden_shift <- function(fit, burden, call) {
  for (name in intersect(colnames(fit[["burden_profile"]]), vapply(fit$inputs$terms, `[[`, "", "name"))) {
    profile <- fit$burden_profile[, name]
    values <- burden[!is.na(burden[, name]), name]
    outside <- max(profile[1] - mean(values), mean(values) - profile[2]) / profile[3]
    # One hypermutated tumour is no shift, and a few samples cannot show one.
    if (length(values) >= 10 && isTRUE(outside > 0.25 + 3 / sqrt(length(values)))) {
      typical <- signif(expm1(c(mean(values), profile[1:2])), 2) # nolint: object_usage_linter.
      cli::cli_abort(c(
        "The new data's {name} is unlike that of any class in training, and would shift every prediction.",
        x = "A typical sample has {typical[1]} altered genes, against {typical[2]} to {typical[3]} in training.",
        i = "Alterations were probably called in another way. Train on data like these.",
        i = "If you chose the samples for their burden, or need only their ranking, use {.code check_burden = FALSE}."
      ), call = call)
    }
  }
}
