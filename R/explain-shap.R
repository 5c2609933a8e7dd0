#' SHAP values
#'
#' Splits each sample's prediction among the inputs, or among the units of a layer. The baseline plus a
#' sample's values over all inputs equals [predict()][predict.tfgatenet_fit].
#'
#' @section Method:
#' This is DeepSHAP: DeepLIFT's rescale rule against each background sample, averaged over the background and the
#' seeds. Where a gate or a fusion multiplies two values, each one's change is weighted by the midpoint of the other.
#' A TF's alterations are credited with what they do through its own gene and through its targets.
#'
#' A hidden layer's values add up to the part of the prediction that passes through that layer. Lower heads and other
#' branches carry the rest. For a calibrated fit, the rescale rule takes one more step, through the calibration.
#'
#' @param fit The fit of a network.
#' @param new_data A cohort, or anything that [as_cohort()] takes. By default the fit's test samples, or its whole
#'   cohort if it has none. Samples that [predict()][predict.tfgatenet_fit] refuses are left out, with its warning.
#' @param background What the samples are compared with: a number of training samples, always the same ones, or a
#'   cohort.
#' @param level The level of the outcome whose probability is explained. By default the last. For other
#'   [outcomes] the values add up to the predicted value or the log relative hazard.
#' @param layer `"input"`, or a layer of [node_importance()], such as `"tf"`, `"gene"` or `"pathway_1"`.
#' @param min_coverage As in [predict()][predict.tfgatenet_fit].
#' @param check_burden Whether to refuse a shifted cohort, as [predict()][predict.tfgatenet_fit] does.
#' @param x,object SHAP values.
#' @param ... Must be empty.
#' @return An object for [autoplot()][autoplot.tfgatenet_shap], and for `shapviz::shapviz()`.
#' * `tidy()`: `sample`, `feature`, `label`, `channel`, `value` and `shap`. For a hidden layer, `feature` is the node
#'   and `value` its mean activation over the seeds; for a gene or TF it is the sum of its channels.
#' * `glance()`: `baseline`, the mean prediction of the background; `level`; `layer`; and the numbers of `samples`,
#'   `references` and `seeds`.
#' @examples
#' model <- fit(example_cohort(), seeds = 1:2)
#' shap <- shap_values(model)
#' shap
#' tidy(shap)
#' glance(shap)
#' shap_values(model, layer = "pathway_1")
#' @export
shap_values <- function(fit, new_data = NULL, background = 100, level = NULL, layer = "input", min_coverage = 0.5,
                        check_burden = TRUE) {
  fit <- checked_network(fit)
  target <- explained_target(fit, level)
  explainer <- new_explainer(fit, new_data, background, min_coverage, environment(), check_burden = check_burden)
  check_string(layer)
  check_layers(layer, c("input", names(explainer$layers)))
  columns <- if (layer == "input") input_columns(fit, explainer) else layer_columns(fit, explainer, layer)
  slopes <- output_slopes(target$value, explainer$outputs, explainer$baseline)
  # Only a calibration makes one class depend on the others' outputs.
  shap <- Reduce(function(total, output) {
    total + attributions_by_sample(explainer$propagators[[output]], fit$weights, columns$places) * slopes[, output]
  }, union(target$output, which(colSums(slopes != 0) > 0)), 0)
  structure(list(
    shap = shap, values = columns$values, columns = columns$table, samples = rownames(explainer$cohort),
    prediction = target$value(explainer$outputs), baseline = target$value(explainer$baseline), level = target$level,
    layer = layer, explained = target$words,
    references = explainer$references, seeds = length(fit$seeds)
  ), class = "tfgatenet_shap")
}

# Samples by outputs: the rescale rule from the network's `outputs` to their `value()`. They move from the `baseline`
# one at a time, in both orders, so that the slopes times the steps add up to the change in value.
output_slopes <- function(value, outputs, baseline) {
  start <- baseline[rep(1, nrow(outputs)), , drop = FALSE]
  # A step too short to give a slope is lengthened.
  end <- ifelse(abs(outputs - start) < 1e-9, start + 1e-9 * sign(0.5 - start + 1e-20), outputs)
  changes <- function(from, to) {
    moved <- do.call(cbind, lapply(0:ncol(from), function(last) value(ifelse(col(from) <= last, to, from))))
    moved[, -1, drop = FALSE] - moved[, -ncol(moved), drop = FALSE]
  }
  (changes(start, end) - changes(end, start)) / (2 * (end - start))
}

input_places <- function(fit, explainer) {
  places <- explainer$places[[feature_layer(fit)]]
  if (length(places$channels) > 0) places$channels else places$units
}

# The `table` that names the columns of the result, their `places`, and their `values` in each sample.
input_columns <- function(fit, explainer) {
  channels <- fit$recipe$channels
  features <- rep(fit$recipe$features, each = length(channels))
  terms <- lapply(intersect(c("burden", "covariate"), names(explainer$layers)), function(name) {
    columns <- layer_columns(fit, explainer, name)
    columns$table$channel <- name
    columns
  })
  Reduce(function(a, b) {
    list(table = rbind(a$table, b$table), places = c(a$places, b$places), values = cbind(a$values, b$values))
  }, terms, list(
    table = tibble::tibble(feature = features, label = features, channel = rep_len(channels, length(features))),
    places = input_places(fit, explainer), values = input_values(fit, explainer)
  ))
}

# Samples by the terms `names`: a burden as a count, and a factor as the number of its level.
term_values <- function(fit, explainer, names) {
  at <- match(names, vapply(fit$recipe$terms, `[[`, "", "name"))
  do.call(cbind, Map(function(term, values) {
    if (term$role == "burden") expm1(values) else if (is.null(term$levels)) values else match(values, term$levels)
  }, fit$recipe$terms[at], explainer$encoded$term_values[at]))
}

# Of a matrix with a column for each channel of each feature.
sum_channels <- function(x, channels) {
  Reduce(`+`, lapply(seq_len(channels), function(k) x[, seq(k, ncol(x), channels), drop = FALSE]))
}

layer_columns <- function(fit, explainer, name) {
  layer <- explainer$layers[[name]]
  values <- if (layer$block == feature_layer(fit) || layer$part == "entering") {
    sum_channels(input_values(fit, explainer), length(fit$recipe$channels))[, layer$index, drop = FALSE]
  } else if (fit$graph$blocks[[layer$block]]$kind == "direct") {
    term_values(fit, explainer, layer$nodes)
  } else {
    mean_of(unit_values(fit, core_network(fit$graph, explainer$encoded), layer$block))
  }
  list(
    table = tibble::tibble(feature = layer$nodes, label = layer$labels, channel = NA_character_),
    places = layer_places(layer, explainer$places), values = values
  )
}

column_labels <- function(columns) {
  of_feature <- !columns$channel %in% c("burden", "covariate")
  ambiguous <- of_feature & length(unique(columns$channel[of_feature])) > 1
  ifelse(ambiguous, paste(columns$label, columns$channel), columns$label)
}

#' @rdname shap_values
#' @export
tidy.tfgatenet_shap <- function(x, ...) {
  rlang::check_dots_empty()
  tibble::new_tibble(c(
    list(sample = rep(x$samples, each = nrow(x$columns))), lapply(x$columns, rep, length(x$samples)),
    list(value = as.vector(t(x$values)), shap = as.vector(t(x$shap)))
  ))
}

#' @rdname shap_values
#' @export
glance.tfgatenet_shap <- function(x, ...) {
  rlang::check_dots_empty()
  tibble::tibble(
    baseline = x$baseline, level = x$level, layer = x$layer, samples = length(x$samples), references = x$references,
    seeds = x$seeds
  )
}

#' @exportS3Method print tfgatenet_shap
print.tfgatenet_shap <- function(x, ...) {
  largest <- first_few(order(colMeans(abs(x$shap)), decreasing = TRUE))
  cli::cat_line(c(
    cli::pluralize("<SHAP values> {nrow(x$shap)} sample{?s} by {ncol(x$shap)} ({x$layer} layer)"),
    sprintf("%s; baseline %.3f from %d references", capitalised(x$explained), x$baseline, x$references),
    paste("Largest:", toString(column_labels(x$columns)[largest]))
  ))
  invisible(x)
}

#' @rdname shap_values
#' @exportS3Method shapviz::shapviz
shapviz.tfgatenet_shap <- function(object, ...) { # nolint: object_name_linter. The generic is in a suggested package.
  rlang::check_dots_empty()
  names <- list(object$samples, make.unique(column_labels(object$columns)))
  shapviz::shapviz(
    structure(object$shap, dimnames = names),
    X = as.data.frame(structure(object$values, dimnames = names)), baseline = object$baseline
  )
}

input_values <- function(fit, explainer) {
  space_named(fit$recipe$space)$shown(fit$recipe, explainer$cohort, explainer$encoded)
}
