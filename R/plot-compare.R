#' Plot a comparison
#'
#' @param object A result of [benchmark_models()] or [cross_validate()].
#' @param type
#' * `"differences"`: a forest plot of each model's difference from the reference.
#' * `"distribution"`: the score of each seed, or with folds of each fold.
#' * `"heatmap"`: every metric of every model, shaded by rank.
#' * `"roc"`, `"pr"`: the curve of each model's mean prediction over seeds; with repeats, of the first. With
#'   folds it is the mean of the folds' curves.
#' @param metrics The metrics of `"differences"` and `"distribution"`. For two classes, by default AUROC and AUPRC.
#' @param ... Must be empty.
#' @return A ggplot.
#' @examples
#' models <- list(network = tf_gatenet(), burden = baseline_model("burden"))
#' result <- benchmark_models(example_cohort(), models, seeds = 1:3)
#' autoplot(result)
#' autoplot(result, type = "pr")
#' @export
autoplot.tfgatenet_benchmark <- function(object, type = c("differences", "distribution", "heatmap", "roc", "pr"),
                                         metrics = NULL, ...) {
  rlang::check_dots_empty()
  type <- if (missing(type) && nrow(object$differences) == 0) "distribution" else rlang::arg_match(type)
  plot_comparison(object, type, metrics)
}

#' @rdname autoplot.tfgatenet_benchmark
#' @export
autoplot.tfgatenet_cross_validation <- function(object, type = c("distribution", "heatmap", "roc", "pr"),
                                                metrics = NULL, ...) {
  rlang::check_dots_empty()
  plot_comparison(object, rlang::arg_match(type), metrics)
}

plot_comparison <- function(x, type, metrics, call = caller_env()) {
  metrics <- metrics %||% family_named(x$family)$headline
  rlang::arg_match(metrics, unique(x$metrics$metric), multiple = TRUE, error_call = call)
  switch(type,
    differences = plot_differences(x, metrics, call),
    distribution = plot_distribution(x, metrics),
    heatmap = plot_heatmap(x),
    plot_model_curves(x, type, call)
  )
}

# The rows of these `metrics`, with their titles, and with the first model at the top.
for_plot <- function(table, metrics, models = NULL) {
  table <- table[table$metric %in% metrics, ]
  table$metric <- factor(table$metric, metrics, metric_titles[metrics])
  if (!is.null(models)) {
    table$model <- factor(table$model, rev(models))
  }
  table
}

plot_differences <- function(x, metrics, call) {
  if (nrow(x$differences) == 0) {
    cli::cli_abort("There are no differences to plot: that needs the reference and another model.", call = call)
  }
  tests <- c(delong = "Patients (DeLong)", bootstrap = "Patients (bootstrap)", corrected_t = "Folds (corrected t)")
  table <- for_plot(x$differences[x$differences$test %in% names(tests), ], metrics, x$models)
  table$test <- factor(table$test, names(tests), tests)
  ggplot2::ggplot(table, ggplot2::aes(.data$difference, .data$model, colour = .data$test)) +
    ggplot2::geom_vline(xintercept = 0, linetype = "dashed", colour = "grey60") +
    ggplot2::geom_pointrange(
      ggplot2::aes(xmin = .data$conf_low, xmax = .data$conf_high),
      position = ggplot2::position_dodge(0.5), size = 0.3, na.rm = TRUE
    ) +
    ggplot2::scale_colour_manual(values = unname(plot_colours)) +
    ggplot2::facet_wrap(ggplot2::vars(.data$metric)) +
    ggplot2::labs(
      x = sprintf("Difference from %s, with %g%% interval", x$reference, 100 * x$conf_level), y = NULL, colour = NULL
    ) +
    theme_tfgatenet()
}

# A point for each of the `scores` and a bar for each of the `means`, by the column `row`.
plot_scores <- function(scores, means, row) {
  ggplot2::ggplot(scores, ggplot2::aes(.data$estimate, .data[[row]])) +
    ggplot2::geom_point(
      position = ggplot2::position_jitter(0, 0.15, seed = 1), colour = plot_colours[["blue"]], alpha = 0.6, na.rm = TRUE
    ) +
    ggplot2::geom_point(data = means, shape = "|", size = 6, colour = plot_colours[["vermillion"]], na.rm = TRUE) +
    theme_tfgatenet()
}

plot_distribution <- function(x, metrics) {
  plot_scores(for_plot(unit_scores(x), metrics, x$models), for_plot(x$metrics, metrics, x$models), "model") +
    ggplot2::facet_wrap(ggplot2::vars(.data$metric), scales = "free_x") +
    ggplot2::labs(
      x = NULL, y = NULL,
      caption = sprintf("A point for each %s, and a bar at their mean", if (x$splits == 1) "seed" else "fold")
    )
}

plot_heatmap <- function(x) {
  table <- x$metrics
  merit <- ifelse(table$metric %in% lower_is_better, table$estimate, -table$estimate)
  table$rank <- stats::ave(merit, table$metric, FUN = function(values) rank(values, "keep", "min"))
  ggplot2::ggplot(for_plot(table, unique(table$metric), x$models), ggplot2::aes(.data$metric, .data$model)) +
    ggplot2::geom_tile(ggplot2::aes(fill = .data$rank), colour = "white") +
    ggplot2::geom_text(ggplot2::aes(label = sprintf("%.3f", .data$estimate)), size = 3) +
    ggplot2::scale_fill_gradient(low = plot_colours[["sky"]], high = "grey97", na.value = "white", guide = "none") +
    ggplot2::scale_x_discrete(labels = function(titles) sub(" ", "\n", titles), position = "top") +
    ggplot2::labs(x = NULL, y = NULL, caption = "Darker is better within a column") +
    theme_tfgatenet() +
    ggplot2::theme(panel.grid.major = ggplot2::element_blank())
}

plot_model_curves <- function(x, type, call) {
  check_thresholded(family_named(x$family), "That curve", call)
  predictions <- x$predictions[x$predictions$round == min(x$predictions$round), ]
  predictions <- predictions[stats::ave(predictions$label, predictions$model, predictions$fold) %% 1 > 0, ]
  if (nrow(predictions) == 0) {
    cli::cli_abort("A curve needs samples of both classes, in one fold.", call = call)
  }
  points <- stack_rows(lapply(unique(predictions$model), function(model) {
    own <- predictions[predictions$model == model, ]
    area <- point_metrics(own$prediction, own$label, fold = own$fold)[[curve_metrics[[type]]]]
    tibble::tibble(model = sprintf("%s (%.3f)", model, area), mean_curve(split(own, own$fold), type))
  }))
  points$model <- factor(points$model, unique(points$model))
  # Line types take over where the colours run out.
  place <- seq_len(nlevels(points$model)) - 1
  title <- metric_titles[[curve_metrics[[type]]]]
  chance <- stats::ave(predictions$label, predictions$fold)[predictions$label == 1]
  curve_frame(points, chance, type) +
    ggplot2::geom_path(ggplot2::aes(colour = .data$model, linetype = .data$model), linewidth = 0.7) +
    ggplot2::scale_colour_manual(title, values = unname(plot_colours)[place %% length(plot_colours) + 1]) +
    ggplot2::scale_linetype_manual(title, values = place %/% length(plot_colours) %% 6 + 1) +
    ggplot2::theme(legend.position = "right")
}

# The mean height of the `folds`' curves, weighted as their areas are in the pooled score.
mean_curve <- function(folds, type) {
  curves <- lapply(folds, function(fold) curve_points(fold$prediction, fold$label, type))
  if (length(curves) == 1) {
    return(curves[[1]])
  }
  x <- seq(0, 1, by = 0.001)
  heights <- vapply(curves, function(curve) stats::approx(curve$x, curve$y, x, ties = "ordered")$y, x)
  weights <- vapply(folds, function(fold) sum(fold$label) * if (type == "roc") mean(1 - fold$label) else 1, 0)
  points <- tibble::tibble(x = x, y = as.vector(heights %*% weights) / sum(weights))
  if (type == "roc") rbind(c(0, 0), points) else points
}

#' @rdname tune_model
#' @export
autoplot.tfgatenet_tuning <- function(object, ...) {
  rlang::check_dots_empty()
  titles <- make.unique(vapply(object$settings, describe_candidate, ""))
  shown <- first_few(object$ranking, 30)
  titled <- function(table) {
    table <- table[table$candidate %in% shown, ]
    replace(table, "candidate", list(factor(table$candidate, rev(shown), titles[rev(shown)])))
  }
  means <- tibble::tibble(candidate = seq_along(titles), object$summary)
  plot_scores(titled(object$scores), titled(means), "candidate") +
    ggplot2::labs(
      x = metric_titles[[means$metric[1]]], y = NULL,
      caption = "A point for each fold, and a bar at their mean. The best is at the top"
    )
}
