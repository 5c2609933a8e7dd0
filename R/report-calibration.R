calibration_section <- function(fit, judged) {
  if (is.null(judged)) {
    return(not_applicable("Calibration is judged on samples that the fit has not seen, and it has no test samples."))
  }
  if (judged$kind == "survival" && is.na(survival_horizon(fit, judged$label))) {
    return(not_applicable("None of these samples has an event within the follow-up that the fit learned from."))
  }
  result <- calibration_groups(fit, judged)
  groups <- result$groups
  plot <- plot_calibration_groups(groups, result$measure, shares = judged$kind != "continuous")
  caption <- "Samples in groups by their prediction, with 95% intervals. On the dashed line, predictions come true."
  table <- if (judged$kind == "binary") {
    metric_table(judged$metrics[startsWith(judged$metrics$metric, "calibration"), ])
  } else if (judged$kind == "multiclass") {
    overall <- function(shares) figures(c(rowsum(groups$n * shares, groups$class)) / length(judged$label))
    html_table(list(Class = fit$levels, Predicted = overall(groups$predicted), Observed = overall(groups$observed)))
  } else {
    html_table(list(Samples = groups$n, Predicted = figures(groups$predicted), Observed = figures(groups$observed)))
  }
  list(
    tag("p", "The observed ", result$measure, " against that predicted, on ", judged_phrase(judged), "."),
    side_by_side(
      tag("div", table, if (judged$kind == "binary") calibration_notes(fit)),
      html_figure(plot, caption, max(3.9, 2 * ceiling(length(fit$levels) / 2)))
    )
  )
}

calibration_notes <- function(fit) {
  list(
    footnote(
      "The intercept is the shift in log odds that would make the mean prediction right; 0 is ideal. A slope of 1 is ",
      "ideal, and below it the model is too sure. Neither is defined for one class, nor the slope where the ",
      "predictions separate the classes."
    ),
    if (!is.null(fit[["calibration"]])) {
      footnote("These probabilities are those after calibrate_model().")
    } else {
      footnote(
        if (balances_classes(fit)) "This model weighs the classes equally, which overstates the rarer one. ",
        "The fit has not been through calibrate_model(), which can correct both measures."
      )
    }
  )
}

# The `groups`, with `n`, `predicted`, `observed` and its interval; and the name of that `measure`.
calibration_groups <- function(fit, judged) {
  prediction <- judged$probability
  label <- judged$label
  grouped <- function(predicted, observe, most = 10) group_by_prediction(predicted, judged$patient, observe, most)
  share <- function(flags) function(rows, patients) share_interval(mean(flags[rows]), patients)
  switch(judged$kind,
    binary = list(measure = paste("share of", fit$levels[2]), groups = grouped(prediction, share(label == 1))),
    multiclass = list(measure = "share of each class", groups = stack_rows(lapply(seq_along(fit$levels), function(k) {
      groups <- grouped(class_probabilities(prediction)[, k], share(label == k - 1), 4)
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

# Groups of equal size, of at least 15 samples, with ties kept together. Intervals count patients, not samples.
group_by_prediction <- function(predicted, patient, observe, most) {
  groups <- min(max(length(predicted) %/% 15, 1), most)
  members <- split(seq_along(predicted), ceiling(groups * rank(predicted) / length(predicted)))
  stack_rows(lapply(members, function(rows) {
    c(list(n = length(rows), predicted = mean(predicted[rows])), observe(rows, length(unique(patient[rows]))))
  }))
}

# Wilson's interval.
share_interval <- function(share, n) {
  z <- stats::qnorm(0.975)
  limits <- (share + z^2 / (2 * n) + c(-1, 1) * z * sqrt(share * (1 - share) / n + z^2 / (4 * n^2))) / (1 + z^2 / n)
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
