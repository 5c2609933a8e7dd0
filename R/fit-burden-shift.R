# For each channel, the lowest and highest mean log burden among the outcome's strata, and the SD of all samples.
burden_profile <- function(burden, outcome) {
  class <- outcome_strata(outcome)
  apply(burden, 2, function(values) {
    c(range(tapply(values, class, mean, na.rm = TRUE)), stats::sd(values, na.rm = TRUE))
  })
}

# A cohort of any mix of the classes has a mean burden between theirs. One far outside was sequenced or called in
# another way, and a model would take that for biology.
check_burden_shift <- function(fit, burden, call) {
  used <- colnames(fit$burden_profile)
  excess <- vapply(used, function(name) burden_excess(burden[, name], fit$burden_profile[, name]), 0)
  if (any(excess > 0, na.rm = TRUE)) {
    name <- used[which.max(excess)]
    typical <- signif(expm1(unname(c(mean(burden[, name], na.rm = TRUE), fit$burden_profile[1:2, name]))), 2)
    cli::cli_abort(c(
      "The new data's {name} is unlike that of any class in training, and would shift every prediction.",
      x = do.call(sprintf, c("A typical sample has %g altered genes, against %g to %g in training.", as.list(typical))),
      i = "Alterations were probably called in another way. Train on data like these.",
      i = "If you chose the samples for their burden, or need only their ranking, use {.code check_burden = FALSE}."
    ), call = call)
  }
}

# In training SDs, how much further the mean of `values` lies from the classes' means than is allowed.
burden_excess <- function(values, profile) {
  values <- values[!is.na(values)]
  outside <- max(profile[1] - mean(values), mean(values) - profile[2]) / profile[3]
  # One hypermutated tumour is no shift, and a few samples cannot show one.
  if (length(values) < 10) NA_real_ else outside - 0.25 - 3 / sqrt(length(values))
}

# The fit's own samples may be chosen at will. New samples can reuse their ids, but then have another `burden`.
is_own_sample <- function(fit, cohort, burden) {
  rows <- match(rownames(cohort), rownames(fit$cohort))
  own <- !is.na(rows)
  if (any(own) && !identical(cohort, fit$cohort)) {
    differs <- burden[own, , drop = FALSE] != encode_inputs(fit$recipe, fit$cohort[rows[own], ])$burden
    own[own] <- rowSums(differs, na.rm = TRUE) == 0
  }
  own
}
