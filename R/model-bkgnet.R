#' BKGNet, reconstructed
#'
#' A baseline of the TF-GateNet paper. **This is a reconstruction** from BKGNet's abstract and from related public code,
#' not from its paper, so do not report its scores as those of the authors' model.
#'
#' It is [pnet()] with three layers, and with a learnable strength on every edge: `M * A * W`, where `A` starts at 1 and
#' has no decay. The fit stores the product `A * W`. The four heads weigh 2, 7, 20 and 54.
#'
#' For `"protein"`, the network is that among the cohort's genes. Its hubs, the top 3% by degree, are depth 1, and a
#' protein's depth grows with its distance from them. A protein at depth 3, or with no partner at the next depth, takes
#' its partners as inputs. The layers then follow [hierarchy_prior()].
#'
#' @param graph `"pathway"` for Reactome, or `"protein"` for STRING.
#' @inheritParams pnet
#' @param proteins A [protein_prior()]. By default STRING.
#' @return A model for [fit()][fit.tfgatenet_cohort].
#' @examples
#' fit(example_cohort(), bkgnet(), seeds = 1)
#' @export
bkgnet <- function(graph = c("pathway", "protein"), pathways = NULL, proteins = NULL) {
  graph <- rlang::arg_match(graph)
  if (!is.null(proteins)) {
    check_class(proteins, "tfgatenet_proteins", "a {.fn protein_prior}")
  }
  if (!is.null(if (graph == "pathway") proteins else pathways)) {
    cli::cli_abort("With {.code graph = \"{graph}\"}, the prior to give is {.arg {paste0(graph, 's')}}.")
  }
  model <- pnet(pathways)
  model$name <- if (graph == "pathway") "BKGNet-Pathway" else "BKGNet-Protein"
  model[c("type", "graph", "proteins")] <- list("bkgnet", graph, proteins)
  structure(model, class = c("tfgatenet_bkgnet", "tfgatenet_model"))
}

#' @export
lay_out.tfgatenet_bkgnet <- function(model, cohort, train, call) { # nolint
  if (model$graph == "protein") {
    genes <- colnames(cohort)[cohort$curated | training_genes(cohort, train)$altered]
    model$pathways <- protein_hierarchy(model$proteins %||% protein_prior(), genes, levels = 3, call)
  }
  backbone <- gene_backbone(model, cohort, train, levels = 3, call)
  graph <- backbone_graph(backbone, tf_gatenet_heads[2:5], head_decay = c(5e-3, 1e-2))
  graph$blocks[-1] <- lapply(graph$blocks[-1], c, factored = TRUE)
  list(recipe = backbone$recipe, priors = backbone$prior, graph = graph)
}
