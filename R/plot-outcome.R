# Predictions against what was observed, for each kind of outcome.
plot_predictions <- function(scored) {
  plot <- switch(scored$kind,
    continuous = plot_observed,
    survival = plot_risk_groups,
    plot_confusion
  )
  plot(scored) + theme_tfgatenet()
}

plot_observed <- function(scored) {
  ggplot2::ggplot(tibble::tibble(x = scored$probability, y = scored$label), ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_abline(linetype = "dashed", colour = "grey60") +
    ggplot2::geom_point(colour = plot_colours[["blue"]], alpha = 0.6) +
    ggplot2::labs(x = "Predicted", y = "Observed")
}

plot_confusion <- function(scored) {
  counts <- as.data.frame(table(
    predicted = prediction_columns(scored$probability, scored$kind, scored$levels)$.pred_class,
    observed = labels_as_outcome(scored$label, scored$levels)
  ))
  wrapped <- function(labels) wrap_labels(labels, 12, 3)
  crowded <- length(scored$levels) * max(nchar(scored$levels, "bytes")) > 30 && length(scored$levels) > 2
  slanted <- ggplot2::guide_axis(angle = if (crowded) 45)
  ggplot2::ggplot(counts, ggplot2::aes(.data$predicted, .data$observed)) +
    ggplot2::geom_tile(ggplot2::aes(fill = .data$Freq), colour = "white") +
    ggplot2::geom_text(ggplot2::aes(label = .data$Freq)) +
    ggplot2::scale_fill_gradient(low = "grey97", high = plot_colours[["sky"]], guide = "none") +
    ggplot2::scale_x_discrete("Predicted", labels = wrapped, guide = slanted, expand = c(0, 0)) +
    ggplot2::scale_y_discrete("Observed", labels = wrapped, limits = rev, expand = c(0, 0))
}

kaplan_meier <- function(outcome) {
  baseline <- breslow_baseline(outcome, numeric(length(outcome)))
  surviving <- cumprod(c(1, 1 - diff(c(0, baseline$hazard))))
  tibble::tibble(time = c(0, baseline$time, baseline$last), surviving = c(surviving, min(surviving)))
}

plot_risk_groups <- function(scored) {
  high <- scored$probability > stats::median(scored$probability)
  curves <- stack_rows(lapply(unique(high), function(side) {
    group <- sprintf("%s risk (%d)", if (side) "Higher" else "Lower", sum(high == side))
    tibble::tibble(group = group, kaplan_meier(scored$label[high == side]))
  }))
  ggplot2::ggplot(curves, ggplot2::aes(.data$time, .data$surviving, colour = .data$group)) +
    ggplot2::geom_step(linewidth = 0.8) +
    ggplot2::scale_colour_manual(values = unname(plot_colours[c("vermillion", "blue")])) +
    ggplot2::coord_cartesian(ylim = 0:1) +
    ggplot2::labs(
      x = "Time", y = "Share without an event", colour = NULL,
      caption = "Kaplan-Meier curves, split at the median predicted risk"
    )
}
