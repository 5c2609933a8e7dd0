#' A dense network
#'
#' The papers' baselines with no biology in them. Both train as [tf_gatenet()] does.
#' * For a genomic cohort, TF-GateNet's "FNN": the widths, heads and dropout of `tf_gatenet(preset = "paper")`, fully
#'   connected, with no TF entry or gates, in batches of 50. On an exome it has about 17 million weights, and takes
#'   seconds for an epoch where TF-GateNet takes milliseconds.
#' * For a metabolomic cohort, Dual-BINN's "MLP": two hidden layers, with the preprocessing of [dual_binn()]. The widths
#'   of 128 and 64, ReLU and a dropout of 0.1 are this package's choices. It needs no annotation.
#'
#' @inheritParams dual_binn
#' @param pathways For a genomic cohort, the hierarchy that sets the widths, as in [pnet()].
#' @return A model for [fit()][fit.tfgatenet_cohort].
#' @examples
#' fit(example_cohort("metabolomic"), dense_net(), seeds = 1)
#' @export
dense_net <- function(log = NULL, pathways = NULL) {
  check_flag(log %||% TRUE, "log")
  check_hierarchy(pathways)
  new_model(
    "dense", "Dense network", c("genomic", "metabolomic"), training_settings(),
    log = log, pathways = pathways, release = "2023-03", aliases = FALSE, mutation_cap = Inf, masked = FALSE
  )
}

kaiming_bound <- function(input) {
  sqrt(6 / length(input$units))
}

# Dense layers of these `widths` above `input`, the last with the head.
relu_blocks <- function(input, widths, dropout = 0) {
  blocks <- list()
  for (k in seq_along(widths)) {
    input <- blocks[[k]] <- new_block(
      paste0("dense_", k), "dense", numbered_units(widths[k]), input$name,
      activation = "relu", dropout = dropout, weight_bound = kaiming_bound(input),
      head_weight = as.numeric(k == length(widths))
    )
  }
  blocks
}

#' @export
lay_out.tfgatenet_dense <- function(model, cohort, train, call) { # nolint
  models_for(cohort)$dense(model, cohort, train, call)
}
