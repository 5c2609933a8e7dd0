#' Do the same nodes come out on top again?
#'
#' Compares the top `k` of each signal between every pair of seeds, and between bootstrap resamples of the patients and
#' the whole set of samples. The resamples weigh the patients at random, as in [assess()], with no retraining.
#'
#' The signals are each layer of [node_importance()], by mean absolute SHAP value; `"edge"`, the edges between layers of
#' [attribution_flow()], by magnitude; and `"gate"`, the pathways whose [gates][gate_values] are most raised in the
#' second of the outcome's [two groups][outcomes], or in the samples predicted above the median if the outcomes are not
#' known. With several classes, attributions are their mean, and a gate counts in the class where it is most raised.
#' Edges are compared between seeds only.
#'
#' @inheritParams shap_values
#' @param k The sizes of the top sets. A signal with no more than `k` nodes is left out at that size.
#' @param resamples The number of bootstrap resamples.
#' @param seed Decides the resamples.
#' @param x A result of `stability()`.
#' @param type `"overlap"` or `"recurrent"`.
#' @return An object for [autoplot()][autoplot.tfgatenet_stability]. Its `tidy()` gives:
#' * `"overlap"`: `signal`, `across` (`"seeds"` or `"bootstrap"`), `k`, the number of `pairs`, their mean `jaccard`
#'   index and its `sd`, and roughly the index that sets drawn by `chance` would have.
#' * `"recurrent"`: for each `signal` the 20 nodes that are most often in a seed's top 20: `node`, `label`, the number
#'   of those `seeds`, their `share`, and the `mean_rank`.
#' @examples
#' stable <- stability(fit(example_cohort(), seeds = 1:3))
#' tidy(stable)
#' tidy(stable, "recurrent")
#' @export
stability <- function(fit, new_data = NULL, k = c(10, 20, 50), resamples = 100, seed = 1, background = 100,
                      min_coverage = 0.5) {
  fit <- checked_network(fit)
  check_counts(k, min = 1)
  check_count(resamples, min = 0, max = 1e4)
  check_seed(seed)
  explainer <- new_explainer(fit, new_data, background, min_coverage, environment(), edges = TRUE)
  # Samples by resamples, after a first column for the samples as they are.
  weights <- do.call(rbind, new_resampler(explainer$cohort$samples$patient, resamples, seed)$sums(t))
  signals <- c(attribution_signals(fit, explainer, weights), gate_signal(fit, explainer, weights))
  signals <- Filter(function(signal) nrow(signal$nodes) > 1, signals)
  overlap <- do.call(rbind, unname(Map(signal_overlap, names(signals), signals, list(sort(unique(k))))))
  if (is.null(overlap)) {
    cli::cli_abort("Nothing to compare: that takes two seeds or some {.arg resamples}, and more nodes than {.arg k}.")
  }
  recurrent <- do.call(rbind, unname(Map(recurrent_nodes, names(signals), signals)))
  structure(list(overlap = overlap, recurrent = recurrent, seeds = length(fit$seeds)), class = "tfgatenet_stability")
}

# A signal is a table of `nodes`, with their scores by `seeds` and perhaps by the columns of `weights`, as `bootstrap`.
attribution_signals <- function(fit, explainer, weights) {
  magnitude <- magnitudes_by_seed(explainer, fit$weights)
  places <- lapply(explainer$layers, layer_places, explainer$places)
  pooled <- unlist(places, use.names = FALSE)
  size <- function(propagator) abs(attributions_by_sample(propagator, fit$weights, pooled))
  resampled <- if (ncol(weights) > 1) crossprod(mean_over_outputs(explainer, size), weights)
  signals <- Map(function(layer, at) {
    list(
      nodes = tibble::tibble(node = layer$nodes, label = layer$labels), seeds = magnitude[at, , drop = FALSE],
      bootstrap = resampled[match(at, pooled), , drop = FALSE]
    )
  }, explainer$layers, places)
  edges <- flow_edges(explainer, fit$graph)
  edges <- edges[edges$to_layer != "prediction", ]
  nodes <- tibble::tibble(
    node = sprintf("%s:%s > %s", edges$from_layer, edges$from, edges$to),
    label = sprintf("%s > %s", edges$from_label, edges$to_label)
  )
  c(signals, list(edge = list(nodes = nodes, seeds = magnitude[edges$place, , drop = FALSE])))
}

gate_signal <- function(fit, explainer, weights) {
  gates <- gates_by_seed(fit, explainer$encoded)
  sides <- outcome_sides(fit, explainer$cohort)
  rows <- sides$rows %||% seq_len(nrow(weights))
  high <- sides$high %||% sweep(explainer$outputs, 2, by_column(explainer$outputs, stats::median), ">")
  if (is.null(gates) || !any(high)) {
    return(list())
  }
  raised <- function(values, weights) {
    share <- function(group) proportions(weights[rows, , drop = FALSE] * group, 2)
    Reduce(pmax, lapply(which(colSums(high) > 0), function(side) {
      crossprod(values[rows, , drop = FALSE], share(high[, side]) - share(!high[, side]))
    }))
  }
  list(gate = list(
    nodes = tibble::tibble(node = paste0(gates$nodes$layer, ":", gates$nodes$node), label = gates$nodes$label),
    seeds = do.call(cbind, lapply(gates$values, raised, weights[, 1, drop = FALSE])),
    bootstrap = raised(mean_of(gates$values), weights)
  ))
}

# For each column of `scores`, the rows of its `k` highest. A score of 0 or less is no signal, and would tie.
top_members <- function(scores, k) {
  lapply(seq_len(ncol(scores)), function(column) {
    top <- utils::head(order(scores[, column], decreasing = TRUE), k)
    top[scores[top, column] > 0]
  })
}

signal_overlap <- function(name, signal, sizes) {
  nodes <- nrow(signal$nodes)
  do.call(rbind, lapply(intersect(c("seeds", "bootstrap"), names(Filter(length, signal))), function(across) {
    ranked <- top_members(signal[[across]], max(sizes))
    do.call(rbind, lapply(sizes[sizes < nodes & length(ranked) > 1], function(k) {
      sets <- lapply(ranked, utils::head, k)
      pairs <- if (across == "seeds") utils::combn(length(sets), 2) else rbind(1, seq_along(sets)[-1])
      overlap <- data.table::fcoalesce(mapply(jaccard, sets[pairs[1, ]], sets[pairs[2, ]]), 0)
      tibble::tibble(
        signal = name, across = across, k = as.integer(k), pairs = length(overlap), jaccard = mean(overlap),
        sd = stats::sd(overlap), chance = k / (2 * nodes - k)
      )
    }))
  }))
}

recurrent_nodes <- function(name, signal, top = 20) {
  seeds <- tabulate(unlist(top_members(signal$seeds, top)), nrow(signal$nodes))
  mean_rank <- rowMeans(apply(-signal$seeds, 2, rank))
  table <- tibble::tibble(signal = name, !!!signal$nodes, seeds, share = seeds / !!ncol(signal$seeds), mean_rank)
  table[utils::head(order(-seeds, mean_rank), min(top, sum(seeds > 0))), ]
}

#' @rdname stability
#' @export
tidy.tfgatenet_stability <- function(x, type = c("overlap", "recurrent"), ...) {
  rlang::check_dots_empty()
  x[[rlang::arg_match(type)]]
}

#' @exportS3Method print tfgatenet_stability
print.tfgatenet_stability <- function(x, ...) {
  cli::cat_line(cli::pluralize("<stability> {x$seeds} seed{?s}"))
  print(x$overlap, ...)
  invisible(x)
}
