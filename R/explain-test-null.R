# The null model of the tests: a response given the strata, the covariates and any `extra` columns. Beside the result of
# its regression it has what src/sets/scores.h needs, and the `free` degrees of freedom. `rows` is from tested_rows().
null_model <- function(rows, y, extra = NULL) {
  stratum <- rows$stratum
  design <- independent_columns(cbind(rows$design, extra), stratum)
  null <- rows$regression$fit(y, design, stratum)
  null$free <- length(stratum) - max(stratum) - ncol(design)
  # Each stratum and covariate takes a degree of freedom from the residuals, and for pairs that is half of them.
  size <- tabulate(stratum)[stratum]
  null$inflation <- size / pmax(size - 1, 1) * (1 + ncol(design) / max(null$free, 1))
  law <- rows$regression$law(null, paste(rows$part, replace(stratum, size < least_alike, 0)))
  null$values <- law$values * sqrt(null$inflation)
  null$chances <- law$chances
  null$weight <- rowSums(null$values^2 * null$chances)
  null$information <- rows$regression$information(null)
  root <- sqrt(null$weight + 1e-12 * max(null$weight, 1e-100))
  decomposed <- qr(root * centred_within(design, stratum, root^2))
  null$basis <- qr.Q(decomposed)[, seq_len(decomposed$rank), drop = FALSE] / root
  c(null, list(stratum = stratum, design = design))
}
