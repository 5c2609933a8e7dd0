#' TF-GateNet
#'
#' A network for mutations, copy number and [measurements] of genes. Each gene mixes its channels, and takes a cue from
#' those of the transcription factors (TFs) that regulate it.
#' Five layers of pathways and a root follow. Each of their units has a
#' gate that scales it, sample by sample. Every layer has a head, and the prediction is the mean of the heads'
#' probabilities.
#'
#' @section The paper preset:
#' | Step | Definition |
#' |---|---|
#' | Gene | `h = tanh(w . x + b)`, with a weight for each channel. What was not measured enters as 0 |
#' | TF entry | `h + w_TF * M_TF tanh(u . x_TF + c)` |
#' | Pathway | `y = (M * W)'h + b`; gate `g = sigmoid((s * a + c) / 0.15)`, `a` the mean input; `tanh(g * y)` |
#' | Dropout | 0.5 on genes, 0.1 above. Heads read before it |
#' | Loss | Cross-entropy of each head, with the classes balanced, plus `0.2 mean(g) + 0.2 mean(entropy(g))` a layer |
#' | Training | Adam, rate 0.001, L2 decay 0.001, batches of 32, at most 250 epochs |
#' | Schedule | By validation AUPRC: halve the rate after 10 epochs with no gain, stop after 40, keep the best epoch |
#'
#' Because the loss balances the classes, probabilities of the rarer class run higher than its share of the cohort.
#'
#' @section What the paper leaves open:
#' These are this package's choices, not the authors':
#' * The cue's `u` and `c` are shared by all TFs, and `w_TF` starts at 0.1.
#' * A gate reads the mean of its inputs, and its penalty has the weight 1.
#' * The seven heads weigh 1, 2, 7, 20, 54, 148 and 400 from the genes up. The paper lists the last six.
#' * A layer of `E` weights starts uniform within `sqrt(3 / sqrt(E))`, as in P-NET.
#' * The genes are those in the pathways or altered in a training sample; the prostate cohort keeps all of its 9229.
#' * The Reactome release is 2023-03, whose layer sizes come closest to the paper's.
#'
#' @section The default preset:
#' It keeps every named unit, and changes how they are read and trained:
#' * The heads add up to one logit, together with a sparse linear path from every input and a bent line for the log
#'   burden of each channel. Mutation counts are capped at 1.
#' * The loss is not balanced, so probabilities are calibrated to the training cohort's mix of classes.
#' * Each seed holds out its own fifth of the training and validation samples. It keeps a moving average of its
#'   weights, from the epoch with the lowest loss on that fifth, and scales its logit to fit that fifth. Five
#'   consecutive seeds cover every sample.
#' * Weights start with a common sign, the rate is 0.005, and the patience 8 epochs. With `m` measured inputs, the
#'   linear path and the genes' head learn `sqrt(1 + m / 200)` times more slowly.
#' * It takes the newest Reactome release, and matches gene symbols through unambiguous HGNC aliases. A gene that a
#'   cohort has under several symbols, such as `MLL3` and `KMT2C`, is one input.
#'
#' @param preset `"default"` or `"paper"`; see the sections.
#' @param burden Whether the number of altered genes in each channel is an input. By default it is, except in the paper
#'   preset, where it would add to every head's logit. Burden partly reflects the sequencing centre:
#'   [node_importance()] and [shap_values()] show its share.
#' @param tf,gate `FALSE` removes the TF entry or the gates, as in the paper's ablations.
#' @param pathways A [hierarchy_prior()] or [reactome_prior()]. By default a simulated cohort's own, or else Reactome.
#' @param regulators A [tf_prior()]. By default a simulated cohort's own, or else the public one.
#' @return A model for [fit()][fit.tfgatenet_cohort].
#' @examples
#' fit(example_cohort(), tf_gatenet(gate = FALSE), seeds = 1)
#' @export
tf_gatenet <- function(preset = c("default", "paper"), tf = TRUE, gate = TRUE, burden = NULL, pathways = NULL,
                       regulators = NULL) {
  paper <- rlang::arg_match(preset) == "paper"
  burden <- burden %||% !paper
  check_flag(burden)
  check_flag(tf)
  check_flag(gate)
  check_hierarchy(pathways)
  if (!is.null(regulators)) {
    check_class(regulators, "tfgatenet_regulators", "a {.fn tf_prior}")
  }
  traits <- c(
    if (paper) "paper preset" else "default preset", if (!tf) "no TF entry", if (!gate) "no gates",
    if (burden == paper) ifelse(burden, "with burden", "no burden")
  )
  new_model(
    "tf_gatenet", sprintf("TF-GateNet (%s)", toString(traits)), "genomic",
    if (paper) training_settings() else default_settings(learning_rate = 5e-3, patience = 8),
    tf = tf, gate = gate, pathways = pathways, regulators = regulators, release = if (paper) "2023-03",
    aliases = !paper, mutation_cap = if (paper) Inf else 1, paper = paper, burden = burden
  )
}

tf_gatenet_heads <- c(1, 2, 7, 20, 54, 148, 400)

#' @export
lay_out.tfgatenet_tf_gatenet <- function(model, cohort, train, call) { # nolint
  backbone <- gene_backbone(model, cohort, train, levels = 5, call)
  regulators <- if (model$tf) gene_regulators(model, cohort)
  regulation <- if (model$tf) regulation_edges(regulators, backbone)
  recipe <- backbone$recipe
  graph <- backbone_graph(backbone, tf_gatenet_heads, regulation, gated = model$gate)
  recipe$terms <- if (model$burden) burden_terms(recipe, cohort[train, ])
  list(
    recipe = recipe, priors = c(backbone$prior, regulators$name),
    graph = if (model$paper) graph else default_genomic_graph(graph, recipe, length(train))
  )
}

regulation_edges <- function(regulators, backbone) {
  aliases <- if (regulators$hgnc) backbone$aliases else no_aliases()
  ends <- lapply(regulators$edges, match_genes, backbone$symbols, aliases)
  within <- !is.na(ends$tf) & !is.na(ends$target)
  if (!any(within)) {
    cli::cli_inform(c("!" = "No TF and target of the prior are both among the genes, so the TF entry is empty."))
  }
  distinct_rows(list(from = ends$tf[within], to = ends$target[within]))
}
