#' Dual-BINN
#'
#' A network for metabolite abundances with two branches. One follows four levels of Reactome pathways, the other
#' ClassyFire's subclasses, classes and superclasses. A gate `alpha`, computed from both, blends them sample by sample.
#' [fit()][fit.tfgatenet_cohort] calls [annotate_metabolites()] if the cohort is not yet annotated.
#'
#' @section The paper preset:
#' The paper gives the two branches, the masks and the gate. It does not give the equations or the settings, so these
#' are this package's choices, after BINN (Hartman et al. 2023):
#'
#' | Step | Definition |
#' |---|---|
#' | Layer | Masked linear with Xavier's initial weights, batch normalisation, tanh, dropout 0.1 |
#' | Fusion | `p`, `s`: the tops projected to 32 units. `alpha = sigmoid(W [p; s] + b)`; `alpha p + (1 - alpha) s` |
#' | Training | One head; otherwise as [tf_gatenet()], with no gate penalty |
#'
#' @section Preprocessing:
#' It is learned from the training samples alone, and stored in the fit.
#' * Values are logged unless they look logged or scaled already: they have negative values, fill the range 0 to 1, or
#'   are at most 64 and would not become more symmetric.
#' * A value below detection (`<LOD`, `ND`, or 0 under the logarithm) becomes half of the metabolite's lowest training
#'   value. With no logarithm it is half an SD under that value.
#' * Each metabolite is standardised, and a missing value enters as its mean. Those that do not vary are left out.
#'   Extreme values are bounded, as [predict()][predict.tfgatenet_fit] describes.
#' * A sample with nothing but zeros was not measured, and takes no part.
#'
#' A new sample is on another scale if its median distance from the training means passes 3 SDs and is half as far
#' again as that of any training sample. [predict()][predict.tfgatenet_fit] refuses it.
#'
#' @section The default preset:
#' * Metabolites in neither branch feed a unit of their own, "Unannotated". The paper preset names them and leaves them
#'   out.
#' * A penalised linear path from every metabolite adds to the head's logit, and the branches' inputs have dropout 0.3.
#' * It trains as the default [tf_gatenet()] does, with a rate of 0.003 and a patience of 15 epochs.
#'
#' @param preset `"default"` or `"paper"`; see the sections.
#' @param branches Both, or one alone.
#' @param fusion `"complementary"`, as above; `"concatenate"`; `"scalar"`, with one `alpha` a sample; or `"attention"`,
#'   with four heads over `p` and `s`. The projections' width is set so that the numbers of parameters match.
#' @param masked `FALSE` keeps the layers' widths and connects them fully, as the paper's FullConnectedBINN does.
#' @param dual_annotated `TRUE` uses only the metabolites that are in both hierarchies.
#' @param log Whether to take logarithms. `NULL` decides from the training values.
#' @param pathways,classes A [hierarchy_prior()] for each branch. By default a simulated cohort's own, or else
#'   [reactome_prior()] and [chemical_prior()].
#' @return A model for [fit()][fit.tfgatenet_cohort].
#' @examples
#' fit(example_cohort("metabolomic"), dual_binn(fusion = "scalar"), seeds = 1)
#' @export
dual_binn <- function(preset = c("default", "paper"), branches = c("pathway", "structure"),
                      fusion = c("complementary", "concatenate", "scalar", "attention"), masked = TRUE,
                      dual_annotated = FALSE, log = NULL, pathways = NULL, classes = NULL) {
  paper <- rlang::arg_match(preset) == "paper"
  branches <- intersect(names(branch_levels), rlang::arg_match(branches, multiple = TRUE))
  if (length(branches) == 0) {
    cli::cli_abort("{.arg branches} must name at least one branch.")
  }
  fusion <- rlang::arg_match(fusion)
  check_flag(masked)
  check_flag(dual_annotated)
  check_flag(log %||% TRUE, "log")
  check_hierarchy(pathways)
  check_hierarchy(classes)
  traits <- c(
    if (paper) "paper preset" else "default preset", if (length(branches) == 1) paste(branches, "only"),
    if (fusion != "complementary") paste(fusion, "fusion"), if (!masked) "unmasked",
    if (dual_annotated) "dual-annotated only"
  )
  new_model(
    "dual_binn", sprintf("Dual-BINN (%s)", toString(traits)), "metabolomic",
    if (paper) training_settings() else default_settings(learning_rate = 3e-3, patience = 15),
    branches = branches, fusion = fusion, masked = masked, dual_annotated = dual_annotated, log = log,
    pathways = pathways, classes = classes, keep_unannotated = !paper, paper = paper
  )
}

#' @export
lay_out.tfgatenet_dual_binn <- function(model, cohort, train, call) { # nolint
  placed <- place_metabolites(model, cohort, train, model$branches, call)
  recipe <- placed$recipe
  layers <- placed$layers
  for (branch in setdiff(model$branches, names(layers))) {
    cli::cli_inform(c("!" = "No metabolite has a place in the {branch} branch, so the network has only the other."))
  }
  unplaced <- which(!Reduce(`|`, lapply(layers, is_placed, length(recipe$features))))
  if (model$masked && length(unplaced) > 0) {
    layers[[length(layers)]] <- with_unannotated_chain(layers[[length(layers)]], unplaced)
  }

  bottom <- feature_block(recipe)
  branches <- Map(branch_blocks, names(layers), layers, list(bottom), model$masked)
  fused <- fusion_blocks(lapply(branches, function(blocks) blocks[[length(blocks)]]), model$fusion)
  fused[[length(fused)]]$head_weight <- 1
  placed$graph <- new_graph(c(list(bottom), unlist(branches, recursive = FALSE), fused))
  if (!model$paper) {
    placed$graph <- default_metabolomic_graph(placed$graph, recipe, length(train))
  }
  placed
}
