#' Gates, sample by sample and between groups
#'
#' The gates of TF-GateNet's pathways, or Dual-BINN's `alpha`: the share of the pathway branch in the fusion, averaged
#' over its units. With attention there is a share for each of the two queries. All are means over the seeds.
#'
#' @inheritParams shap_values
#' @param by What to return; see below.
#' @param bins The number of equal groups by predicted risk within each outcome.
#' @param top How many of a sample's most open gates count as its dominant pathways.
#' @return A tibble for [autoplot()][autoplot.tfgatenet_gates]. All but the last have `layer`, `node` and `label`.
#' * `"sample"`: `sample`, `outcome`, `risk` (the predicted probability of the second level) and `gate`.
#' * `"risk"`: `outcome`, `bin` (1 is the lowest risk), the number of `samples`, and their mean `risk` and `gate`.
#' * `"outcome"`: the mean gate of the `reference` level and of the `case` level, their `difference`, the `p_value` of
#'   Wilcoxon's rank-sum test (normal approximation) and Benjamini and Hochberg's `q_value`. The gates were fitted to
#'   the outcomes of the training and validation samples, so only other samples give a valid test.
#' * `"overlap"`: for each pair of samples, `sample`, `other`, their outcomes and the `jaccard` index of their
#'   dominant pathways. At most 2000 samples.
#' @examples
#' model <- fit(example_cohort(), seeds = 1:2)
#' gate_values(model)
#' gate_values(model, by = "outcome")
#' gate_values(fit(example_cohort("metabolomic"), seeds = 1))
#' @export
gate_values <- function(fit, new_data = NULL, by = c("sample", "risk", "outcome", "overlap"), bins = 3, top = 20,
                        min_coverage = 0.5) {
  fit <- checked_network(fit)
  check_thresholded(fit_family(fit), "gate_values()")
  call <- environment()
  by <- rlang::arg_match(by)
  check_count(bins)
  check_count(top)
  explained <- explained_samples(fit, new_data, min_coverage, call)
  gates <- gates_by_seed(fit, explained$encoded)
  if (is.null(gates)) {
    cli::cli_abort("{fit$name} has no gates.")
  }
  samples <- tibble::tibble(
    explained$cohort$samples[c("sample", "outcome")],
    risk = calibrated(network_prediction(fit, core_network(fit$graph, explained$encoded), call), fit)
  )
  values <- mean_of(gates$values)
  table <- switch(by,
    sample = long_gates(samples, gates$nodes, values),
    risk = gates_by_risk(samples, gates$nodes, values, bins),
    outcome = gates_by_outcome(is_second_level(explained$cohort, fit), gates$nodes, values, fit, call),
    overlap = gate_overlap(samples, values, top, call)
  )
  tibble::new_tibble(table, by = by, outcome_levels = fit$levels, class = "tfgatenet_gates")
}

# The table of gated `nodes`, and for each seed their `values`, samples by nodes. NULL if there are none.
gates_by_seed <- function(fit, encoded) {
  blocks <- fit$graph$blocks
  network <- core_network(fit$graph, encoded)
  gated <- lapply(Filter(function(block) block$gated, blocks), function(block) {
    list(
      nodes = tibble::tibble(layer = block$name, node = block$units, label = block$labels),
      values = unit_values(fit, network, block$name, gates = TRUE)
    )
  })
  # The units of a fusion mean something else in each seed, and their mean does not.
  shares <- lapply(Filter(function(block) block$kind == "blend", blocks), function(block) {
    name <- block$inputs[3]
    list(
      nodes = tibble::tibble(layer = "fusion", node = name, label = gsub("_", ", ", name)),
      values = lapply(unit_values(fit, network, name), function(values) as.matrix(rowMeans(values)))
    )
  })
  parts <- unname(c(gated, shares))
  if (length(parts) > 0) {
    list(
      nodes = do.call(rbind, lapply(parts, `[[`, "nodes")),
      values = do.call(Map, c(list(cbind), lapply(parts, `[[`, "values")))
    )
  }
}

long_gates <- function(rows, nodes, values) {
  c(lapply(rows, rep, each = nrow(nodes)), lapply(nodes, rep, nrow(rows)), list(gate = as.vector(t(values))))
}

gates_by_risk <- function(samples, nodes, values, bins) {
  outcome <- outcome_groups(samples$outcome)
  bin <- stats::ave(samples$risk, outcome, FUN = function(risk) {
    1 + floor(min(bins, length(risk)) * (rank(risk, ties.method = "min") - 1) / length(risk))
  })
  group <- as.integer(interaction(bin, outcome, drop = TRUE))
  sizes <- tabulate(group)
  first <- match(seq_along(sizes), group)
  groups <- tibble::tibble(
    outcome = samples$outcome[first], bin = as.integer(bin[first]), samples = sizes,
    risk = as.vector(rowsum(!!samples$risk, group)) / sizes
  )
  long_gates(groups, nodes, rowsum(values, group) / sizes)
}

gates_by_outcome <- function(positive, nodes, values, fit, call) {
  check_both_classes(positive, fit, call)
  values <- values[!is.na(positive), , drop = FALSE]
  positive <- positive[!is.na(positive)]
  table <- tibble::tibble(
    nodes,
    reference = colMeans(values[!positive, , drop = FALSE]), case = colMeans(values[positive, , drop = FALSE]),
    difference = .data$case - .data$reference, p_value = rank_sum_p_values(values, positive),
    q_value = stats::p.adjust(.data$p_value, "BH")
  )
  table[order(table$p_value, -abs(table$difference)), ]
}

# For each column. The variance of the ranks themselves allows for ties.
rank_sum_p_values <- function(values, positive) {
  n <- length(positive)
  centred <- apply(values, 2, rank) - (n + 1) / 2
  variance <- colSums(centred^2) * sum(positive) * sum(!positive) / n / (n - 1)
  distance <- pmax(abs(colSums(centred[positive, , drop = FALSE])) - 0.5, 0)
  ifelse(variance > 0, 2 * stats::pnorm(-distance / sqrt(variance)), 1)
}

gate_overlap <- function(samples, values, top, call) {
  if (top >= ncol(values)) {
    cli::cli_abort("{.arg top} must be below the number of gates, {ncol(values)}.", call = call)
  }
  if (nrow(samples) < 2 || nrow(samples) > 2000) {
    cli::cli_abort("The overlap needs 2 to 2000 samples, not {nrow(samples)}.", call = call)
  }
  jaccard <- jaccard_matrix(top_members(t(values), top))
  pair <- which(lower.tri(jaccard), arr.ind = TRUE)
  list(
    sample = samples$sample[pair[, 2]], other = samples$sample[pair[, 1]], outcome = samples$outcome[pair[, 2]],
    other_outcome = samples$outcome[pair[, 1]], jaccard = jaccard[pair]
  )
}
