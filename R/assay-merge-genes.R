# The cell_table() with the genes that share a `key` as one, under the name of the first of them in the order
# `preferred`. It is measured where any of them is, and takes their largest value.
merge_genes <- function(table, key, preferred) {
  if (!anyDuplicated(key, incomparables = NA)) {
    return(table)
  }
  into <- preferred[match(key, key[preferred], incomparables = NA)]
  into <- data.table::fcoalesce(into, seq_along(key))
  kept <- which(into == seq_along(into))
  merged <- which(into != seq_along(into))
  renaming <- list(alias = table$features[merged], approved = table$features[into[merged]])
  table$cells <- lapply(table$cells, merge_channel, match(into, kept), renaming, table$features)
  table$features <- table$features[kept]
  table
}

# `column` is the new position of each of the `genes`.
merge_channel <- function(channel, column, renaming, genes) {
  feature <- column[channel$feature]
  shared <- which(tabulate(column)[feature] > 1)
  shared <- shared[order(channel$value[shared], decreasing = TRUE)]
  kept <- replace(rep(TRUE, length(feature)), shared, data.table::rowid(channel$sample[shared], feature[shared]) == 1)
  kept[filled_gaps(channel, shared[is.na(channel$value[shared])], column, genes)] <- FALSE
  renamed <- function(genes) unique(approved_symbols(genes, renaming))
  panels <- lapply(channel$panels, function(panel) {
    if (is.null(panel$covers)) {
      return(panel)
    }
    listed <- renamed(setdiff(panel$covers, panel$assumed))
    replace(panel, c("covers", "assumed"), list(renamed(panel$covers), setdiff(renamed(panel$assumed), listed)))
  })
  new_cells(channel$sample[kept], feature[kept], channel$value[kept], channel$panel, panels)
}

# Those of the NA cells `gaps` whose gene was measured in the same sample under another name.
filled_gaps <- function(channel, gaps, column, genes) {
  covered <- panel_coverage(channel, genes)
  sample <- channel$sample[gaps]
  gene <- column[channel$feature[gaps]]
  names_covered <- rowsum(1 * covered, column)[cbind(gene, channel$panel[sample])]
  cell <- data.table::frankv(list(sample, gene), ties.method = "dense")
  gaps[names_covered > tabulate(cell[is_on_panel(channel, covered, gaps)], length(gaps))[cell]]
}

# Files often name one gene by an old symbol in some rows and by the current one in others. The name that is kept is
# one of `known` if possible, and else the approved one.
with_one_symbol_a_gene <- function(table, known, aliases) {
  genes <- table$features
  approved <- approved_symbols(genes, aliases)
  merge_genes(table, approved, order(!genes %in% known, genes != approved, genes, method = "radix"))
}

# The cell_table() with at most one column for each of a model's genes.
with_model_genes <- function(table, recipe) {
  genes <- table$features
  merge_genes(table, align_genes(genes, recipe), order(!genes %in% recipe$features))
}
