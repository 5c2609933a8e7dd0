calibration_section <- function(fit, judged) {
  if (is.null(judged)) {
    return(not_applicable("Calibration is judged on samples that the fit has not seen, and it has no test samples."))
  }
  family <- fit_family(fit)
  result <- family$calibration(judged, fit)
  if (is.null(result)) {
    return(not_applicable("None of these samples has an event within the follow-up that the fit learned from."))
  }
  groups <- result$groups
  plot <- plot_calibration_groups(groups, result$measure, shares = !isFALSE(result$shares))
  caption <- "Samples in groups by their prediction, with 95% intervals. On the dashed line, predictions come true."
  table <- if (family$thresholded) {
    metric_table(judged$metrics[startsWith(judged$metrics$metric, "calibration"), ])
  } else if ("class" %in% names(groups)) {
    overall <- function(shares) figures(c(rowsum(groups$n * shares, groups$class)) / length(judged$label))
    html_table(list(Class = fit$levels, Predicted = overall(groups$predicted), Observed = overall(groups$observed)))
  } else {
    html_table(list(Samples = groups$n, Predicted = figures(groups$predicted), Observed = figures(groups$observed)))
  }
  list(
    paragraph("The observed ", result$measure, " against that predicted, on ", judged_phrase(judged), "."),
    side_by_side(
      tag("div", table, if (family$thresholded) calibration_notes(fit)),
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
