# How test_features() and test_pathways() take measurements; see tested_blocks().
measurement_scoring <- function() {
  list(
    joint = FALSE, averaged = TRUE, counted = FALSE, block = measurement_block, adjusted = adjusted_measurements,
    sharpened = without_shared_noise, accounts_for = accounts_for_echoes,
    shares = c(sum = 0.45, squares = 0.45, single = 0.1),
    weights = function(variance, null) list(weight = 1 * (variance > 0), rare_below = 0)
  )
}

# Ranks make the scale and outliers immaterial, and put what is below detection lowest.
measurement_block <- function(data, names, rows, shared) {
  assay <- data$assays[[names]]
  x <- assay$values[match(rows, assay$rows), , drop = FALSE]
  measured <- which(colSums(!is.na(x)) > 0)
  scores <- vapply(measured, function(column) {
    ranks <- rank(x[, column], na.last = "keep")
    normal <- stats::qnorm((ranks - 0.5) / sum(!is.na(ranks)))
    normal / max(stats::sd(normal, na.rm = TRUE), 1e-9, na.rm = TRUE)
  }, numeric(length(rows)))
  list(x = scores, feature = data$features$feature[assay$columns[measured]], assay = rep(names, length(measured)))
}

# What the null model leaves of each feature, with 0 where it is missing.
adjusted_measurements <- function(x, rows) {
  null <- rows$null
  gappy <- which(colSums(is.na(x)) > 0)
  known <- !is.na(x[, gappy, drop = FALSE])
  left <- replace(x[, gappy, drop = FALSE], !known, 0)
  x <- residual_columns(replace(x, is.na(x), 0), null$design, null$stratum)
  if (length(gappy) > 0) {
    x[, gappy] <- gappy_residuals(left, known, null)
  }
  # The mean of several samples varies less, which would mislead where one outcome has more samples a patient.
  squares <- rowMeans(x^2)
  x * sqrt(stats::ave(squares, rows$part) / pmax(stats::ave(squares, rows$part, rows$samples), 1e-12))
}

# Regresses each column on its `known` rows alone, by sweeping out the strata and each covariate in turn.
gappy_residuals <- function(x, known, null) {
  counts <- pmax(rowsum(1 * known, null$stratum), 1)
  centred <- function(x) known * (x - (rowsum(x, null$stratum) / counts)[null$stratum, , drop = FALSE])
  x <- centred(x)
  axes <- list()
  for (k in seq_len(ncol(null$design))) {
    axis <- Reduce(swept, axes, centred(known * null$design[, k]))
    axes[[k]] <- axis * rep(1 / sqrt(colSums(axis^2) + 1e-9 * sum(null$design[, k]^2)), each = nrow(x))
  }
  x <- Reduce(swept, axes, x)
  # The outcome may vary more among the measured rows than the null model expects, as when they hold all rare cases.
  own <- Reduce(swept, axes, centred(known * null$residual))
  freedom <- function(rows) pmax(rows - 1 - length(axes), 0.1) / pmax(rows, 1)
  expected <- colSums(known * null$weight) * freedom(colSums(known)) / freedom(nrow(x))
  excess <- pmax(1, colSums(own^2 * null$inflation) / pmax(expected, 1e-100))
  x - own * rep((1 - 1 / sqrt(excess)) * colSums(own * x) / pmax(colSums(own^2), 1e-100), each = nrow(x))
}

swept <- function(x, axis) {
  x - axis * rep(colSums(axis * x), each = nrow(x))
}

# Whether the features that are correlated with this one relate to the outcome through it alone. If they share more than
# it accounts for, it merely stands for a wider programme; if they share nothing, adjusting for it would bias them.
accounts_for_echoes <- function(x, column, refit) {
  null <- refit(NULL)
  own <- residual_columns(x[, column, drop = FALSE], null$design, null$stratum)
  echo <- x %*% replace(crossprod(x, own), column, 0) * sign(sum(own * null$residual))
  alone <- score_columns(echo, null, Inf, 0)$z
  alone > 2 && abs(score_columns(echo, refit(column), Inf, 0)$z) < min(3, alone)
}

most_components <- 20

# Takes out the principal components that are unrelated to the outcome, such as purity or dilution. They are most of the
# noise in a set's scores.
without_shared_noise <- function(x, null) {
  x <- residual_columns(x, null$design, null$stratum)
  wanted <- min(most_components, null$free %/% 10, ncol(x) %/% 10)
  if (wanted < 1 || all(null$residual == 0)) {
    return(x)
  }
  x <- x * rep(1 / sqrt(colMeans(x^2) + 1e-9), each = nrow(x))
  loadings <- leading_loadings(x, wanted)
  components <- x %*% loadings
  beyond_chance <- colMeans(components^2) > (1 + sqrt(ncol(x) / null$free))^2
  unrelated <- abs(score_columns(components, null, Inf, 0)$z) < stats::qnorm(1 - 0.005 / wanted)
  loadings <- loadings[, beyond_chance & unrelated, drop = FALSE]
  left <- x - tcrossprod(components[, beyond_chance & unrelated, drop = FALSE], loadings)

  # A feature's own effect must not pass into its neighbours, so the components' part in the scores is Huber's fit.
  outcome <- null$residual / sqrt(sum(null$residual^2))
  scores <- crossprod(x, outcome)
  limit <- 2 * sqrt(colMeans(left^2))
  own <- 0 * scores
  for (iteration in 1:10) {
    rest <- scores - loadings %*% crossprod(loadings, scores - own)
    own <- sign(rest) * pmax(abs(rest) - limit, 0)
  }
  left + tcrossprod(outcome, loadings %*% crossprod(loadings, own))
}

# By subspace iteration, whose time is linear in the samples.
leading_loadings <- function(x, wanted) {
  loadings <- with_own_seed(1, matrix(stats::rnorm(ncol(x) * (wanted + 5)), ncol(x)))
  for (iteration in 1:2) {
    loadings <- crossprod(x, qr.Q(qr(x %*% loadings)))
  }
  svd(loadings, wanted, 0)$u
}
