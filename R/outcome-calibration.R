# The `groups`, with `n`, `predicted`, `observed` and its interval; and the name of that `measure`.
calibration_groups <- function(fit, judged) {
  prediction <- judged$probability
  label <- judged$label
  # Groups of equal size, of at least 15 samples, with ties kept together.
  grouped <- function(predicted, observe, most = 10) {
    groups <- min(max(length(predicted) %/% 15, 1), most)
    calibration_curve(predicted, ceiling(groups * rank(predicted) / length(predicted)), judged$patient, observe)
  }
  switch(judged$kind,
    binary = list(measure = paste("share of", fit$levels[2]), groups = grouped(prediction, observed_share(label))),
    multiclass = list(measure = "share of each class", groups = stack_rows(lapply(seq_along(fit$levels), function(k) {
      groups <- grouped(class_probabilities(prediction)[, k], observed_share(label == k - 1), 4)
      tibble::tibble(class = factor(fit$levels[k], fit$levels), groups)
    }))),
    continuous = list(
      measure = "mean", groups = grouped(prediction, function(rows, patients) mean_interval(label[rows], patients))
    ),
    survival = {
      horizon <- survival_horizon(fit, label)
      curves <- survival_curves(fit$outcome$baseline, prediction, horizon, NULL)
      observe <- function(rows, patients) risk_interval(label[rows], horizon, patients)
      list(
        measure = sprintf("risk of an event by time %g", signif(horizon, 4)),
        groups = grouped(1 - vapply(curves, `[[`, 0, ".pred_survival"), observe, 5)
      )
    }
  )
}

# A row for each `group`, with what `observe(rows, patients)` finds there. Intervals count patients, not samples.
calibration_curve <- function(predicted, group, patient, observe) {
  stack_rows(lapply(split(seq_along(predicted), group), function(rows) {
    c(list(n = length(rows), predicted = mean(predicted[rows])), observe(rows, length(unique(patient[rows]))))
  }))
}

observed_share <- function(flags) {
  function(rows, patients) share_interval(mean(flags[rows]), patients)
}

# Clopper and Pearson's interval.
share_interval <- function(share, n) {
  limits <- stats::qbeta(c(0.025, 0.975), share * n + 0:1, (1 - share) * n + 1:0)
  list(observed = share, conf_low = limits[1], conf_high = limits[2])
}

mean_interval <- function(values, n) {
  margin <- if (n > 1) stats::qt(0.975, n - 1) * stats::sd(values) / sqrt(n) else NA_real_
  list(observed = mean(values), conf_low = mean(values) - margin, conf_high = mean(values) + margin)
}

# One less the Kaplan-Meier estimate, with Peto's effective sample size: those still followed, over the share surviving.
risk_interval <- function(outcome, horizon, patients) {
  curve <- kaplan_meier(outcome)
  surviving <- curve$surviving[findInterval(horizon, curve$time)]
  followed <- mean(event_times(outcome) > horizon | (event_times(outcome) == horizon & event_flags(outcome) == 0))
  if (surviving > 0 && followed == 0) {
    return(list(observed = NA_real_, conf_low = NA_real_, conf_high = NA_real_))
  }
  share_interval(1 - surviving, patients * if (surviving > 0) followed / surviving else 1)
}

# The median time of these samples, or their first event if that is later. The fit knows nothing past its own follow-up.
survival_horizon <- function(fit, outcome) {
  last <- fit$outcome$baseline$last
  first <- min(event_times(outcome)[event_flags(outcome) == 1], Inf)
  if (first > last) NA else min(max(stats::median(event_times(outcome)), first), last)
}
