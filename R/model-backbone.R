# What the genomic networks share: the choice of genes, and the pathway layers above them.
# Returns the `recipe`, the `layers`, the inputs' `symbols` and `labels`, the `aliases` that were used, and the number
# of the `levels` that the prior has `spared`.
gene_backbone <- function(model, cohort, train, levels, call) {
  pathways <- gene_pathways(model, cohort)
  met <- meet_prior(pathways, gene_aliases(model, pathways, call), cohort, train, call)
  pathways <- met$pathways
  members <- pathways$members$feature
  table <- training_genes(cohort, train, members, met$aliases)
  # Only the cohort's symbols are translated: Reactome lists viral proteins whose names are aliases of human genes.
  in_prior <- met$genes(table$features) %in% members
  wanted <- cohort$curated | (rowSums(table$measured) > 0 & (in_prior | table$altered))
  layers <- NULL
  recipe <- gene_recipe(table, wanted, former_symbols(cohort), call, model$mutation_cap, function(genes) {
    layers <<- prior_layers(pathways, met$genes(genes), levels)
    if (length(layers) == 0) {
      cli::cli_abort(c(
        "No gene of the cohort is in the pathways of the prior ({pathways$name}).",
        i = "The cohort has {.val {first_few(colnames(cohort), 3)}}.",
        i = "The prior has {.val {first_few(unique(members), 3)}}."
      ), call = call)
    }
    by_speed <- order_inputs(layers, length(genes))
    layers[[1]]$from <<- match(layers[[1]]$from, by_speed)
    by_speed
  })
  genes <- recipe$features
  symbols <- met$symbols(genes)
  list(
    recipe = recipe, layers = layers, aliases = met$aliases, prior = pathways$name, symbols = symbols,
    labels = ifelse(genes %in% met$by_id, sprintf("%s (%s)", symbols, genes), genes),
    spared = levels + 1 - length(layers)
  )
}

# P-NET's initial range for a layer with this many weights.
pnet_bound <- function(weights) {
  sqrt(3 / sqrt(weights))
}

# The gene layer and the layers above it, each with a head of the next of `head_weights`.
# `regulation` has the TF entry's edges. `head_decay` is for the gene head, then for the others.
backbone_graph <- function(backbone, head_weights, regulation = NULL, gated = FALSE, masked = TRUE,
                           head_decay = c(1e-3, 1e-3)) {
  genes <- backbone$recipe$features
  channels <- length(backbone$recipe$channels)
  blocks <- list(new_block(
    "gene", "genes", genes, labels = backbone$labels,
    from = regulation$from %||% integer(), to = regulation$to %||% integer(), dropout = 0.5,
    head_weight = head_weights[1], head_decay = head_decay[1], weight_bound = pnet_bound(channels * length(genes)),
    cue_bound = pnet_bound(channels * max(1, length(unique(regulation$from))))
  ))
  for (k in seq_len(length(head_weights) - 1 - backbone$spared)) {
    layer <- backbone$layers[[k]]
    blocks[[k + 1]] <- layer_block(
      paste0("pathway_", k), layer, blocks[[k]], masked,
      activation = "tanh", gated = gated, dropout = 0.1, head_weight = head_weights[k + 1], head_decay = head_decay[2],
      weight_bound = pnet_bound(edge_count(layer, blocks[[k]], masked))
    )
  }
  new_graph(blocks, channels)
}
