#' The importance of every named unit
#'
#' Ranks the TFs, genes and pathways of a genomic network, or the metabolites, pathways and chemical classes of a
#' metabolomic one. Each seed is scored alone, and the importance is their mean.
#'
#' @section Layers:
#' | Layer | Nodes |
#' |---|---|
#' | `alteration` | With a TF entry: a gene's own alterations, through its unit and through its cue |
#' | `tf` | A TF's cue to its targets |
#' | `gene` | A gene's unit: its own alterations and the cues that it receives |
#' | `metabolite` | A metabolite |
#' | `metabolite_pathway`, `metabolite_structure` | A metabolite, as far as it acts through that branch |
#' | `pathway_1`, `pathway_2`, ... | Pathways, from the most specific up |
#' | `structure_1` to `structure_3` | Chemical subclasses, classes and superclasses |
#'
#' @section Shuffled labels:
#' Well-connected and often altered nodes score high whatever the outcome. With `shuffles`, the network is trained that
#' many more times, with the same seeds, on training and validation labels shuffled as in [permutation_test()].
#' A node's `expected` importance is its mean share of its layer in those fits, times the layer's total in the real one,
#' and is subtracted. For the p-values, every fit's shares are standardised against the other fits and pooled within
#' the layer. The q-values are Benjamini and Hochberg's, by layer. None can be below `1 / (shuffles + 1)`, so take at
#' least 39 shuffles to call discoveries at 5%.
#'
#' @inheritParams shap_values
#' @param method `"shap"` is the mean absolute [SHAP value][shap_values] of the unit, before any calibration.
#'   `"propagation"` is Dual-BINN's: it starts from that at the top named layers, and gives each unit below the sum of
#'   the importances of those that it feeds, times the absolute weights. `"signed_propagation"` keeps the signs.
#' @param adjust_degree Whether to divide, as P-NET does, by the number of a node's edges where that is more than 5 SDs
#'   above its layer's mean.
#' @param shuffles The number of fits to shuffled labels. Each takes as long as the fit did.
#' @param seed Decides the shuffles.
#' @param control For those fits; see [fit_control()].
#' @return A tibble for [autoplot()][autoplot.tfgatenet_importance], by layer and then by rank: `layer`, `branch`,
#'   `node`, `label`, `importance`; its `sd` over the seeds and a 95% t interval, `conf_low` and `conf_high`; and
#'   `degree`. With `shuffles`, also `expected`, `p_value` and `q_value`.
#' @examples
#' model <- fit(example_cohort(), seeds = 1:2)
#' node_importance(model)
#' node_importance(model, method = "propagation", adjust_degree = TRUE)
#' @export
node_importance <- function(fit, new_data = NULL, background = 100,
                            method = c("shap", "propagation", "signed_propagation"), adjust_degree = FALSE,
                            shuffles = 0, seed = 1, control = fit_control(), min_coverage = 0.5) {
  fit <- checked_network(fit)
  call <- environment()
  method <- rlang::arg_match(method)
  check_flag(adjust_degree)
  check_count(shuffles, min = 0, max = 1e4)
  if (shuffles == 1 || (shuffles > 0 && method == "signed_propagation")) {
    cli::cli_abort("{.arg shuffles} must be 0, or else at least 2 with a method that is not signed.")
  }
  check_seed(seed)
  explainer <- new_explainer(fit, new_data, background, min_coverage, call)
  table <- node_table(explainer$layers)
  degree <- node_degrees(explainer$layers, fit$graph)
  divisor <- if (adjust_degree) stats::ave(degree, table$layer, FUN = hub_divisor) else 1
  score <- function(fit) importance_by_seed(fit, explainer, method) * fit$outcome$spread / divisor

  table <- tibble::tibble(table, spread_over_seeds(score(fit)), degree = degree)
  if (shuffles > 0) {
    shuffled <- shuffled_scores(fit, function(fit) rowMeans(score(fit)), shuffles, seed, control, call)
    table <- correct_importance(table, shuffled)
  }
  table <- table[order(match(table$layer, table$layer), -table$importance), ]
  tibble::new_tibble(table, method = method, class = "tfgatenet_importance")
}

# Nodes by seeds.
importance_by_seed <- function(fit, explainer, method) {
  magnitude <- magnitudes_by_seed(explainer, fit$weights)
  scores <- lapply(explainer$layers, function(layer) magnitude[layer_places(layer, explainer$places), , drop = FALSE])
  if (method != "shap") {
    scores <- propagate_importance(scores, explainer$layers, fit, if (method == "propagation") abs else identity)
  }
  do.call(rbind, scores)
}

propagate_importance <- function(scores, layers, fit, transform) {
  sent <- list()
  for (layer in rev(Filter(function(layer) layer$part != "entering", layers))) {
    above <- names(layers_above(layer, layers))
    if (length(above) > 0) {
      scores[[layer$name]] <- Reduce(`+`, sent[above])
    }
    if (!is.null(layer$below)) {
      sent[[layer$name]] <- send_down(scores[[layer$name]], layer, layers, fit, transform)
    }
  }
  for (layer in Filter(function(layer) layer$part == "entering", layers)) {
    scores[[layer$name]] <- sent[[layer$into]]
  }
  with_alteration_sums(scores, layers)
}

# What the nodes of the layer below get from a layer's `scores`, nodes by seeds.
send_down <- function(scores, layer, layers, fit, transform) {
  kind <- fit$graph$blocks[[layer$linear]]$kind
  tensor <- paste0(layer$linear, if (kind == "genes") ".tf_scale" else ".weight")
  edges <- layer_edges(layer, layers, fit$graph)
  do.call(cbind, lapply(seq_along(fit$weights), function(k) {
    weights <- transform(unpack_weights(fit$weights[[k]][[tensor]]))
    if (kind == "dense") {
      return(crossprod(matrix(weights, nrow(scores)), scores[, k]))
    }
    sum_rows_by(weights * scores[edges$to, k, drop = FALSE], edges$from, length(layers[[layer$below]]$nodes))
  }))
}

# The number of the prior's edges at each node.
node_degrees <- function(layers, graph) {
  degrees <- lapply(layers, function(layer) {
    above <- if (layer$part == "entering") layers[layer$into] else layers_above(layer, layers)
    outgoing <- lapply(above, function(upper) layer_edges(upper, layers, graph)$from)
    as.matrix(tabulate(c(layer_edges(layer, layers, graph)$to, unlist(outgoing)), length(layer$nodes)))
  })
  as.integer(unlist(with_alteration_sums(degrees, layers), use.names = FALSE))
}

hub_divisor <- function(degree) {
  ifelse(length(degree) > 1 & degree > mean(degree) + 5 * stats::sd(degree), degree, 1)
}

spread_over_seeds <- function(scores) {
  seeds <- ncol(scores)
  importance <- rowMeans(scores)
  sd <- if (seeds > 1) sqrt(rowSums((scores - importance)^2) / (seeds - 1)) else NA_real_
  margin <- stats::qt(0.975, max(seeds - 1, 1)) * sd / sqrt(seeds)
  least <- if (any(scores < 0)) -Inf else 0
  tibble::tibble(importance, sd, conf_low = pmax(importance - margin, least), conf_high = importance + margin)
}
