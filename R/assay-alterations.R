# Counts or flags of alterations in genes, as a sparse matrix. A cell that is not stored is 0 where the sample's
# `panel`, an index into `panels`, covers the gene, and was not measured elsewhere.
alteration_names <- c("mutation", "amplification", "deletion")

alteration_type <- function() {
  list(
    space = "genomic", least = 0, dense = FALSE, narrow = narrow_panels, stack = stack_alterations,
    stored = function(assay) assay$values@x, scoring = alteration_scoring(),
    from_matrix = function(x, exome) {
      cells <- if (is.matrix(x)) nonzero_cells(x, seq_len(nrow(x)), seq_len(ncol(x))) else sparse_triplets(x)
      panel <- new_panel(if (!exome) colnames(x))
      alteration_assay(new_cells(cells$i, cells$j, cells$x, rep(1, nrow(x)), list(panel)), ncol(x))
    },
    cells = function(assay) {
      x <- assay$values
      new_cells(x@i + 1L, rep.int(seq_len(ncol(x)), diff(x@p)), x@x, assay$panel, assay$panels)
    },
    expand = function(assay, samples, features, sparse) {
      (if (sparse) sparse_cells else dense_cells)(assay_cells(assay, samples), features)
    },
    # A tumour may have no alteration, so all that counts is that something was measured.
    signal = function(assay, features) {
      missing <- tabulate(assay$values@i[is.na(assay$values@x)] + 1L, length(assay$rows))
      found <- tabulate(assay$values@i + 1L, length(assay$rows))
      as.double(pmax(found, colSums(panel_coverage(assay, features))[assay$panel]) > missing)
    }
  )
}

# Of new_cells() among so many `features`.
alteration_assay <- function(cells, features) {
  dims <- c(length(cells$panel), features)
  values <- Matrix::sparseMatrix(cells$sample, cells$feature, x = cells$value, dims = dims, check = FALSE)
  new_assay("alterations", values, panel = cells$panel, panels = cells$panels)
}

sparse_triplets <- function(x) {
  Matrix::mat2triplet(Matrix::drop0(methods::as(x * 1, "generalMatrix")))
}

narrow_panels <- function(assay, rows, features) {
  used <- sort(unique(assay$panel[rows]))
  assay$panel <- match(assay$panel[rows], used)
  assay$panels <- lapply(assay$panels[used], function(panel) {
    # A dropped feature must not pass for one that was sequenced and found unaltered.
    if (!is.null(features)) {
      panel$covers <- features[panel_covers(panel, features)]
      panel$open <- NULL
    }
    panel
  })
  assay
}

stack_alterations <- function(assays, features) {
  parts <- lapply(assays, function(assay) {
    cells <- alteration_type()$cells(assay)
    replace(cells, "feature", list(assay$columns[cells$feature]))
  })
  pooled <- function(field) lapply(parts, `[[`, field)
  shifted <- function(field, by) unlist(Map(`+`, pooled(field), cumsum(lengths(pooled(by))) - lengths(pooled(by))))
  panels <- unlist(pooled("panels"), recursive = FALSE)
  distinct <- unique(panels)
  same <- vapply(panels, function(panel) Position(function(other) identical(other, panel), distinct), 0L)
  alteration_assay(new_cells(
    shifted("sample", "panel"), unlist(pooled("feature")), unlist(pooled("value")), same[shifted("panel", "panels")],
    distinct
  ), features)
}
