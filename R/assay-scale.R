# Standardisation, with limits, since one wrong value must not decide a prediction.

# Each column's `centre` and `spread` among the training values `x`. In those SDs, the range from `low` to `high` that
# they span, at least 3 each way, and the `most` that a model is shown.
learn_scale <- function(x) {
  scale <- list(centre = unname(colMeans(x, na.rm = TRUE)), spread = by_column(x, stats::sd, na.rm = TRUE))
  end <- function(extreme, start) (by_column(x, extreme, start, na.rm = TRUE) - scale$centre) / scale$spread
  c(scale, list(low = pmin(end(min, Inf), -3), high = pmax(end(max, -Inf), 3), most = rep(5, ncol(x))))
}

scale_columns <- function(scale, columns) {
  lapply(scale, `[`, columns)
}

z_scores <- function(x, scale) {
  (x - rep(scale$centre, each = NROW(x))) / rep(scale$spread, each = NROW(x))
}

# The values `z` as a model takes them, with 0 for a missing one, and which are `implausible`. A value is held at its
# limit, or the most. From one SD past its limit it fades, and at two it counts as missing: holding a value in another
# unit at the limit would still push every sample one way. An `undetected` value is truly low, and never fades.
within_limits <- function(z, scale, undetected = FALSE) {
  z[is.na(z)] <- 0
  implausible <- array(FALSE, dim(z))
  far <- which(abs(z) > 3)
  column <- (far - 1) %/% nrow(z) + 1
  limit <- ifelse(z[far] > 0, scale$high[column], -scale$low[column])
  excess <- ifelse(rep_len(undetected, length(z))[far], 0, abs(z[far]) - limit)
  z[far] <- sign(z[far]) * pmin(abs(z[far]), limit, scale$most[column]) * pmin(pmax(2 - excess, 0), 1)
  implausible[far] <- excess >= 2
  list(z = z, implausible = implausible)
}

# Are these concentrations, proportions or peak areas, and not yet logged or scaled?
looks_raw <- function(x) {
  has_three <- function(values) length(unique(values[!is.na(values)])) > 2
  x <- x[, by_column(x, function(values) has_three(values[1:8]) || has_three(values)) == 1, drop = FALSE]
  if (length(x) == 0) {
    return(FALSE)
  }
  negative <- mean(x < 0, na.rm = TRUE)
  # No logarithm of a measurement is this large. Subtracting a blank can leave a few raw values below 0.
  if (max(x, na.rm = TRUE) > 64) {
    return(negative < 0.1)
  }
  typical <- function(f, of = x) stats::median(by_column(of, function(v) f(v[is.finite(v)])), na.rm = TRUE)
  skewness <- function(v) {
    centred <- v - mean(v)
    mean(centred^2 * centred) / mean(centred^2)^1.5
  }
  range_scaled <- max(x, na.rm = TRUE) <= 1 && typical(max) > 0.75 && typical(min) < 0.1
  if (negative > 0 || range_scaled) {
    return(FALSE)
  }
  # Logged values vary little around their mean, and a second logarithm would not make them more symmetric.
  varies <- typical(function(v) stats::sd(v[v > 0]) / mean(v[v > 0])) > 0.15
  isTRUE(varies && abs(typical(skewness, log(x))) < abs(typical(skewness, replace(x, x == 0, NA))))
}
