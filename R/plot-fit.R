#' Plot a fit or its assessment
#'
#' @param object A fit, or a result of [assess()].
#' @param type `"learning"` for the learning curves, with a point at each seed's best epoch; `"roc"` or `"pr"` for the
#'   ROC or precision-recall curve of the mean prediction, over those of the seeds; `"metrics"` for the estimates with
#'   their intervals. A fit's curves are for its test samples. A baseline has no learning curves, and shows `"roc"`.
#'   `"predictions"` serves every kind of [outcome][outcomes]: a confusion matrix, observed against predicted values, or
#'   Kaplan-Meier curves by predicted risk.
#' @param ... Must be empty.
#' @return A ggplot.
#' @examples
#' model <- fit(example_cohort(), seeds = 1:2)
#' autoplot(model)
#' autoplot(model, type = "roc")
#' autoplot(assess(model))
#' @export
autoplot.tfgatenet_fit <- function(object, type = c("learning", "roc", "pr", "predictions"), ...) {
  rlang::check_dots_empty()
  object <- checked_fit(object)
  if (missing(type) && is.null(object[["history"]])) {
    type <- if (fit_family(object)$thresholded) "roc" else "predictions"
  }
  type <- rlang::arg_match(type)
  if (type == "learning") {
    object <- checked_network(object)
    return(plot_learning(history_table(object)))
  }
  plot_curve(scored_samples(object, NULL), type)
}

#' @rdname autoplot.tfgatenet_fit
#' @export
autoplot.tfgatenet_assessment <- function(object, type = c("metrics", "roc", "pr", "predictions"), ...) {
  rlang::check_dots_empty()
  type <- rlang::arg_match(type)
  if (type == "metrics") plot_metrics(object) else plot_curve(attr(object, "scored"), type)
}

plot_learning <- function(history) {
  titles <- c(train_loss = "Training loss", validation_loss = "Validation loss", validation_auprc = "Validation AUPRC")
  long <- do.call(rbind, lapply(intersect(names(titles), names(history)), function(column) {
    tibble::tibble(
      history[c("seed", "epoch", "best")],
      measure = factor(titles[[column]], titles), value = history[[column]]
    )
  }))
  ggplot2::ggplot(long, ggplot2::aes(.data$epoch, .data$value, group = .data$seed)) +
    ggplot2::geom_line(colour = plot_colours[["blue"]], alpha = 0.5) +
    ggplot2::geom_point(data = long[long$best, ], colour = plot_colours[["vermillion"]]) +
    ggplot2::facet_wrap(ggplot2::vars(.data$measure), scales = "free_y") +
    ggplot2::labs(x = "Epoch", y = NULL, caption = "A line for each seed, with a point at the epoch that was kept") +
    theme_tfgatenet()
}

plot_metrics <- function(table) {
  table <- tibble::as_tibble(table[!is.na(table$estimate), ])
  titles <- metric_titles[table$metric]
  by_source <- table$metric == "correct_rate"
  titles[by_source] <- paste0(titles[by_source], ": ", table[["source"]][by_source])
  by_class <- which(!is.na(table[["class"]]))
  titles[by_class] <- paste0(titles[by_class], ": ", table[["class"]][by_class])
  table$metric <- factor(titles, rev(unique(titles)))
  by_seed <- "seed" %in% names(table)
  marks <- if (by_seed) {
    ggplot2::geom_point(colour = plot_colours[["blue"]], alpha = 0.5)
  } else {
    ggplot2::geom_pointrange(
      ggplot2::aes(xmin = .data$conf_low, xmax = .data$conf_high),
      colour = plot_colours[["blue"]], na.rm = TRUE
    )
  }
  caption <- if (by_seed) "A point for each seed" else "Intervals from resampling patients"
  ggplot2::ggplot(table, ggplot2::aes(.data$estimate, .data$metric)) +
    marks +
    ggplot2::labs(x = NULL, y = NULL, caption = caption) +
    theme_tfgatenet()
}

# A point for each threshold, from the highest down.
curve_points <- function(probability, label, type) {
  ranked <- order(probability, decreasing = TRUE)
  last_of_tie <- !duplicated(probability[ranked], fromLast = TRUE)
  hits <- cumsum(label[ranked])[last_of_tie]
  called <- which(last_of_tie)
  recall <- c(0, hits / sum(label))
  if (type == "roc") {
    return(tibble::tibble(x = c(0, (called - hits) / sum(1 - label)), y = recall))
  }
  # Steps, so that the area under the curve is the average precision.
  tibble::tibble(x = as.vector(rbind(recall[-length(recall)], recall[-1])), y = rep(hits / called, each = 2))
}

plot_curve <- function(scored, type, call = caller_env()) {
  if (type == "predictions") {
    return(plot_predictions(scored))
  }
  check_thresholded(family_named(scored$family), "That curve", call)
  label <- scored$label
  if (length(unique(label)) < 2) {
    cli::cli_abort("A curve needs samples of both classes.", call = call)
  }
  probability <- scored$prediction
  seeds <- do.call(rbind, lapply(seq_len(ncol(scored$by_seed)), function(k) {
    tibble::tibble(replicate = k, curve_points(scored$by_seed[, k], label, type))
  }))
  area <- point_metrics(probability, label)[[curve_metrics[[type]]]]
  curve_frame(curve_points(probability, label, type), label, type) +
    ggplot2::geom_path(ggplot2::aes(group = .data$replicate), seeds, colour = plot_colours[["sky"]], alpha = 0.4) +
    ggplot2::geom_path(colour = plot_colours[["blue"]], linewidth = 1) +
    ggplot2::labs(
      title = sprintf("%s %.3f on %d samples", metric_titles[[curve_metrics[[type]]]], area, length(label)),
      caption = "Thick: the mean prediction. Thin: each seed. Dashed: chance"
    )
}

curve_metrics <- c(roc = "auroc", pr = "auprc")

# The axes of a curve, and the line of chance.
curve_frame <- function(points, label, type) {
  look <- switch(type,
    roc = list(x = "1 - specificity", y = "Sensitivity", intercept = 0, slope = 1),
    pr = list(x = "Recall", y = "Precision", intercept = mean(label), slope = 0)
  )
  ggplot2::ggplot(points, ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_abline(intercept = look$intercept, slope = look$slope, linetype = "dashed", colour = "grey60") +
    ggplot2::coord_equal(xlim = 0:1, ylim = 0:1) +
    ggplot2::labs(x = look$x, y = look$y) +
    theme_tfgatenet()
}
