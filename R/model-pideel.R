#' PiDeeL
#'
#' The metabolomic baseline of Dual-BINN's comparison: one masked layer from metabolites to pathways, then two dense
#' layers of 64 units, with ReLU and Kaiming's initial weights. The pathways are the lowest layer of [dual_binn()]'s
#' pathway branch, which is this package's choice. Preprocessing and training are as for [dual_binn()]. Metabolites
#' with no pathway are named and take no part.
#'
#' @inheritParams dual_binn
#' @param pathways A [hierarchy_prior()]. By default a simulated cohort's own, or else [reactome_prior()].
#' @return A model for [fit()][fit.tfgatenet_cohort].
#' @examples
#' fit(example_cohort("metabolomic"), pideel(), seeds = 1)
#' @export
pideel <- function(log = NULL, pathways = NULL) {
  check_flag(log %||% TRUE, "log")
  check_hierarchy(pathways)
  new_model(
    "pideel", "PiDeeL", "metabolomic", training_settings(),
    log = log, pathways = pathways, masked = TRUE, dual_annotated = FALSE, keep_unannotated = FALSE
  )
}

#' @export
lay_out.tfgatenet_pideel <- function(model, cohort, train, call) { # nolint
  placed <- place_metabolites(model, cohort, train, "pathway", call)
  bottom <- feature_block(placed$recipe)
  pathways <- layer_block(
    "pathway_1", placed$layers$pathway[[1]], bottom,
    activation = "relu", weight_bound = kaiming_bound(bottom)
  )
  placed$graph <- new_graph(c(list(bottom, pathways), relu_blocks(pathways, c(64, 64))))
  placed
}
