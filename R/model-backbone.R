# What the genomic networks share: the choice of genes, and the pathway layers above them.
# Returns the `inputs` recipe, the `layers`, and the `aliases` that were used.
gene_backbone <- function(model, cohort, train, levels, call) {
  pathways <- gene_pathways(model, cohort)
  aliases <- gene_aliases(model, pathways, call)
  cohort <- with_one_symbol_a_gene(cohort, pathways$members$feature, aliases)
  # Only the cohort's symbols are translated: Reactome lists viral proteins whose names are aliases of human genes.
  symbols <- symbols_in(colnames(cohort), pathways$members$feature, aliases)
  in_prior <- symbols %in% pathways$members$feature

  seen <- training_evidence(cohort, train)
  kept <- which(cohort$curated | (rowSums(seen$measured) > 0 & (in_prior | seen$altered)))
  left_out <- panel_markers(kept, cohort, train, call)
  kept <- kept[!colnames(cohort)[kept] %in% left_out$gene]
  # Sorting makes the fit independent of the order of the cohort's columns.
  kept <- kept[order(colnames(cohort)[kept], method = "radix")]
  layers <- hierarchy_layers(pathways, symbols[kept], levels)
  if (length(layers) == 0) {
    cli::cli_abort(c(
      "No gene of the cohort is in the pathways of the prior ({pathways$name}).",
      i = "The cohort has {.val {first_few(colnames(cohort), 3)}}.",
      i = "The prior has {.val {first_few(unique(pathways$members$feature), 3)}}."
    ), call = call)
  }
  by_speed <- order_inputs(layers, length(kept))
  layers[[1]]$from <- match(layers[[1]]$from, by_speed)
  kept <- kept[by_speed]

  inputs <- gene_inputs(colnames(cohort)[kept], seen$measured[kept, , drop = FALSE], aliases, model$mutation_cap)
  inputs <- with_training_facts(inputs, cohort, train, left_out)
  list(inputs = inputs, layers = layers, aliases = aliases, prior = pathways$name)
}

# Which genes were `measured` in each channel of some training sample, and which were `altered` in one.
training_evidence <- function(cohort, train) {
  counts <- lapply(cohort$channels, feature_counts, train, colnames(cohort))
  by_channel <- function(field) do.call(cbind, lapply(counts, `[[`, field))
  list(measured = by_channel("measured") > 0, altered = rowSums(by_channel("altered")) > 0)
}

# P-NET's initial range for a layer with this many weights.
pnet_bound <- function(weights) {
  sqrt(3 / sqrt(weights))
}

# The gene layer and the layers above it, each with a head of the next of `head_weights`.
# `regulation` has the TF entry's edges. `head_decay` is for the gene head, then for the others.
backbone_graph <- function(backbone, head_weights, regulation = NULL, gated = FALSE, masked = TRUE,
                           head_decay = c(1e-3, 1e-3)) {
  genes <- backbone$inputs$features
  channels <- length(backbone$inputs$channels)
  blocks <- list(new_block(
    "gene", "genes", genes,
    from = regulation$from %||% integer(), to = regulation$to %||% integer(), dropout = 0.5,
    head_weight = head_weights[1], head_decay = head_decay[1], weight_bound = pnet_bound(channels * length(genes)),
    cue_bound = pnet_bound(channels * max(1, length(unique(regulation$from))))
  ))
  for (k in seq_along(head_weights[-1])) {
    layer <- backbone$layers[[k]]
    blocks[[k + 1]] <- layer_block(
      paste0("pathway_", k), layer, blocks[[k]], masked,
      activation = "tanh", gated = gated, dropout = 0.1, head_weight = head_weights[k + 1], head_decay = head_decay[2],
      weight_bound = pnet_bound(edge_count(layer, blocks[[k]], masked))
    )
  }
  new_graph(blocks, channels)
}
