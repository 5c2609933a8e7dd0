# The distribution of each row's residual under a null model. See new_regression().

# A model can be sure and wrong, as of a hypermutated primary tumour, whose every gene would then seem protective. So
# no observed outcome is taken to have had under a fifth of its usual chance.
bernoulli_law <- function(model, group) {
  usual <- abs(1 - model$events - mean(model$events))
  chance <- pmax(1 - abs(model$residual), usual / 5)
  other <- ifelse(chance == usual / 5, -model$residual * chance / (1 - chance), model$residual + 1 - 2 * model$events)
  list(values = cbind(model$residual, other), chances = cbind(chance, 1 - chance))
}

least_alike <- 50

# The spread of a skewed outcome grows with its mean.
linear_law <- function(model, group) {
  size <- abs(model$residual) / (mean(abs(model$residual)) + 1e-300)
  trend <- stats::glm.fit(cbind(1, model$risk), size + 0.01, family = stats::quasipoisson())$fitted.values
  spread <- if (length(group) >= least_alike) pmax(trend, 1) else 1
  law <- empirical_law(model$residual / spread, risk_bands(model$risk, rep(1, length(group)), group))
  list(values = law$values * spread, chances = law$chances)
}

# A positive residual is an event, and within a band each row has its own chance of one.
martingale_law <- function(model, group) {
  band <- risk_bands(model$risk, model$events, group)
  law <- empirical_law(model$residual, band)
  everyone <- rep(1L, length(group))
  risk <- independent_columns(cbind(model$risk), everyone)
  liability <- stratified_logistic(model$events, risk, everyone)$fitted + 1e-9
  positive <- law$values > 0
  usual <- rowSums(law$chances * positive)
  more <- pmin(liability / stats::ave(liability, band), pmax(1, 0.7 / usual))
  fewer <- (1 - more * usual) / (1 - usual)
  list(values = law$values * ifelse(positive, 1, more / fewer), chances = law$chances * ifelse(positive, more, fewer))
}

# Splits each group by `risk` into up to five bands, as far as its `events` allow.
risk_bands <- function(risk, events, group) {
  bands <- pmin(5, pmax(1, stats::ave(events, group, FUN = sum) %/% least_alike))
  paste(group, ceiling(bands * stats::ave(signif(risk, 8), group, FUN = function(x) rank(x) / length(x))))
}

# Each row's residual as a draw from those of its `group`, in bins that are finest in the tails.
empirical_law <- function(residual, group) {
  edges <- stats::pnorm(c(-3, -2.4, -1.8, -1.2, -0.4, 0.4, 1.2, 1.8, 2.4, 3))
  values <- chances <- matrix(0, length(residual), length(edges) + 1)
  for (rows in split(seq_along(residual), group)) {
    sorted <- sort(residual[rows]) - mean(residual[rows])
    bin <- findInterval((seq_along(rows) - 0.5) / length(rows), edges) + 1
    chance <- tabulate(bin, ncol(values)) / length(rows)
    value <- replace(chance, unique(bin), rowsum(sorted, bin) / length(rows) / chance[unique(bin)])
    value <- value * sqrt(mean(residual[rows]^2) / max(sum(chance * value^2), 1e-300))
    values[rows, ] <- rep(value, each = length(rows))
    chances[rows, ] <- rep(chance, each = length(rows))
  }
  list(values = values, chances = chances)
}
