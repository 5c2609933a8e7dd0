# What a model learns of the genes from its training samples.

# The cell_table() of the rows `train`, with one column a gene (see with_one_symbol_a_gene()). It also says which genes
# were `measured` in each assay of some sample, which were `altered` in one, and which assays are `dense`.
training_genes <- function(data, train, known = character(), aliases = no_aliases()) {
  table <- with_one_symbol_a_gene(cell_table(data, train), known, aliases)
  counts <- lapply(table$cells, feature_counts, table$features)
  by_assay <- function(field) do.call(cbind, lapply(counts, `[[`, field))
  c(table, list(
    measured = by_assay("measured") > 0, altered = rowSums(by_assay("altered")) > 0, dense = dense_assay_names(data),
    aliases = aliases
  ))
}

# The recipe for those of the `wanted` genes of training_genes() that mark no panel. They are sorted, so that a fit does
# not depend on the order of a cohort's columns, and then put in the order `arrange(genes)`.
# `former_symbols` are the aliases through which to read the panels' definitions, if any.
gene_recipe <- function(table, wanted, former_symbols, call, mutation_cap = Inf, arrange = seq_along) {
  left_out <- panel_markers(which(wanted), table, former_symbols, call)
  genes <- sort(setdiff(table$features[wanted], left_out$gene), method = "radix")
  genes <- genes[arrange(genes)]
  columns <- match(genes, table$features)
  panels <- Filter(is_targeted, table$cells[["mutation"]]$panels)
  unlisted <- unlist(lapply(panels, function(panel) if (panel$defined) panel$assumed))
  recipe <- list(
    space = "genomic", features = genes, channels = names(table$cells), mutation_cap = mutation_cap,
    measured = unname(table$measured[columns, , drop = FALSE]), left_out = left_out,
    aliases = table$aliases[table$aliases$approved %in% approved_symbols(genes, table$aliases), ],
    scales = lapply(table$cells[table$dense], function(cells) {
      learn_scores(dense_cells(cells, table$features)[, columns, drop = FALSE])
    }),
    # The mutations' panels, and those of the genes that no definition lists.
    panels = list(
      ids = sort(unique(vapply(panels, `[[`, "", "id")), na.last = TRUE, method = "radix"),
      unlisted = genes[genes %in% unlisted]
    )
  )
  if (length(table$dense) == length(table$cells) && length(unlist(lapply(recipe$scales, scored_genes))) == 0) {
    cli::cli_abort("No gene varies among the training samples.", call = call)
  }
  with_optional_assays(recipe, colSums(lacking_assays(table)), table$dense, table$samples)
}

# A missing measurement enters as the training median, which is neutral, so a sample may go without any assay of a model
# that has one. Missing alterations enter as none, which is not, so a model of those alone must have met the case.
with_optional_assays <- function(recipe, lacking, dense, samples) {
  if (any(lacking > 0)) {
    recipe$lacking <- lacking[lacking > 0]
    cli::cli_inform(c(i = "Of {samples} training samples, {describe_lacking(lacking)}; their other assays are used."))
  }
  recipe$optional <- if (length(dense) > 0) recipe$channels else names(recipe[["lacking"]])
  recipe
}
