#' How attribution flows from the inputs to the prediction
#'
#' The [SHAP value][shap_values] that travels along each edge of the priors: from TFs to genes, from genes or
#' metabolites to pathways and classes, and on up. What leaves a unit by any other way, through its layer's head or
#' through dense layers, is an edge to `"prediction"`. So the flows into a hidden unit add up to those out of it, and
#' the flows into the prediction to the prediction less the baseline, before any calibration. A fully connected network
#' has only edges from its features to the prediction.
#'
#' @inheritParams shap_values
#' @param sample The name of one sample of `new_data`, or of the fit's cohort. By default all are averaged.
#' @param x A flow.
#' @param type `"edges"`, or `"genes"` for a fit with mutations or copy number.
#' @return An object for [autoplot()][autoplot.tfgatenet_flow]. Its `tidy()` gives, largest first:
#' * `"edges"`: `from_layer`, `from`, `from_label`, the same for `to`, and `branch`; `flow`, the mean over samples and
#'   seeds, in the units of the prediction; and `magnitude`, the mean of its absolute value.
#' * `"genes"`: `gene` and the `importance` of its alterations, and for each `channel` and `outcome` their `frequency`
#'   among the `samples` in which they were measured. With `sample`, the frequencies are those of its whole cohort.
#'   A continuous or survival outcome is cut into [two groups][outcomes].
#' @examples
#' model <- fit(example_cohort(), seeds = 1:2)
#' flow <- attribution_flow(model)
#' tidy(flow)
#' tidy(flow, "genes")
#' attribution_flow(model, sample = "S1-0001")
#' @export
attribution_flow <- function(fit, new_data = NULL, sample = NULL, background = 100, min_coverage = 0.5,
                             level = NULL) {
  fit <- checked_network(fit)
  target <- explained_target(fit, level)
  whole <- NULL
  if (!is.null(sample)) {
    check_string(sample)
    whole <- cohort_to_predict(fit, new_data)
    new_data <- whole[sample, ]
  }
  explainer <- new_explainer(fit, new_data, background, min_coverage, environment(), edges = TRUE)
  by_seed <- attributions_by_seed(explainer$propagators[[target$output]], fit$weights)
  summary <- lapply(by_seed, function(values) rowMeans(values) * fit$outcome$spread)
  edges <- flow_edges(explainer, fit$graph)
  edges <- tibble::tibble(
    edges[names(edges) != "place"],
    flow = target$sign * summary$mean[edges$place], magnitude = summary$magnitude[edges$place]
  )
  layers <- explainer$layers
  genes <- if (any(fit$recipe$channels %in% alteration_names)) {
    importance <- summary$magnitude[layer_places(layers[[input_layer(fit, names(layers))]], explainer$places)]
    gene_frequencies(fit, whole %||% explainer$cohort, importance)
  }
  structure(list(
    edges = edges[order(-edges$magnitude), ], genes = genes, layers = names(layers), features = feature_layer(fit),
    samples = rownames(explainer$cohort), level = target$level, explained = target$words
  ), class = "tfgatenet_flow")
}

# Every edge, with the `place` of its attribution.
flow_edges <- function(explainer, graph) {
  layers <- explainer$layers
  prediction <- list(name = "prediction", nodes = "prediction", labels = "Prediction")
  edges <- function(below, from, above, to, place) {
    tibble::tibble(
      from_layer = below$name, from = below$nodes[from], from_label = below$labels[!!from],
      to_layer = above$name, to = above$nodes[to], to_label = above$labels[!!to],
      branch = above$branch %||% below$branch, place = place
    )
  }
  # What enters a dense layer has been sent to the prediction already.
  on_edges <- function(layer) {
    is.null(layer$linear) || (graph$blocks[[layer$linear]]$kind != "dense" && on_edges(layers[[layer$below]]))
  }
  followed <- Filter(function(layer) layer$part == "units" && on_edges(layer), layers)
  do.call(rbind, lapply(unname(followed), function(layer) {
    prior <- layer_edges(layer, layers, graph)
    rbind(
      if (length(prior$to) > 0) {
        edges(layers[[layer$below]], prior$from, layer, prior$to, explainer$places[[layer$linear]]$edges)
      },
      if (has_other_exit(graph$blocks[[layer$block]], graph)) {
        edges(layer, seq_along(layer$index), prediction, 1, explainer$places[[layer$block]]$direct[layer$index])
      }
    )
  }))
}

# Does anything but a masked block read this one?
has_other_exit <- function(block, graph) {
  reads <- function(other) block$name %in% other$inputs && other$kind != "masked"
  on_direct_path <- length(block$inputs) == 0 && any(vapply(graph$blocks, is_direct_path, TRUE))
  block$head_weight > 0 || on_direct_path || any(vapply(graph$blocks, reads, TRUE))
}

gene_frequencies <- function(fit, cohort, importance) {
  ranked <- order(-importance)
  classes <- outcome_classes(cohort$samples$outcome)
  groups <- split(seq_len(nrow(cohort)), outcome_groups(classes), drop = TRUE)
  table <- do.call(rbind, lapply(unname(groups), function(rows) {
    group <- with_model_genes(alteration_table(cohort[rows, ]), fit$recipe)
    column <- match(ranked, align_genes(group$features, fit$recipe))
    do.call(rbind, lapply(intersect(fit$recipe$channels, names(group$cells)), function(channel) {
      counts <- feature_counts(group$cells[[channel]], group$features)
      tibble::tibble(
        gene = fit$recipe$features[ranked], importance = importance[ranked], channel = channel,
        outcome = classes[rows[1]], samples = counts$measured[column],
        frequency = ifelse(.data$samples > 0, counts$altered[column] / .data$samples, NA_real_)
      )
    }))
  }))
  table[order(match(table$gene, table$gene)), ]
}

#' @rdname attribution_flow
#' @export
tidy.tfgatenet_flow <- function(x, type = c("edges", "genes"), ...) {
  rlang::check_dots_empty()
  x[[rlang::arg_match(type)]] %||% cli::cli_abort("Only a genomic fit with alterations has their frequencies.")
}

#' @exportS3Method print tfgatenet_flow
print.tfgatenet_flow <- function(x, ...) {
  cli::cat_line(paste("<attribution flow>", flow_subject(x)))
  print(x$edges[c("from_layer", "from_label", "to_label", "flow", "magnitude")], ...)
  invisible(x)
}

flow_subject <- function(flow) {
  subject <- if (length(flow$samples) == 1) flow$samples else paste(length(flow$samples), "samples")
  paste0(capitalised(flow$explained), ", ", subject)
}
