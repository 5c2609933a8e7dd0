#' @rdname calibrate_model
#' @param type `"calibration"` or `"decision"` for those curves, or a type of the fit's own
#'   [autoplot()][autoplot.tfgatenet_fit].
#' @export
autoplot.tfgatenet_calibrated <- function(object, type = "calibration", ...) {
  check_string(type)
  if (!type %in% c("calibration", "decision")) {
    return(NextMethod())
  }
  rlang::check_dots_empty()
  object <- checked_fit(object)
  report <- object$calibration_report
  colours <- stats::setNames(plot_colours[c("vermillion", "blue", "grey")], c("before", "after", "treat all"))
  plot <- if (type == "calibration") {
    ece <- report$calibration$estimate[report$calibration$metric == "ece"]
    calibration_frame(calibration_table(object, "curve"), report$measure, !isFALSE(report$shares)) +
      ggplot2::aes(colour = .data$stage) +
      ggplot2::geom_line(na.rm = TRUE) +
      ggplot2::geom_linerange(alpha = 0.25, na.rm = TRUE) +
      ggplot2::geom_point(ggplot2::aes(size = .data$n), alpha = 0.7, na.rm = TRUE) +
      ggplot2::scale_size_area("Samples", max_size = 4, n.breaks = 3) +
      ggplot2::labs(title = sprintf("ECE %.3f before, %.3f after", ece[1], ece[2]))
  } else {
    plot_decision(calibration_table(object, "decision"))
  }
  plot +
    ggplot2::scale_colour_manual(NULL, values = colours, breaks = names(colours)) +
    ggplot2::labs(caption = paste("On", report$samples)) +
    theme_tfgatenet()
}

plot_decision <- function(curves) {
  ggplot2::ggplot(curves, ggplot2::aes(.data$threshold, .data$net_benefit, colour = .data$stage)) +
    ggplot2::geom_hline(yintercept = 0, linetype = "dashed", colour = "grey60") +
    ggplot2::geom_line() +
    ggplot2::coord_cartesian(ylim = c(-0.2, 1.05) * max(curves$net_benefit, 0.01)) +
    ggplot2::labs(x = "Threshold probability", y = "Net benefit over treating none")
}

plot_calibration_groups <- function(groups, measure, shares) {
  calibration_frame(groups, measure, shares) +
    ggplot2::geom_linerange(colour = plot_colours[["sky"]], na.rm = TRUE) +
    ggplot2::geom_point(colour = plot_colours[["blue"]], size = 2, na.rm = TRUE)
}

# `groups` are from calibration_curve(). `shares` lie between 0 and 1.
calibration_frame <- function(groups, measure, shares) {
  limits <- if (shares) 0:1 else range(groups[c("predicted", "observed", "conf_low", "conf_high")], na.rm = TRUE)
  by_class <- "class" %in% names(groups)
  ggplot2::ggplot(groups, ggplot2::aes(.data$predicted, .data$observed)) +
    ggplot2::aes(ymin = .data$conf_low, ymax = .data$conf_high) +
    ggplot2::geom_abline(linetype = "dashed", colour = "grey60") +
    list(if (by_class) {
      list(
        ggplot2::facet_wrap(ggplot2::vars(.data$class), ncol = 2, labeller = wrapped_strips(20)),
        ggplot2::scale_x_continuous(breaks = 0:2 / 2, labels = as.character),
        ggplot2::scale_y_continuous(breaks = 0:2 / 2, labels = as.character)
      )
    }) +
    ggplot2::coord_equal(xlim = limits, ylim = limits) +
    ggplot2::labs(x = wrap_labels(paste("Predicted", measure)), y = "Observed") +
    theme_tfgatenet()
}
