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
