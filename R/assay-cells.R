# Any assay as a list of cells, which is how readers find alterations and how the core takes its inputs:
#   sample, feature, value  the cells that are not 0, in any order, each once. A value of NA is "not measured".
#   panels, panel           what was covered, and each sample's index into them.
# Any other cell is 0 where the sample's panel covers the feature, and NA elsewhere.
new_cells <- function(sample, feature, value, panel, panels) {
  list(
    sample = as.integer(sample), feature = as.integer(feature), value = as.double(value),
    panel = as.integer(panel), panels = panels
  )
}

# The cells of an assay, by the positions of a cohort of so many `samples` with these `features`.
assay_cells <- function(assay, samples, features = NULL) {
  own <- assay_type(assay)$cells(assay)
  panels <- own$panels %||% list(new_panel(features[assay$columns]))
  # A sample that lacks the assay has a panel that covers nothing.
  panel <- replace(rep(length(panels) + 1, samples), assay$rows, own$panel)
  new_cells(
    assay$rows[own$sample], assay$columns[own$feature], own$value, panel,
    c(panels, if (length(assay$rows) < samples) list(new_panel(character())))
  )
}

# The number of `samples`, the names of the `features`, and the `cells` of each of these assays, for some `rows`.
cell_table <- function(data, rows = NULL, assays = names(data$assays)) {
  features <- data$features$feature
  samples <- length(rows %||% data$samples$sample)
  list(samples = samples, features = features, cells = lapply(data$assays[assays], function(assay) {
    chosen <- if (is.null(rows)) assay else subset_assay(assay, rows, seq_along(features), features)
    assay_cells(chosen, samples, features)
  }))
}

# `covers` names the features that an assay measured, in the cohort or not. NULL stands for all genes, as on an exome.
# A panel that is not `defined` is known by its id alone, so that `covers` is only an upper bound.
# `assumed` are the features that it covers only because no definition lists them.
# A MAF's panel is `open`: unless they are defined, it `covers` the genes that happen to be in the file, among others.
new_panel <- function(covers, id = NA_character_, defined = TRUE, assumed = character(), open = FALSE) {
  c(list(covers = covers, id = id, defined = defined, assumed = assumed), if (open) list(open = TRUE))
}

panel_covers <- function(panel, features) {
  if (is.null(panel$covers)) rep(TRUE, length(features)) else features %in% panel$covers
}

# A few assumed genes are other names of listed ones. More than any panel has come from a genome-wide assay beside it.
likely_covers <- function(panel) {
  if (length(panel$assumed) > max_panel_genes) setdiff(panel$covers, panel$assumed) else panel$covers
}

# Features by panels.
panel_coverage <- function(channel, features) {
  covered <- vapply(channel$panels, panel_covers, logical(length(features)), features)
  matrix(covered, length(features), length(channel$panels))
}

# For each of the stored `cells`, whether its sample's panel covers it. `covered` is from panel_coverage().
is_on_panel <- function(channel, covered, cells = seq_along(channel$value)) {
  covered[channel$feature[cells] + nrow(covered) * (channel$panel[channel$sample[cells]] - 1)]
}

# Panels of up to some 1700 genes exist, so mutations in more genes than this come from exomes or genomes.
max_panel_genes <- 2000

# For each feature, in how many samples it is `altered`, and in how many it was `measured`.
feature_counts <- function(cells, features) {
  covered <- panel_coverage(cells, features)
  count <- function(chosen) tabulate(cells$feature[chosen], length(features))
  altered <- count(!is.na(cells$value))
  on_panel <- as.integer(covered %*% tabulate(cells$panel, ncol(covered)))
  list(altered = altered, measured = on_panel - count(is_on_panel(cells, covered)) + altered)
}

dense_cells <- function(cells, features) {
  blank <- ifelse(t(panel_coverage(cells, features)), 0, NA_real_)
  x <- blank[cells$panel, , drop = FALSE]
  x[cells$sample + nrow(x) * (cells$feature - 1)] <- cells$value
  x
}

sparse_cells <- function(cells, features) {
  covered <- panel_coverage(cells, features)
  unmeasured <- lapply(seq_along(cells$panels), function(k) which(!covered[, k]))[cells$panel]
  stray <- which(!is_on_panel(cells, covered))
  stored <- group_by_code(cells$feature[stray], cells$sample[stray], length(unmeasured))
  both <- lengths(stored) > 0
  unmeasured[both] <- Map(setdiff, unmeasured[both], stored[both])
  Matrix::sparseMatrix(
    i = c(rep(seq_along(unmeasured), lengths(unmeasured)), cells$sample), j = c(unlist(unmeasured), cells$feature),
    x = c(rep(NA_real_, sum(lengths(unmeasured))), cells$value), dims = c(length(unmeasured), length(features))
  )
}

# For each sample of a cell_table() and each of these `assays`, whether it has no value there at all.
lacking_assays <- function(table, assays = names(table$cells)) {
  lacking <- vapply(assays, function(name) {
    cells <- table$cells[[name]]
    if (is.null(cells)) {
      return(rep(TRUE, table$samples))
    }
    covers <- vapply(cells$panels, function(panel) length(panel$covers %||% table$features), 0L)
    open <- vapply(cells$panels, function(panel) isTRUE(panel$open), TRUE)
    missing <- tabulate(cells$sample[is.na(cells$value)], table$samples)
    !open[cells$panel] & pmax(tabulate(cells$sample, table$samples), covers[cells$panel]) <= missing
  }, logical(table$samples))
  matrix(lacking, table$samples, dimnames = list(NULL, assays))
}

# Of the numbers of samples that lack each assay.
describe_lacking <- function(counts) {
  counts <- counts[counts > 0]
  if (length(counts) > 0) prose_list(sprintf("%d lack%s %s", counts, ifelse(counts == 1, "s", ""), names(counts)))
}
