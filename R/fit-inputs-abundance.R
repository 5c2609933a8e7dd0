# How a metabolomic cohort becomes a network's inputs, learned from the rows `train`. ?dual_binn gives the rules.
# `choose(features)` gives the positions of those that the model takes.
abundance_inputs <- function(cohort, train, log, call, choose = seq_along) {
  features <- sort(colnames(cohort), method = "radix")
  x <- aligned_abundance(cohort[train, ], features)
  log <- log %||% looks_raw(replace(x, is.infinite(x), NA))
  floor <- by_column(x, detection_floor, log)
  values <- on_working_scale(x, floor, log)
  centre <- colMeans(values, na.rm = TRUE)
  spread <- by_column(values, stats::sd, na.rm = TRUE)
  varies <- which(spread > 1e-10 * abs(centre))
  if (length(varies) == 0) {
    cli::cli_abort("No metabolite varies among the training samples.", call = call)
  }
  flat <- features[-varies]
  if (length(flat) > 0) {
    cli::cli_inform(c(
      i = "Left out {length(flat)} metabolite{?s} with no variation in training: {.val {first_few(flat)}}."
    ))
  }
  kept <- varies[choose(features[varies])]
  inputs <- list(
    kind = "metabolomic", features = features[kept], channels = "abundance", log = log,
    floor = floor[kept], centre = centre[kept], spread = spread[kept]
  )
  x <- x[, kept, drop = FALSE]
  z <- standardise(x, inputs)
  inputs$limits <- plausible_limits(z)
  # How far a sample may lie from the training samples, and how much of its signal it may have lost.
  inputs$farthest <- max(3, 1.5 * typical_distance(x, z, log), na.rm = TRUE)
  inputs$detected <- colMeans(x != 0 & x != -Inf, na.rm = TRUE)
  usual <- stats::quantile(lost_signal(x, FALSE, inputs), 0.95, na.rm = TRUE, names = FALSE)
  inputs$most_lost <- usual + (1 - usual) / 3
  inputs
}

# Where a value below detection stands: at half of the lowest one, or on a scale that may be negative, just under it.
detection_floor <- function(values, log) {
  values <- values[which(values > if (log) 0 else -Inf)]
  if (log) {
    return(min(values, Inf) / 2)
  }
  spread <- stats::sd(values)
  min(values, Inf) - if (isTRUE(spread > 0)) spread / 2 else 1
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

# Under a logarithm, a value of 0 or less is below detection too.
is_undetected <- function(x, log) {
  x <= if (log) 0 else -Inf
}

on_working_scale <- function(x, floor, log) {
  undetected <- which(is_undetected(x, log))
  x[undetected] <- floor[(undetected - 1) %/% nrow(x) + 1]
  if (log) log(x) else x
}

standardise <- function(x, inputs) {
  (on_working_scale(x, inputs$floor, inputs$log) - rep(inputs$centre, each = nrow(x))) /
    rep(inputs$spread, each = nrow(x))
}

# Samples by `features`, with NA for what the cohort lacks and -Inf below detection.
# A sample of nothing but zeros was not measured.
aligned_abundance <- function(cohort, features) {
  x <- dense_channel(cohort$channels$abundance, colnames(cohort))[, match(features, colnames(cohort)), drop = FALSE]
  x[is_blank_sample(cohort), ] <- NA
  x
}

# For each sample, the median number of training SDs between its values and the training means.
typical_distance <- function(x, z, log) {
  distance <- abs(z)
  undetected <- which(is_undetected(x, log))
  distance[undetected] <- ifelse(x[undetected] %in% c(0, -Inf), NA, Inf)
  row_medians(distance)
}

# For each sample, the share of the signal that training would expect which is 0, undetected or `implausible`.
lost_signal <- function(x, implausible, inputs) {
  expected <- (!is.na(x)) %*% inputs$detected
  as.vector((!is.na(x) & (x == 0 | x == -Inf | implausible)) %*% inputs$detected / expected)
}

encode_abundance <- function(inputs, cohort) {
  x <- aligned_abundance(cohort, inputs$features)
  z <- standardise(x, inputs)
  distance <- typical_distance(x, z, inputs$log)
  # Proportions given to a model of z-scores all sit at the mean, as no real sample does.
  collapsed <- !inputs$log && ncol(x) >= 20
  off_scale <- !is.na(distance) & (distance > inputs$farthest | (collapsed & distance < 0.1))
  held <- within_limits(z, inputs$limits, is_undetected(x, inputs$log))
  cells <- nonzero_cells(held$z, seq_len(nrow(z)), seq_len(ncol(z)))
  list(
    samples = nrow(x), sample = cells$i, feature = cells$j, channel = rep(1L, length(cells$x)), value = cells$x,
    coverage = rowMeans(!is.na(x)), off_scale = off_scale, implausible = which(held$implausible, arr.ind = TRUE),
    failed = if (!is.null(inputs$detected)) (lost_signal(x, held$implausible, inputs) > inputs$most_lost) %in% TRUE
  )
}
