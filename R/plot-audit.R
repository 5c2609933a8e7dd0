#' @rdname audit_cohort
#' @export
autoplot.tfgatenet_audit <- function(object, ...) {
  rlang::check_dots_empty()
  checks <- shown_checks(object)
  checks$label <- factor(make.unique(checks$label), rev(make.unique(checks$label)))
  checks$verdict <- factor(checks$flagged, c(TRUE, FALSE), c("Flagged", "Not flagged"))
  checks$limit <- audit_limits[checks$check]
  colours <- stats::setNames(plot_colours[c("vermillion", "grey")], levels(checks$verdict))
  ggplot2::ggplot(checks, ggplot2::aes(.data$auroc, .data$label, colour = .data$verdict)) +
    ggplot2::geom_vline(xintercept = 0.5, linetype = "dashed", colour = plot_colours[["grey"]]) +
    ggplot2::geom_pointrange(ggplot2::aes(xmin = .data$conf_low, xmax = .data$conf_high)) +
    ggplot2::geom_point(ggplot2::aes(x = .data$limit, shape = "Limit for this check"), colour = "black", size = 2) +
    ggplot2::scale_colour_manual(values = colours) +
    ggplot2::scale_shape_manual(values = 4) +
    ggplot2::expand_limits(x = c(0.5, 1)) +
    ggplot2::labs(
      title = "How far each thing alone predicts the outcome",
      subtitle = sprintf("%d samples; 0.5 is chance", object$samples),
      x = "Cross-validated AUROC, with its 95% interval", y = NULL, colour = NULL, shape = NULL
    ) +
    theme_tfgatenet()
}
