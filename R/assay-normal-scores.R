# Measurements of genes enter a model as the normal scores of their ranks among the training samples. These are the same
# for TPM, its logarithm and its z-score, and no outlier weighs more than any high value.

# The ranks that are stored, as normal scores. Values between them are interpolated, and those beyond are held.
knot_scores <- seq(-2.5, 2.5, by = 0.5)

# What is learned of one assay from its training values `x`, samples by genes. Its `genes` hold a value or a column for
# each gene: the `values` at the knots and their `scores`; the `centre` and `spread` by which a sample's scale is
# judged, after a logarithm if `raw`; and for counts the `reference` that gives a sample's depth. It also says whether
# a missing value is a low one.
learn_scores <- function(x) {
  x <- x[rowSums(!is.na(x)) > 0, , drop = FALSE]
  found <- x[is.finite(x)]
  raw <- length(found) > 0 && min(found) >= 0 && max(found) > 64
  reference <- if (raw && all(found == round(found))) depth_reference(x)
  x <- at_common_depth(x, reference)
  missing_is_low <- misses_low_values(x)
  ranked <- if (missing_is_low) replace(x, is.na(x), -Inf) else x
  knots <- vapply(seq_len(ncol(x)), function(gene) rank_knots(ranked[, gene]), c(knot_scores, knot_scores))
  judged <- on_judged_scale(x, raw)
  centre <- colMeans(judged, na.rm = TRUE)
  spread <- sqrt(rowSums((t(judged) - centre)^2, na.rm = TRUE) / (colSums(!is.na(judged)) - 1))
  own <- seq_along(knot_scores)
  scale <- list(
    values = knots[own, , drop = FALSE], scores = knots[-own, , drop = FALSE], centre = centre, spread = spread,
    raw = raw, reference = reference, missing_is_low = missing_is_low
  )
  used <- scored_genes(scale)
  distance <- scale_distance(x[, used, drop = FALSE], scale, used)
  c(scale, list(
    farthest = max(3, 1.5 * stats::quantile(distance, 0.95, na.rm = TRUE), na.rm = TRUE),
    # Mass spectrometry misses many proteins in every sample, which is no lack of coverage.
    usual_count = max(0, stats::quantile(rowSums(!is.na(x[, used, drop = FALSE])), 0.1, type = 1), na.rm = TRUE)
  ))
}

# Label-free mass spectrometry misses what is faint, so that the genes with lower values are missing more often.
misses_low_values <- function(x) {
  missing <- colMeans(is.na(x))
  level <- colMeans(on_judged_scale(x, FALSE), na.rm = TRUE)
  known <- is.finite(level)
  varied <- sum(missing[known] > 0) >= 20 && stats::sd(missing[known]) > 0 && stats::sd(level[known]) > 0
  varied && stats::cor(missing[known], level[known], method = "spearman") < -max(0.4, 3 / sqrt(sum(known)))
}

scored_genes <- function(scale) {
  which(scale$values[1, ] < scale$values[nrow(scale$values), ])
}

# A gene's values at the knots, then their scores. Ties share their mean rank, and "below detection" ranks lowest.
rank_knots <- function(values) {
  values <- sort.int(values, method = "quick")
  count <- length(values)
  if (count == 0 || values[count] == -Inf) {
    return(numeric(2 * length(knot_scores)))
  }
  if (values[1] == -Inf) {
    lowest <- min(values[values > -Inf])
    values[values == -Inf] <- lowest - max(values[count] - lowest, 1e-3) / 100
  }
  knots <- values[ceiling(count * stats::pnorm(knot_scores))]
  ranks <- findInterval(knots, values) + findInterval(knots, values, left.open = TRUE)
  c(knots, stats::qnorm(ranks / (2 * count)))
}

# As in DESeq, the geometric mean of each gene that has reads in every sample. A few genes cannot tell a depth.
depth_reference <- function(counts) {
  reference <- exp(colMeans(log(pmax(counts, 0)), na.rm = TRUE))
  if (sum(reference > 0, na.rm = TRUE) >= 50) replace(reference, reference == 0, NA)
}

# Each sample over the median of its ratios to the `reference`, if there is one.
at_common_depth <- function(x, reference) {
  if (is.null(reference)) {
    return(x)
  }
  depth <- row_medians(replace(x, x <= 0, NA) / rep(reference, each = nrow(x)))
  x / replace(depth, is.na(depth), 1)
}

on_judged_scale <- function(x, raw) {
  x[x == -Inf] <- NA
  if (raw) asinh(x) else x
}

# For each sample, the median number of training SDs between its values of these `genes` and the training means.
scale_distance <- function(x, scale, genes) {
  z <- z_scores(on_judged_scale(x, scale$raw), scale_columns(scale[c("centre", "spread")], genes))
  row_medians(abs(replace(z, !is.finite(z), NA)))
}

# The `scores` of `x`, whose columns are these `genes` of the scale, and which samples are `off_scale`.
normal_scores <- function(x, scale, genes) {
  x <- at_common_depth(x, scale$reference[genes])
  distance <- scale_distance(x, scale, genes)
  last <- nrow(scale$values)
  for (column in seq_along(genes)) {
    knots <- scale$values[, genes[column]]
    scores <- scale$scores[, genes[column]]
    held <- pmin.int(pmax.int(x[, column], knots[1]), knots[last])
    at <- findInterval(held, knots)
    slopes <- c((scores[-1] - scores[-last]) / (knots[-1] - knots[-last]), 0)
    x[, column] <- scores[at] + (held - knots[at]) * slopes[at]
  }
  list(scores = x, off_scale = (distance > scale$farthest) %in% TRUE)
}

describe_scores <- function(scale, name) {
  # Fits of version 0.2.0 have a straight line in place of the ranks.
  entered <- if (nrow(scale$values) > 2) "the normal score of its rank among" else "a z-score of"
  paste0(
    "Each value of ", name, if (!is.null(scale$reference)) ", a count adjusted for its sample's depth,", " entered as ",
    entered, " the training samples, and a missing one as ", if (isTRUE(scale$missing_is_low)) "the lowest." else "0."
  )
}
