performance_section <- function(fit, judged) {
  if (is.null(judged)) {
    return(not_applicable(
      "The fit has no test samples, and scores on those that it learned from would flatter it. Give write_report() ",
      "another cohort, or use cross_validate()."
    ))
  }
  metrics <- judged$metrics[!startsWith(judged$metrics$metric, "calibration"), ]
  binary <- judged$kind == "binary"
  list(
    tag(
      "p", "On ", judged_phrase(judged), " (", count_text(length(unique(judged$patient))), " patients), which took no ",
      "part in training.",
      if (judged$left_out > 0) {
        c(" Left out: ", count_text(judged$left_out), " that the fit cannot predict, or whose patients it has seen.")
      },
      if (binary) list(" The positive class is ", fit$levels[2], ", called from a probability of 0.5.")
    ),
    side_by_side(metric_table(metrics), prediction_figure(judged)),
    footnote("Intervals show the uncertainty from the choice of these patients, and not that from training."),
    if (binary) curve_figures(judged),
    sample_predictions(judged)
  )
}

metric_table <- function(metrics) {
  text <- estimate_text(metrics$estimate, metrics$conf_low, metrics$conf_high)
  html_table(list(Metric = metric_titles[metrics$metric], Estimate = text$estimate, "95% interval" = text$interval))
}

prediction_figure <- function(judged) {
  caption <- switch(judged$kind,
    continuous = "Observed against predicted values. The dashed line is equality.",
    survival = "Kaplan-Meier curves, split at the median predicted risk.",
    "Numbers of samples, by observed and predicted class."
  )
  html_figure(plot_predictions(judged), caption, max(3.6, 0.4 * length(judged$levels)))
}

curve_figures <- function(judged) {
  if (length(unique(judged$label)) < 2) {
    return(not_applicable("These samples are all of one class, so they have no ROC or precision-recall curve."))
  }
  key <- "Thick: the mean prediction. Thin: each seed. Dashed: chance."
  side_by_side(
    html_figure(plot_curve(judged, "roc"), paste("ROC curve.", key), 3.9),
    html_figure(plot_curve(judged, "pr"), paste("Precision-recall curve.", key), 3.9)
  )
}

# Folded away, and cut short for a large cohort.
sample_predictions <- function(judged, most = 500) {
  rows <- first_few(seq_along(judged$label), most)
  observed <- labels_as_outcome(judged$label[rows], judged$levels)
  prediction <- judged$probability[rows]
  predicted <- switch(judged$kind,
    multiclass = list(
      Predicted = as.character(prediction_columns(prediction, judged$kind, judged$levels)$.pred_class),
      "Its probability" = figures(vapply(prediction, max, 0))
    ),
    stats::setNames(list(figures(prediction)), capitalised(describe_explained(judged$kind, judged$levels[2])))
  )
  observed <- if (judged$kind == "continuous") figures(observed) else as.character(observed)
  tag(
    "details",
    tag("summary", "Each sample's prediction"),
    html_table(c(list(Sample = judged$samples$sample[rows], Observed = observed), predicted)),
    if (judged$kind == "survival") footnote("A time with + is censored."),
    if (length(judged$label) > most) footnote("The first ", most, " by name. augment() gives all.")
  )
}
