#' Gates, sample by sample and between groups
#'
#' The gates of TF-GateNet's pathways, or Dual-BINN's `alpha`: the share of the pathway branch in the fusion, averaged
#' over its units. With attention there is a share for each of the two queries. All are means over the seeds.
#'
#' A continuous or survival outcome is cut into [two groups][outcomes], except by `"sample"` and in the test.
#'
#' @section The test:
#' For classes it is Wilcoxon's rank-sum test, by the normal approximation. For a continuous outcome it is that of
#' Spearman's correlation, and for survival it sets the gate's ranks against the log-rank scores. Each patient counts
#' once, however many samples they gave, and a patient's samples with different outcomes are compared with each other.
#' The gates were fitted to the training and validation samples, so only other samples give a valid test.
#'
#' @inheritParams shap_values
#' @param level The class whose probability is the `risk`. By default the last.
#' @param by What to return; see below.
#' @param bins The number of equal groups by predicted risk within each outcome.
#' @param top How many of a sample's most open gates count as its dominant pathways.
#' @return A tibble for [autoplot()][autoplot.tfgatenet_gates]. All but the last have `layer`, `node` and `label`.
#' * `"sample"`: `sample`, `outcome`, `risk` (the predicted probability, value or log relative hazard) and `gate`.
#' * `"risk"`: `outcome`, `bin` (1 is the lowest risk), the number of `samples`, and their mean `risk` and `gate`.
#' * `"outcome"`: the mean gate of the `reference` group and of the `case` group, their `difference`, the `p_value` and
#'   Benjamini and Hochberg's `q_value`. With several classes each `class` in turn is the case, against all the others.
#' * `"overlap"`: for each pair of samples, `sample`, `other`, their outcomes and the `jaccard` index of their
#'   dominant pathways. At most 2000 samples.
#' @examples
#' model <- fit(example_cohort(), seeds = 1:2)
#' gate_values(model)
#' gate_values(model, by = "outcome")
#' gate_values(fit(example_cohort("metabolomic"), seeds = 1))
#' @export
gate_values <- function(fit, new_data = NULL, by = c("sample", "risk", "outcome", "overlap"), bins = 3, top = 20,
                        min_coverage = 0.5, level = NULL) {
  fit <- checked_network(fit)
  target <- explained_target(fit, level)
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
    risk = target$value(network_outputs(fit, core_network(fit$graph, explained$encoded), call))
  )
  values <- mean_of(gates$values)
  sides <- if (by == "outcome") checked_sides(fit, explained$cohort, call)
  table <- switch(by,
    sample = long_gates(samples, gates$nodes, values),
    risk = gates_by_risk(samples, gates$nodes, values, bins),
    outcome = gates_by_outcome(sides, explained$cohort$samples$patient, gates$nodes, values, fit_family(fit)),
    overlap = gate_overlap(samples, values, top, call)
  )
  compared <- c(sides$rest, if (NCOL(sides$high) > 1) "the class" else colnames(sides$high))
  tibble::new_tibble(table, by = by, outcome_levels = compared, explained = target$words, class = "tfgatenet_gates")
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
    outcome = outcome_classes(!!samples$outcome)[first], bin = as.integer(bin[first]), samples = sizes,
    risk = as.vector(rowsum(!!samples$risk, group)) / sizes
  )
  long_gates(groups, nodes, rowsum(values, group) / sizes)
}

gates_by_outcome <- function(sides, patients, nodes, values, family) {
  values <- values[sides$rows, , drop = FALSE]
  ranks <- apply(values, 2, rank)
  table <- stack_rows(lapply(colnames(sides$high), function(side) {
    high <- sides$high[, side]
    tibble::tibble(
      nodes,
      class = if (ncol(sides$high) > 1) factor(side, colnames(sides$high)),
      reference = colMeans(values[!high, , drop = FALSE]), case = colMeans(values[high, , drop = FALSE]),
      difference = .data$case - .data$reference,
      p_value = rank_test(ranks, family$rank_scores(sides$outcome, high), patients[sides$rows])
    )
  }))
  table$q_value <- stats::p.adjust(table$p_value, "BH")
  table[order(table$p_value, -abs(table$difference)), ]
}

# P-values for the covariance of each column of `ranks` with the `scores`, which has a part between patients and a part
# within them. With one sample a patient and scores of 0 and 1, this is Wilcoxon's test with its correction for ties.
rank_test <- function(ranks, scores, patients) {
  patient <- as_codes(patients)
  size <- tabulate(patient)
  parts <- function(x) {
    means <- rowsum(x, patient) / size
    within <- x - means[patient, , drop = FALSE]
    list(between = sweep(means, 2, colMeans(means)), within = within, squares = rowsum(within^2, patient))
  }
  x <- parts(ranks)
  y <- lapply(parts(cbind(scores)), as.vector)
  covariance <- colSums(x$between * y$between) + colSums(x$within * y$within / size[patient])
  # The mean of a patient with more samples varies less, and their number may go with the outcome.
  of_samples <- colSums(x$squares) / max(sum(size - 1), 1)
  of_patients <- pmax(colSums(x$between^2) / max(length(size) - 1, 1) - of_samples * mean(1 / size), 0)
  variance <- of_patients * sum(y$between^2) + of_samples * sum(y$between^2 / size) +
    colSums(x$squares * y$squares / (pmax(size - 1, 1) * size^2))
  ifelse(variance > 0, 2 * stats::pnorm(-pmax(abs(covariance) - 0.5, 0) / sqrt(variance)), 1)
}

gate_overlap <- function(samples, values, top, call) {
  if (top >= ncol(values)) {
    cli::cli_abort("{.arg top} must be below the number of gates, {ncol(values)}.", call = call)
  }
  if (nrow(samples) < 2 || nrow(samples) > 2000) {
    cli::cli_abort("The overlap needs 2 to 2000 samples, not {nrow(samples)}.", call = call)
  }
  dominant <- top_members(t(values), top)
  shared <- crossprod(table(unlist(dominant), factor(rep(seq_along(dominant), lengths(dominant)), seq_along(dominant))))
  pair <- which(lower.tri(shared), arr.ind = TRUE)
  outcome <- outcome_classes(samples$outcome)
  list(
    sample = samples$sample[pair[, 2]], other = samples$sample[pair[, 1]], outcome = outcome[pair[, 2]],
    other_outcome = outcome[pair[, 1]], jaccard = shared[pair] / (2 * top - shared[pair])
  )
}
