#' P-NET
#'
#' The network of Elmarakeby et al. (2021), which TF-GateNet extends: genes and five layers of pathways, with no TF
#' entry, gate or root. Mutation counts are capped at 1, and its six heads weigh 2, 7, 20, 54, 148 and 400. It trains in
#' batches of 50 for at most 300 epochs, at a rate of 0.001 that is quartered every 50. The L2 decay is 0.001 on layers,
#' 0.01 on heads and 0.005 on the gene head. As in TF-GateNet's comparison, it stops early and keeps its best epoch.
#'
#' @param pathways A [hierarchy_prior()] or [reactome_prior()]. By default a simulated cohort's own, or else Reactome
#'   2023-03 with gene symbols matched exactly, as in `tf_gatenet(preset = "paper")`.
#' @return A model for [fit()][fit.tfgatenet_cohort].
#' @examples
#' fit(example_cohort(), pnet(), seeds = 1)
#' @export
pnet <- function(pathways = NULL) {
  check_hierarchy(pathways)
  settings <- training_settings(
    epochs = 300, batch_size = 50, rate_factor = 0.25, rate_period = 50, rate_on_plateau = FALSE, min_rate = 0
  )
  new_model(
    "pnet", "P-NET", "genomic", settings,
    pathways = pathways, release = "2023-03", aliases = FALSE, mutation_cap = 1
  )
}

#' @export
lay_out.tfgatenet_pnet <- function(model, cohort, train, call) { # nolint
  backbone <- gene_backbone(model, cohort, train, levels = 5, call)
  graph <- backbone_graph(backbone, tf_gatenet_heads[-1], head_decay = c(5e-3, 1e-2))
  list(recipe = backbone$recipe, priors = backbone$prior, graph = graph)
}
