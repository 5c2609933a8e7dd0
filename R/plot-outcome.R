# Predictions against what was observed.
plot_predictions <- function(scored) {
  prediction_figure_of(scored)$plot(scored) + theme_tfgatenet()
}

prediction_figure_of <- function(scored) {
  list(
    confusion = list(plot = plot_confusion, caption = "Numbers of samples, by observed and predicted class."),
    observed = list(plot = plot_observed, caption = "Observed against predicted values. The dashed line is equality."),
    risk_groups = list(plot = plot_risk_groups, caption = "Kaplan-Meier curves, split at the median predicted risk.")
  )[[family_named(scored$family)$figure]]
}

plot_observed <- function(scored) {
  ggplot2::ggplot(tibble::tibble(x = scored$prediction, y = scored$label), ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_abline(linetype = "dashed", colour = "grey60") +
    ggplot2::geom_point(colour = plot_colours[["blue"]], alpha = 0.6) +
    ggplot2::labs(x = "Predicted", y = "Observed")
}

plot_confusion <- function(scored) {
  counts <- as.data.frame(table(
    predicted = family_named(scored$family)$columns(scored$prediction, scored$levels)$.pred_class,
    observed = family_named(scored$family)$as_outcome(scored$label, scored$levels)
  ))
  across <- down <- wrap_labels(scored$levels, 14, 3)
  if (length(across) > 2 && length(across) * max(nchar(scored$levels, "bytes")) > 30) {
    # The names would not fit side by side.
    across <- seq_along(across)
    down <- paste0(wrap_labels(scored$levels, 20), " [", across, "]")
  }
  ggplot2::ggplot(counts, ggplot2::aes(.data$predicted, .data$observed)) +
    ggplot2::geom_tile(ggplot2::aes(fill = .data$Freq), colour = "white") +
    ggplot2::geom_text(ggplot2::aes(label = .data$Freq)) +
    ggplot2::scale_fill_gradient(low = "grey97", high = plot_colours[["sky"]], guide = "none") +
    ggplot2::scale_x_discrete("Predicted", labels = across, expand = c(0, 0)) +
    ggplot2::scale_y_discrete("Observed", labels = rev(down), limits = rev, expand = c(0, 0))
}

plot_risk_groups <- function(scored) {
  high <- scored$prediction > stats::median(scored$prediction)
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
