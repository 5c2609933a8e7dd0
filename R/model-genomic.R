# See models_for().
genomic_models <- function() {
  list(
    default = tf_gatenet, dense = dense_on_genes, columns = gene_columns, with_priors = with_gene_priors,
    prepared = function(cohort, models) cohort,
    hierarchies = function(model, cohort) list(gene_pathways(model, cohort)),
    members = function(prior, cohort) {
      at <- match_genes(prior$members$feature, colnames(cohort), if (prior$hgnc) hgnc_aliases(NULL) else no_aliases())
      list(term = prior$members$term, feature = colnames(cohort)[at])
    },
    papers = function(cohort) {
      # A simulated cohort's genes are in no protein network.
      c(
        list("TF-GateNet" = tf_gatenet(), "P-NET" = pnet(), "BKGNet-Pathway" = bkgnet()),
        if (is.null(cohort$priors$pathways)) list("BKGNet-Protein" = bkgnet("protein"))
      )
    },
    ablations = function() {
      list(
        "TF-GateNet" = tf_gatenet(), "No TF entry" = tf_gatenet(tf = FALSE), "No gates" = tf_gatenet(gate = FALSE),
        "Neither" = tf_gatenet(tf = FALSE, gate = FALSE)
      )
    }
  )
}

with_gene_priors <- function(model, cohort) {
  if (identical(model[["graph"]], "protein")) {
    model$proteins <- model$proteins %||% protein_prior()
  } else if ("release" %in% names(model)) {
    model$pathways <- gene_pathways(model, cohort)
    model$alias_table <- gene_aliases(model, model$pathways)
  }
  if (isTRUE(model[["tf"]])) {
    model$regulators <- gene_regulators(model, cohort)
  }
  model
}

# The public list of panels has today's symbols, and most studies those of their day.
former_symbols <- function(cohort) {
  if (public_panels_resource()$path %in% cohort$provenance$file) hgnc_aliases(NULL)
}

dense_on_genes <- function(model, cohort, train, call) {
  backbone <- gene_backbone(model, cohort, train, levels = 5, call)
  graph <- backbone_graph(backbone, tf_gatenet_heads, masked = FALSE)
  list(recipe = backbone$recipe, graph = graph, settings = training_settings(batch_size = 50))
}

gene_columns <- function(model, cohort, train, call) {
  table <- training_genes(cohort, train)
  recipe <- gene_recipe(table, rowSums(table$measured) > 0, former_symbols(cohort), call)
  used <- matrix(FALSE, length(recipe$features) + 1, length(recipe$channels))
  used[1, ] <- model$burden & recipe$channels %in% alteration_names
  if (model$uses_features) {
    cells <- encode_inputs(recipe, cohort[train, ])
    used[cbind(cells$feature + 1, cells$channel)] <- TRUE
  }
  if (!any(used) && (model$burden || model$uses_features)) {
    cli::cli_abort("No training sample has an alteration.", call = call)
  }
  list(recipe = recipe, columns = list(feature = row(used)[used] - 1L, channel = col(used)[used]))
}

gene_pathways <- function(model, cohort) {
  model$pathways %||% cohort$priors$pathways %||% reactome_prior(model$release)
}

gene_regulators <- function(model, cohort) {
  model$regulators %||% cohort$priors$regulators %||% tf_prior()
}

gene_aliases <- function(model, pathways, call = caller_env()) {
  if (model$aliases && pathways$hgnc) model[["alias_table"]] %||% hgnc_aliases(call) else no_aliases()
}
