#' Plot SHAP values
#'
#' @param object A result of [shap_values()].
#' @param type `"beeswarm"` has a point for each sample, coloured by the rank of its value. `"bar"` has the mean
#'   absolute values, with 95% intervals over the samples. `"waterfall"` leads from the baseline to one sample's
#'   prediction, and is the default with `sample` or for a single sample.
#' @param sample For the waterfall, the name of a sample. By default the first.
#' @param top The number of rows.
#' @param width The number of characters at which their names are wrapped.
#' @param ... Must be empty.
#' @return A ggplot.
#' @examples
#' shap <- shap_values(fit(example_cohort(), seeds = 1:2))
#' autoplot(shap)
#' autoplot(shap, "waterfall")
#' @export
autoplot.tfgatenet_shap <- function(object, type = NULL, sample = NULL, top = 15, width = 40, ...) {
  rlang::check_dots_empty()
  check_count(top)
  check_count(width, min = 8, max = 1000)
  type <- type %||% if (is.null(sample) && length(object$samples) > 1) "beeswarm" else "waterfall"
  type <- rlang::arg_match(type, c("beeswarm", "bar", "waterfall"))
  sample <- sample %||% object$samples[1]
  check_string(sample)
  if (type == "waterfall") {
    return(plot_waterfall(object, resolve_index(sample, object$samples, "sample"), top, width))
  }
  shown <- utils::head(order(colMeans(abs(object$shap)), decreasing = TRUE), top)
  draw <- if (type == "bar") plot_shap_bars else plot_beeswarm
  draw(object, shown, width) + theme_tfgatenet()
}

plot_shap_bars <- function(x, shown, width) {
  table <- spread_over_seeds(t(abs(x$shap[, shown, drop = FALSE])))
  table$row <- row_factor(seq_along(shown))
  interval_bars(table) +
    scale_y_rows(column_labels(x$columns)[shown], width) +
    ggplot2::labs(x = "Mean absolute SHAP value", caption = "95% intervals over the samples")
}

plot_beeswarm <- function(x, shown, width) {
  points <- do.call(rbind, lapply(seq_along(shown), function(row) {
    shap <- x$shap[, shown[row]]
    rank <- rank(x$values[, shown[row]], na.last = "keep", ties.method = "min") - 1
    offset <- swarm_offsets(shap, diff(range(x$shap[, shown])) / 80)
    tibble::tibble(shap, y = offset - row, rank = rank / max(rank, 1, na.rm = TRUE))
  }))
  labels <- wrap_labels(column_labels(x$columns)[shown], width)
  ggplot2::ggplot(points, ggplot2::aes(.data$shap, .data$y, colour = .data$rank)) +
    ggplot2::geom_vline(xintercept = 0, colour = "grey60") +
    ggplot2::geom_point(size = 1.1, alpha = 0.8) +
    ggplot2::scale_y_continuous(NULL, -seq_along(shown), labels = labels) +
    ggplot2::scale_colour_gradient(
      "Value",
      low = plot_colours[["blue"]], high = plot_colours[["orange"]], limits = 0:1, breaks = 0:1,
      labels = c("low", "high")
    ) +
    ggplot2::labs(x = wrap_labels(paste("SHAP value: change in the", x$explained), (3 * width) %/% 2, 3))
}

# Points that share a bin of this `width` fan out on both sides of their row.
swarm_offsets <- function(x, width) {
  turn <- stats::ave(x, round(x / max(width, 1e-12)), FUN = seq_along)
  offset <- turn %/% 2 * (-1)^turn
  0.4 * offset / max(abs(offset), 6)
}

plot_waterfall <- function(x, row, top, width) {
  shap <- x$shap[row, ]
  shown <- utils::head(order(abs(shap), decreasing = TRUE), top)
  steps <- c(shap[shown], x$prediction[row] - x$baseline - sum(shap[shown]))
  labels <- c(sprintf("%s = %.3g", column_labels(x$columns)[shown], x$values[row, shown]), "Everything else")
  end <- x$baseline + rev(cumsum(rev(steps)))
  table <- tibble::tibble(row = row_factor(seq_along(steps)), start = end - steps, end, steps)
  ggplot2::ggplot(table, ggplot2::aes(y = .data$row)) +
    ggplot2::geom_vline(xintercept = c(x$baseline, x$prediction[row]), linetype = c(2, 1), colour = "grey60") +
    ggplot2::geom_tile(
      ggplot2::aes((.data$start + .data$end) / 2, width = abs(.data$steps), fill = .data$steps > 0),
      height = 0.7, show.legend = FALSE
    ) +
    ggplot2::geom_label(
      ggplot2::aes(pmax(.data$start, .data$end), label = sprintf("%+.2g", .data$steps)),
      hjust = -0.1, size = 3, colour = NA, label.padding = ggplot2::unit(0.1, "lines")
    ) +
    ggplot2::geom_text(
      ggplot2::aes(pmax(.data$start, .data$end), label = sprintf("%+.2g", .data$steps)),
      hjust = -0.15, size = 3
    ) +
    sign_fill() +
    ggplot2::scale_x_continuous(expand = ggplot2::expansion(c(0.05, 0.15))) +
    scale_y_rows(labels, width) +
    ggplot2::labs(
      x = capitalised(x$explained),
      title = sprintf("%s: from the baseline %.3f to %.3f", x$samples[row], x$baseline, x$prediction[row])
    ) +
    theme_tfgatenet()
}

# For a fill that is TRUE where something raises the prediction.
sign_fill <- function() {
  ggplot2::scale_fill_manual(
    NULL,
    values = c("FALSE" = plot_colours[["blue"]], "TRUE" = plot_colours[["vermillion"]]),
    labels = c("FALSE" = "Lowers", "TRUE" = "Raises"), na.value = plot_colours[["sky"]]
  )
}
