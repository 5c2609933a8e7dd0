# A number for each sample and gene, such as its expression, as a plain matrix with NA for what was not measured, and
# -Inf for what is below detection.
measurement_type <- function(name = "measurements") {
  list(
    space = "genomic", least = -Inf, dense = TRUE, stack = stack_measurements, expand = expand_measurements,
    stored = function(assay) assay$values, narrow = function(assay, rows, features) assay,
    scoring = measurement_scoring(),
    from_matrix = function(x, exome) measurement_assay(as.matrix(x), name),
    signal = function(assay, features) as.double(rowSums(!is.na(assay$values)) > 0),
    cells = function(assay) {
      cells <- nonzero_cells(assay$values, seq_along(assay$rows), seq_along(assay$columns))
      new_cells(cells$i, cells$j, cells$x, rep(1, length(assay$rows)), NULL)
    }
  )
}

# The same for metabolites, where a run that detects nothing has failed.
abundance_type <- function() {
  utils::modifyList(measurement_type("abundances"), list(
    space = "metabolomic",
    signal = function(assay, features) rowSums(assay$values != 0 & assay$values != -Inf, na.rm = TRUE)
  ))
}

measurement_assay <- function(x, type) {
  if (!is.null(dimnames(x)) || !is.double(x)) {
    x <- matrix(as.double(x), nrow(x), ncol(x))
  }
  new_assay(type, x)
}

abundance_assays <- function(x) {
  list(abundance = measurement_assay(x, "abundances"))
}

expand_measurements <- function(assay, samples, features, sparse) {
  x <- assay$values
  if (!identical(assay$rows, seq_len(samples)) || !identical(assay$columns, seq_along(features))) {
    x <- x[match(seq_len(samples), assay$rows), match(seq_along(features), assay$columns), drop = FALSE]
  }
  if (sparse) methods::as(methods::as(x, "generalMatrix"), "CsparseMatrix") else x
}

stack_measurements <- function(assays, features) {
  columns <- sort(unique(unlist(lapply(assays, `[[`, "columns"))))
  parts <- lapply(assays, function(assay) assay$values[, match(columns, assay$columns), drop = FALSE])
  new_assay(assays[[1]]$type, do.call(rbind, parts), columns = columns)
}
