# See space_named().
metabolite_space <- function() {
  list(
    name = "metabolomic", noun = "metabolites", encode = encode_abundance,
    input_name = function(feature, channel) feature,
    shown = function(recipe, data, encoded) {
      x <- aligned_abundance(data, recipe$features)
      replace(x, x == -Inf, NA)
    },
    signals = function(table, summaries) {
      found <- summaries$abundance
      list(
        missingness = list("NA or zero" = length(table$features) - found$count),
        # Rounding error is all that varies once samples are scaled to a constant sum.
        burden = list("total abundance" = signif(found$total, 6)), spread = list(spread = found$distance / found$count)
      )
    },
    sentences = function(recipe) {
      paste0(
        "Abundances were ",
        if (recipe$log) "logged, with those below detection at half of the lowest training value, and ",
        "standardised without regard to the test samples; a missing value entered as the mean."
      )
    }
  )
}

# How abundances become a model's inputs, learned from the rows `train`. ?dual_binn gives the rules.
# `choose(features)` gives the positions of those that the model takes.
abundance_recipe <- function(data, train, log, call, choose = seq_along) {
  features <- sort(data$features$feature, method = "radix")
  x <- aligned_abundance(data, features, train)
  log <- log %||% looks_raw(replace(x, is.infinite(x), NA))
  floor <- by_column(x, detection_floor, log)
  values <- on_working_scale(x, floor, log)
  scale <- learn_scale(values)
  varies <- which(scale$spread > 1e-10 * abs(scale$centre))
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
  x <- x[, kept, drop = FALSE]
  recipe <- list(
    space = "metabolomic", features = features[kept], channels = "abundance", log = log, floor = floor[kept],
    scale = scale_columns(scale, kept), detected = colMeans(x != 0 & x != -Inf, na.rm = TRUE)
  )
  # How far a sample may lie from the training samples, and how much of its signal it may have lost.
  distance <- typical_distance(x, z_scores(values[, kept, drop = FALSE], recipe$scale), log)
  usual <- stats::quantile(lost_signal(x, FALSE, recipe), 0.95, na.rm = TRUE, names = FALSE)
  c(recipe, list(farthest = max(3, 1.5 * distance, na.rm = TRUE), most_lost = usual + (1 - usual) / 3))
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

# Under a logarithm, a value of 0 or less is below detection too.
is_undetected <- function(x, log) {
  x <= if (log) 0 else -Inf
}

on_working_scale <- function(x, floor, log) {
  undetected <- which(is_undetected(x, log))
  x[undetected] <- floor[(undetected - 1) %/% nrow(x) + 1]
  if (log) log(x) else x
}

# Samples by `features`, with NA for what the cohort lacks and -Inf below detection.
# A sample of nothing but zeros was not measured.
aligned_abundance <- function(data, features, rows = seq_len(nrow(data$samples))) {
  x <- assay_matrix(data, "abundance")[rows, match(features, data$features$feature), drop = FALSE]
  x[is_blank_sample(data)[rows], ] <- NA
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
lost_signal <- function(x, implausible, recipe) {
  expected <- (!is.na(x)) %*% recipe$detected
  as.vector((!is.na(x) & (x == 0 | x == -Inf | implausible)) %*% recipe$detected / expected)
}

encode_abundance <- function(recipe, data) {
  x <- aligned_abundance(data, recipe$features)
  z <- z_scores(on_working_scale(x, recipe$floor, recipe$log), recipe$scale)
  distance <- typical_distance(x, z, recipe$log)
  # Proportions given to a model of z-scores all sit at the mean, as no real sample does.
  collapsed <- !recipe$log && ncol(x) >= 20
  off_scale <- !is.na(distance) & (distance > recipe$farthest | (collapsed & distance < 0.1))
  held <- within_limits(z, recipe$scale, is_undetected(x, recipe$log))
  cells <- nonzero_cells(held$z, seq_len(nrow(z)), seq_len(ncol(z)))
  list(
    samples = nrow(x), sample = cells$i, feature = cells$j, channel = rep(1L, length(cells$x)), value = cells$x,
    coverage = rowMeans(!is.na(x)), off_scale = off_scale, implausible = which(held$implausible, arr.ind = TRUE),
    failed = (lost_signal(x, held$implausible, recipe) > recipe$most_lost) %in% TRUE,
    scale_note = if (any(off_scale)) typical_values(x[off_scale, ], recipe)
  )
}

typical_values <- function(x, recipe) {
  trained <- stats::median(if (recipe$log) exp(recipe$scale$centre) else recipe$scale$centre)
  sprintf("A typical value was %.3g in training, and is %.3g here.", trained, stats::median(x[is.finite(x)]))
}
