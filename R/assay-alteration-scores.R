# How test_features() and test_pathways() take alterations; see tested_blocks().
alteration_scoring <- function() {
  list(
    joint = TRUE, averaged = FALSE, counted = TRUE, block = alteration_block,
    adjusted = function(x, rows) x, sharpened = function(x, null) x, accounts_for = function(x, column, refit) TRUE,
    # A hit in any gene of a pathway mostly acts the same way.
    shares = c(sum = 0.8, squares = 0.1, single = 0.1),
    weights = function(variance, null) {
      weight <- function(variance) sqrt(variance / (variance + common_share * sum(null$weight)))
      list(weight = weight(variance), rare_below = weight(least_carriers * mean(null$weight)))
    }
  )
}

# Every carrier counts the same, until a gene is altered in this share of samples and would drown the others.
common_share <- 0.1
least_carriers <- 4
least_on_panel <- 10

# `shared` keeps only the genes that were measured in every sample.
alteration_block <- function(data, names, rows, shared) {
  table <- cell_table(data, rows, names)
  parts <- lapply(table$cells, alteration_columns, table$features, shared)
  pooled <- function(field) unname(lapply(parts, `[[`, field))
  list(
    x = do.call(cbind, pooled("x")), terms = do.call(cbind, pooled("burden")), feature = unlist(pooled("feature")),
    assay = rep(names, lengths(pooled("feature"))), panel = if (!shared) as_codes(do.call(paste, pooled("panel")))
  )
}

# A gene that was not measured is 0 on a `panel` of many samples, which the null model allows for, and else at its rate.
alteration_columns <- function(cells, features, shared) {
  samples <- length(cells$panel)
  covered <- panel_coverage(cells, features)
  on_panel <- is_on_panel(cells, covered)
  flags <- function(chosen) {
    at <- which(chosen & on_panel)
    Matrix::sparseMatrix(cells$sample[at], cells$feature[at], x = 1 + 0 * at, dims = c(samples, length(features)))
  }
  gaps <- flags(is.na(cells$value))
  measured <- drop(covered %*% tabulate(cells$panel, ncol(covered))) - Matrix::colSums(gaps)
  kept <- measured >= if (shared) samples else 1
  x <- flags(cells$value > 0)[, kept, drop = FALSE]
  gaps <- gaps[, kept, drop = FALSE]
  covered <- covered[kept, , drop = FALSE]
  total_measured <- function(values) drop(crossprod(covered, values))[cells$panel] - as.vector(gaps %*% values)

  rate <- Matrix::colSums(x) / measured[kept]
  burden <- Matrix::rowSums(x) * sum(rate) / pmax(total_measured(rate), 1e-9)
  # Different sets of genes all but never have the same sum of roots.
  panel <- as_codes(round(total_measured(sqrt(seq_along(rate))), 4))
  odd <- which(tabulate(panel)[panel] < least_on_panel)
  if (length(odd) > 0) {
    off_panel <- Matrix::sparseMatrix(odd, cells$panel[odd], x = 1, dims = c(samples, ncol(covered))) %*% t(!covered)
    unmeasured <- methods::as(off_panel, "CsparseMatrix") + gaps * (seq_len(samples) %in% odd)
    x <- Matrix::drop0(x + unmeasured %*% Matrix::Diagonal(x = rate))
  }
  # The odds of an outcome tend to follow the logarithm, and a gene's chance of a hit the count itself.
  burden <- cbind(log1p(burden), sqrt(burden), burden)
  list(x = x, feature = features[kept], burden = burden, panel = replace(panel, odd, 0))
}
