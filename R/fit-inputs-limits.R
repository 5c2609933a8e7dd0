# One wrong value must not decide a prediction. Limits are in training SDs from the training mean.

# For each column of the standardised training values `z`, the range that they span, and at least 3 SDs each way.
plausible_limits <- function(z) {
  list(low = by_column(z, min, -3, na.rm = TRUE), high = by_column(z, max, 3, na.rm = TRUE))
}

# The values `z` as a model takes them, with 0 for a missing one, and which are `implausible`. A value is held at its
# limit, and at 5 SDs. From one SD past its limit it fades, and at two it counts as missing: holding a value in another
# unit at the limit would still push every sample one way. An `undetected` value is truly low, and never fades.
within_limits <- function(z, limits, undetected = FALSE) {
  z[is.na(z)] <- 0
  implausible <- array(FALSE, dim(z))
  far <- if (!is.null(limits)) which(abs(z) > 3)
  column <- (far - 1) %/% nrow(z) + 1
  limit <- ifelse(z[far] > 0, limits$high[column], -limits$low[column])
  excess <- ifelse(rep_len(undetected, length(z))[far], 0, abs(z[far]) - limit)
  z[far] <- sign(z[far]) * pmin(abs(z[far]), limit, 5) * pmin(pmax(2 - excess, 0), 1)
  implausible[far] <- excess >= 2
  list(z = z, implausible = implausible)
}
