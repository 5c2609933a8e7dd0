#' Plot a null distribution
#'
#' @param object A result of [permutation_test()] or [rewiring_test()].
#' @param metrics The metrics to show. For two classes, by default AUROC and AUPRC.
#' @param ... Must be empty.
#' @return A ggplot.
#' @examples
#' autoplot(permutation_test(example_cohort("metabolomic"), permutations = 19))
#' @export
autoplot.tfgatenet_null_test <- function(object, metrics = NULL, ...) {
  rlang::check_dots_empty()
  metrics <- metrics %||% object$headline
  rlang::arg_match(metrics, object$metrics$metric, multiple = TRUE)
  real <- for_plot(object$metrics, metrics)
  titles <- stats::setNames(sprintf("%s %.3f, p = %.2g", real$metric, real$estimate, real$p_value), real$metric)
  refits <- if (object$scrambled == "permutation") "shuffled labels" else "a rewired prior"
  ggplot2::ggplot(for_plot(object$null, metrics), ggplot2::aes(.data$estimate)) +
    ggplot2::geom_histogram(bins = 25, fill = plot_colours[["sky"]], na.rm = TRUE) +
    ggplot2::geom_vline(ggplot2::aes(xintercept = .data$estimate), real, colour = plot_colours[["vermillion"]]) +
    ggplot2::facet_wrap(ggplot2::vars(.data$metric), scales = "free_x", labeller = ggplot2::as_labeller(titles)) +
    ggplot2::labs(x = NULL, y = "Refits", caption = sprintf("Bars: refits with %s. Line: the real fit", refits)) +
    theme_tfgatenet()
}
