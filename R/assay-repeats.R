# Technical replicates among dense measurements: a few samples that are far nearer to each other than to any other.

# The pairs of rows of `x`, samples by features, that repeat each other.
repeated_measurements <- function(x, most_repeats = 12) {
  profiles <- if (min(dim(x)) >= 10) standard_profiles(x)
  count <- NCOL(profiles)
  if (count < 10) {
    return(matrix(0L, 0, 2))
  }
  near <- nearest_columns(profiles, sketched(profiles), min(2 * most_repeats, count - 1))
  # A larger group is a kind of sample, such as one arm of a small experiment.
  others <- repeats_among_neighbours(near$distance, max(1, min(most_repeats, count %/% 10) - 1))
  chosen <- row(near$point) <= rep(others, each = nrow(near$point))
  pairs <- cbind(col(chosen)[chosen], near$point[chosen])
  matrix(attr(profiles, "rows")[pairs], ncol = 2)
}

# Features by samples, each sample centred and of length 1, so that its dilution does not count. The attribute `rows`
# says which samples have a profile.
standard_profiles <- function(x) {
  x <- unname(x)
  if (looks_raw(first_few(x, 200))) {
    x <- log(replace(x, x <= 0, NA))
  }
  scale <- learn_scale(x)
  variance <- scale$spread^2
  # A feature that hardly varies is mostly technical noise, so it is not blown up to the size of the others.
  scale$spread <- ifelse(variance > 0, sqrt((variance + stats::median(variance, na.rm = TRUE)) / 2), NA)
  z <- t(z_scores(x, scale))
  known <- is.finite(z)
  z <- z - rep(colSums(replace(z, !known, 0)) / colSums(known), each = nrow(z))
  # One wild value must neither part two replicates nor pair two strangers.
  z <- pmin(pmax(replace(z, !known, 0), -3), 3)
  size <- sqrt(colSums(z^2))
  rows <- which(colSums(known) >= 10 & size > 1e-6)
  z <- z[rowSums(known) > 0, rows, drop = FALSE]
  structure(z / rep(size[rows], each = nrow(z)), rows = rows)
}

# Sums of features with random signs keep distances roughly, and bound the cost of comparing every pair.
sketched <- function(profiles) {
  width <- if (ncol(profiles) > 5000) 64 else 256
  if (nrow(profiles) <= width) {
    return(profiles)
  }
  signs <- with_own_seed(1, sample(c(-1, 1), nrow(profiles), replace = TRUE))
  rowsum(profiles * signs, seq_len(nrow(profiles)) %% width)
}

# For each sample, how many of its nearest neighbours repeat it, up to `most`. `distance` is neighbours by samples.
# The repeats end at the widest gap. Among strangers spread over d dimensions, a neighbour's distance is under t times
# the next one's with a chance of at most t^d (Levina and Bickel 2004), and the neighbours past the gap tell d.
repeats_among_neighbours <- function(distance, most) {
  logs <- t(log(pmax(distance, 1e-3)))
  gaps <- logs[, 1 + seq_len(most), drop = FALSE] - logs[, seq_len(most), drop = FALSE]
  within <- cbind(seq_len(nrow(logs)), max.col(gaps, "first"))
  beyond <- col(logs) > within[, 2]
  dimension <- (rowSums(beyond) - 1) / pmax(rowSums((logs[, ncol(logs)] - logs) * beyond), 1e-3)
  ratio <- exp(-gaps[within])
  correlation <- 1 - exp(2 * logs[within]) / 2
  sure <- correlation > 0.9 & ratio < 0.5 & ratio^dimension < 0.001 / length(ratio)
  likely <- correlation > 0.5 & ratio < 0.8 & ratio^dimension < 0.01
  # A lone pair of look-alikes may be two people. Many pairs show that the study ran its samples more than once.
  within[, 2] * if (sum(likely) >= max(10, 0.15 * length(likely))) likely else sure
}
