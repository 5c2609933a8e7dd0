#' Plot importances, their faithfulness and their stability
#'
#' @param object A result of [node_importance()], [faithfulness()] or [stability()].
#' @param layers The layers to show. By default the altered genes and TFs, or the metabolites, the lowest layer of
#'   each branch, and any burden and covariates.
#' @param top The number of nodes of each.
#' @param type `"overlap"` shows the Jaccard indices, and `"recurrent"` the nodes that most seeds rank in their top 20.
#' @param measure The column to draw: by default the score, or else `"change"`.
#' @param ... Must be empty.
#' @return A ggplot.
#' @examples
#' model <- fit(example_cohort(), seeds = 1:2)
#' autoplot(node_importance(model))
#' autoplot(faithfulness(model))
#' autoplot(stability(model))
#' @export
autoplot.tfgatenet_importance <- function(object, layers = NULL, top = 10, ...) {
  rlang::check_dots_empty()
  table <- top_of_layers(tibble::as_tibble(object), object$layer, layers, top)
  corrected <- "q_value" %in% names(table)
  labels <- if (corrected) paste0(table$label, ifelse(table$q_value <= 0.05, " *", "")) else table$label
  measure <- if (identical(attr(object, "method"), "shap")) "Mean absolute SHAP value" else "Importance"
  interval_bars(table) +
    layer_panels("free") +
    scale_y_rows(labels, 60) +
    ggplot2::labs(
      x = paste0(measure, if (corrected) ", less that expected from shuffled labels"),
      caption = paste0(if (!anyNA(table$sd)) "95% intervals over the seeds. ", if (corrected) "*: q at most 0.05")
    ) +
    theme_small_rows(7)
}

# The first `top` rows of each of the chosen `layers`, with their `panel` and `row`.
top_of_layers <- function(table, layer = table$layer, layers = NULL, top = 10, call = caller_env()) {
  check_count(top, call = call)
  known <- unique(layer)
  features <- first_few(intersect(c("alteration", "gene", "metabolite"), known), 1)
  lowest <- c(features, grep("^(tf|burden|covariate)$|_1$", known, value = TRUE))
  layers <- layers %||% if (length(lowest) > 0) lowest else known
  check_layers(layers, known, call = call)
  rows <- unlist(lapply(unique(layers), function(name) utils::head(which(layer == name), top)))
  tibble::tibble(
    table[rows, ],
    panel = factor(!!layer[rows], unique(layers), layer_titles(unique(layers))), row = row_factor(seq_along(rows))
  )
}

layer_panels <- function(scales) {
  ggplot2::facet_wrap(ggplot2::vars(.data$panel), ncol = 1, scales = scales)
}

interval_bars <- function(table) {
  ggplot2::ggplot(table, ggplot2::aes(.data$importance, .data$row)) +
    ggplot2::geom_col(fill = plot_colours[["sky"]], width = 0.75) +
    ggplot2::geom_linerange(ggplot2::aes(xmin = .data$conf_low, xmax = .data$conf_high), na.rm = TRUE)
}

#' @rdname autoplot.tfgatenet_importance
#' @export
autoplot.tfgatenet_faithfulness <- function(object, measure = NULL, ...) {
  rlang::check_dots_empty()
  titles <- c(metric_titles[names(metric_titles) %in% names(object)], change = "Mean change in the prediction")
  measure <- rlang::arg_match0(measure %||% names(titles)[1], names(titles), "measure")
  banded <- measure != "change"
  table <- tibble::as_tibble(object)
  table$masked <- factor(table$masked, c("bottom", "top", "random"), c("Least important", "Most important", "Random"))
  table$k <- factor(table$k)
  ggplot2::ggplot(table, ggplot2::aes(.data$k, .data[[measure]], group = .data$masked)) +
    ggplot2::geom_ribbon(
      ggplot2::aes(ymin = .data$conf_low, ymax = .data$conf_high), table[!is.na(table$conf_low) & banded, ],
      fill = "grey88"
    ) +
    ggplot2::geom_line(ggplot2::aes(colour = .data$masked)) +
    ggplot2::geom_point(ggplot2::aes(colour = .data$masked, shape = .data$masked)) +
    ggplot2::scale_colour_manual(values = unname(plot_colours[c("blue", "vermillion", "grey")])) +
    ggplot2::labs(
      x = "Features masked", y = titles[[measure]], colour = NULL, shape = NULL,
      caption = if (banded) "Band: 95% of the random draws"
    ) +
    theme_tfgatenet()
}

#' @rdname autoplot.tfgatenet_importance
#' @export
autoplot.tfgatenet_stability <- function(object, type = c("overlap", "recurrent"), layers = NULL, top = 10, ...) {
  rlang::check_dots_empty()
  if (rlang::arg_match(type) == "recurrent") {
    return(plot_recurrent(top_of_layers(object$recurrent, object$recurrent$signal, layers, top), object$seeds))
  }
  table <- object$overlap
  layers <- layers %||% unique(table$signal)
  check_layers(layers, unique(table$signal))
  table <- table[table$signal %in% layers, ]
  table$row <- row_factor(match(table$signal, layers))
  table$across <- factor(table$across, c("seeds", "bootstrap"), c("Between seeds", "Under resampling"))
  ggplot2::ggplot(table, ggplot2::aes(factor(.data$k), .data$row)) +
    ggplot2::geom_tile(ggplot2::aes(fill = .data$jaccard), colour = "white") +
    ggplot2::geom_text(ggplot2::aes(label = sprintf("%.2f", .data$jaccard)), size = 3.2) +
    ggplot2::facet_wrap(ggplot2::vars(.data$across)) +
    ggplot2::scale_fill_gradient(low = "grey97", high = plot_colours[["sky"]], limits = 0:1, guide = "none") +
    scale_y_rows(layer_titles(layers)) +
    ggplot2::labs(x = "Size of the top set", title = "Mean Jaccard index") +
    theme_tfgatenet() +
    ggplot2::theme(panel.grid.major = ggplot2::element_blank())
}

plot_recurrent <- function(table, seeds) {
  ggplot2::ggplot(table, ggplot2::aes(.data$share, .data$row)) +
    ggplot2::geom_col(fill = plot_colours[["sky"]], width = 0.75) +
    layer_panels("free_y") +
    scale_y_rows(table$label, 60) +
    ggplot2::labs(x = sprintf("Share of the %d seeds that rank it in their top 20", seeds)) +
    theme_small_rows(7)
}
