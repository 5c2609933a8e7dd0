# A channel is one kind of measurement of every sample and feature of a cohort:
#   sample, feature, value  the cells that are not 0, in any order, each once. A value of NA is "not measured",
#                           and an abundance of -Inf is "below detection".
#   panels, panel           what the assays covered, and each sample's index into them.
# Any other cell is 0 where the sample's panel covers the feature, and NA elsewhere.
new_channel <- function(sample, feature, value, panel, panels) {
  list(
    sample = as.integer(sample), feature = as.integer(feature), value = as.double(value),
    panel = as.integer(panel), panels = panels
  )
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

# For each feature, in how many of the samples `rows` it is `altered`, and in how many it was `measured`.
feature_counts <- function(channel, rows, features) {
  covered <- panel_coverage(channel, features)
  cells <- which((seq_along(channel$panel) %in% rows)[channel$sample])
  count <- function(chosen) tabulate(channel$feature[cells[chosen]], length(features))
  altered <- count(!is.na(channel$value[cells]))
  on_panel <- as.integer(covered %*% tabulate(channel$panel[rows], ncol(covered)))
  list(altered = altered, measured = on_panel - count(is_on_panel(channel, covered, cells)) + altered)
}

# `x` is samples by features, dense or of the Matrix package; its rows and columns land at `rows` and `columns`.
matrix_channel <- function(x, rows = seq_len(nrow(x)), columns = seq_len(ncol(x)), panel = new_panel(colnames(x))) {
  if (inherits(x, "sparseMatrix")) {
    cells <- Matrix::mat2triplet(Matrix::drop0(methods::as(x * 1, "generalMatrix")))
    cells <- list(i = rows[cells$i], j = columns[cells$j], x = cells$x)
  } else {
    cells <- nonzero_cells(x, rows, columns)
  }
  new_channel(cells$i, cells$j, cells$x, rep(1L, nrow(x)), list(panel))
}

# `rows` and `columns` are distinct indices into the cohort's samples and its `features`.
subset_channel <- function(channel, rows, columns, features) {
  cells <- renumber_cells(channel, positions_in(rows, length(channel$panel)), positions_in(columns, length(features)))
  used <- sort(unique(channel$panel[rows]))
  panels <- channel$panels[used]
  if (length(columns) < length(features)) {
    # A dropped feature must not pass for one that was sequenced and found unaltered.
    panels <- lapply(panels, function(panel) {
      panel$covers <- features[columns][panel_covers(panel, features[columns])]
      panel$open <- NULL
      panel
    })
  }
  new_channel(cells$i, cells$j, cells$x, match(channel$panel[rows], used), panels)
}

dense_channel <- function(channel, features) {
  blank <- ifelse(t(panel_coverage(channel, features)), 0, NA_real_)
  x <- blank[channel$panel, , drop = FALSE]
  x[channel$sample + nrow(x) * (channel$feature - 1)] <- channel$value
  x
}

sparse_channel <- function(channel, features) {
  covered <- panel_coverage(channel, features)
  unmeasured <- lapply(seq_along(channel$panels), function(k) which(!covered[, k]))[channel$panel]
  stray <- which(!is_on_panel(channel, covered))
  stored <- group_by_code(channel$feature[stray], channel$sample[stray], length(unmeasured))
  both <- lengths(stored) > 0
  unmeasured[both] <- Map(setdiff, unmeasured[both], stored[both])
  Matrix::sparseMatrix(
    i = c(rep(seq_along(unmeasured), lengths(unmeasured)), channel$sample),
    j = c(unlist(unmeasured), channel$feature),
    x = c(rep(NA_real_, sum(lengths(unmeasured))), channel$value),
    dims = c(length(unmeasured), length(features))
  )
}
