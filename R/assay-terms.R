# A term is a named input beside the features: a channel's alteration burden, or a clinical covariate. It enters as a
# few columns, which follow the features in encode_inputs(). Its `role` is "burden" or "covariate".

# Linear, and bent at each of the `knots`. Beyond the training range it stays level.
numeric_term <- function(name, role, values, knots = 0) {
  values <- values[!is.na(values)]
  if (!isTRUE(stats::sd(values) > 0)) {
    return(NULL)
  }
  term <- c(list(name = name, role = role, range = range(values)), learn_scale(cbind(values))[c("centre", "spread")])
  z <- z_scores(values, term)
  term$knots <- setdiff(stats::quantile(z, seq_len(knots) / (knots + 1), names = FALSE), range(z))
  term$bend_centres <- colMeans(abs(outer(z, term$knots, "-")))
  # On a scale that is logarithmic for large values, so that the long tail of a tumour marker stays plausible.
  compressed <- asinh(values / term$spread)
  term$plausible <- term$spread * sinh(range(compressed) + c(-4, 4) * stats::sd(compressed))
  term
}

# A column for each level, centred so that a missing value is the average patient.
factor_term <- function(name, values) {
  levels <- sort(unique(values[!is.na(values)]), method = "radix")
  if (length(levels) > 1) {
    counts <- tabulate(match(values, levels))
    list(name = name, role = "covariate", levels = levels, shares = counts / sum(counts))
  }
}

term_column_names <- function(term) {
  if (is.null(term$levels)) {
    c(term$name, sprintf("%s, bend %d", term$name, seq_along(term$knots)))
  } else {
    paste0(term$name, ": ", term$levels)
  }
}

# Bends are scaled down, so that one penalty holds them back more than the slope.
bend_scale <- 0.5

term_columns <- function(term, values) {
  centred <- function(x, centres) x - rep(centres, each = nrow(x))
  if (is.null(term$levels)) {
    z <- z_scores(pmin(pmax(values, term$range[1]), term$range[2]), term)
    x <- cbind(z, bend_scale * centred(abs(outer(z, term$knots, "-")), term$bend_centres))
  } else {
    x <- centred(outer(values, term$levels, "=="), term$shares)
  }
  replace(x, is.na(x), 0)
}

burden_names <- function(channels) {
  sprintf("%s burden", channels)
}

burden_terms <- function(recipe, training) {
  training$assays <- training$assays[names(training$assays) %in% alteration_names]
  burden <- if (length(training$assays) > 0) encode_genes(recipe, training)$burden
  Filter(length, lapply(colnames(burden), function(name) numeric_term(name, "burden", burden[, name], knots = 3)))
}

# Adds the terms' columns to `encoded` features, and each term's value as `term_values`.
with_term_columns <- function(encoded, recipe, data, call) {
  if (length(recipe$terms) == 0) {
    return(encoded)
  }
  encoded$term_values <- lapply(recipe$terms, function(term) {
    if (term$role == "burden") encoded$burden[, term$name] else covariate_values(term, data, call)
  })
  x <- do.call(cbind, Map(term_columns, recipe$terms, encoded$term_values))
  at <- which(x != 0)
  cells <- list(
    sample = row(x)[at], feature = length(recipe$features) + col(x)[at], channel = rep(1L, length(at)), value = x[at]
  )
  encoded[names(cells)] <- Map(c, encoded[names(cells)], cells)
  encoded
}

term_names <- function(recipe, role) {
  vapply(Filter(function(term) term$role == role, recipe$terms), `[[`, "", "name")
}
