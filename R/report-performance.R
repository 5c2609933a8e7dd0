performance_section <- function(fit, judged) {
  if (is.null(judged)) {
    return(not_applicable(
      "The fit has no test samples, and scores on those that it learned from would flatter it. Give write_report() ",
      "another cohort, or use cross_validate()."
    ))
  }
  metrics <- judged$metrics[!startsWith(judged$metrics$metric, "calibration"), ]
  binary <- family_named(judged$family)$thresholded
  list(
    paragraph(
      "On ", judged_phrase(judged), " (", count_text(length(unique(judged$patient))), " patients), which took no ",
      "part in training.",
      if (judged$left_out > 0) {
        c(" Left out: ", count_text(judged$left_out), " that the fit cannot predict, or whose patients it has seen.")
      },
      if (binary) c(" The positive class is ", fit$levels[2], ", called from a probability of 0.5.")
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
  html_figure(plot_predictions(judged), prediction_figure_of(judged)$caption, max(3.6, 0.4 * length(judged$levels)))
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
  family <- family_named(judged$family)
  rows <- first_few(seq_along(judged$label), most)
  observed <- family$as_outcome(judged$label[rows], judged$levels)
  prediction <- judged$prediction[rows]
  predicted <- if (family$outputs(judged$levels) > 1) {
    list(
      Predicted = as.character(family$columns(prediction, judged$levels)$.pred_class),
      "Its probability" = figures(vapply(prediction, max, 0))
    )
  } else {
    stats::setNames(list(figures(prediction)), capitalised(family$explained(judged$levels[2])))
  }
  observed <- if (is.object(observed)) as.character(observed) else figures(observed)
  tag(
    "details",
    tag("summary", "Each sample's prediction"),
    html_table(c(list(Sample = judged$samples$sample[rows], Observed = observed), predicted)),
    if (!is.null(family$footnote)) footnote(family$footnote),
    if (length(judged$label) > most) footnote("The first ", most, " by name. augment() gives all.")
  )
}
