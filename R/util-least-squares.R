# Regression with an intercept for each stratum. A `stratum` counts from 1, with no gaps.

centred_within <- function(x, stratum, weight = rep(1, length(stratum))) {
  x - unname(rowsum(weight * x, stratum) / c(rowsum(weight, stratum)))[stratum, , drop = FALSE]
}

# Centred within the strata, without the columns that the strata or earlier columns explain.
independent_columns <- function(x, stratum) {
  centred <- centred_within(x, stratum)
  centred <- centred[, colSums(centred^2) > 1e-12 * colSums(x^2), drop = FALSE]
  decomposed <- qr(centred)
  centred[, sort(decomposed$pivot[seq_len(decomposed$rank)]), drop = FALSE]
}

# What the strata and a `design` from independent_columns() leave of each column of `x`.
residual_columns <- function(x, design, stratum) {
  basis <- qr.Q(qr(design))
  x <- centred_within(x, stratum)
  if (ncol(design) == 0) x else x - basis %*% crossprod(basis, x)
}

# The standard `errors` are for weights that are inverse variances.
within_least_squares <- function(y, design, stratum, weight = rep(1, length(y))) {
  centred <- centred_within(cbind(y, design), stratum, weight)
  x <- centred[, -1, drop = FALSE]
  information <- crossprod(x, weight * x)
  inverse <- if (ncol(x) > 0) chol2inv(chol(information + diag(1e-10 * diag(information), ncol(x)))) else information
  coefficients <- drop(inverse %*% crossprod(x, weight * centred[, 1]))
  list(coefficients = coefficients, errors = sqrt(diag(inverse)), residual = centred[, 1] - drop(x %*% coefficients))
}
