# Every interval comes from one Bayesian bootstrap: in each resample a patient gets a random weight, so that no class
# is ever lost. A few patients may all happen to be predicted well, or badly, so each resample also has an imagined
# patient who is right or wrong by the toss of a coin. For a proportion that gives the mid-p interval.

# `sums(f, order)` gives what `f` makes of the weights (samples in that order, by resamples), as columns whose first
# value is for the samples as they are. `imagine(rows)` gives the `weight` of a patient like those of these rows, and
# whether they are `right`.
# The weights depend on the `patients` and `seed` alone. `inflation` multiplies their variance. Two models that agree on
# every real patient may differ on the next, so a `rival` tosses its own coins, but for those that are `shared`.
new_resampler <- function(patients, resamples, seed, inflation = 1, rival = FALSE) {
  patients <- as_codes(patients)
  sums <- function(f, order = TRUE) {
    # Few enough weights at a time to stay in the cache.
    counts <- if (resamples > 0) tabulate(ceiling(seq_len(resamples) / max(16, 2e5 %/% length(patients))))
    seeds <- if (resamples > 0) with_own_seed(seed, sample.int(.Machine$integer.max, length(counts)))
    draw <- function(count, seed) f(patient_weights(patients[order], gamma_quantiles(inflation), count, seed))
    table <- do.call(rbind, c(list(f(matrix(1, length(patients)))), Map(draw, counts, seeds)))
    lapply(stats::setNames(seq_len(ncol(table)), colnames(table)), function(column) unname(table[, column]))
  }
  imagine <- function(rows = TRUE, shared = FALSE) {
    if (resamples == 0) {
      return(list(weight = 0, right = TRUE))
    }
    sizes <- tabulate(patients[rows])
    size <- inflation * sum(sizes^2) / max(1, sum(sizes))
    coins <- matrix(stats::runif(2 * resamples) < 0.5, resamples)
    list(weight = c(0, size * stats::rexp(resamples)), right = c(TRUE, coins[, 1 + (rival && !shared)]))
  }
  list(sums = sums, imagine = imagine)
}

# With folds, each patient is scored by the others' model and helps to make theirs. So a chance likeness of two patients
# counts twice, which at worst doubles the variance of a score.
fold_inflation <- 2

# Looking a weight up is much faster than drawing it.
gamma_quantiles <- local({
  known <- new.env()
  function(variance) {
    rlang::env_cache(known, format(variance), stats::qgamma(stats::ppoints(2048), 1 / variance, scale = variance))
  }
})

# A `mean` over samples that weigh `total`, joined by a `share` of an `imagined` patient.
with_imagined <- function(mean, total, imagined, best = 1, worst = 0, share = 1) {
  weight <- share * imagined$weight
  mean + (ifelse(imagined$right, best, worst) - mean) * weight / (total + weight)
}

# The mean of each sample's `values`, which lie between `best` and `worst`.
resampled_mean <- function(values, resampler, best, worst) {
  sums <- resampler$sums(function(weights) crossprod(weights, cbind(value = values, total = 1)))
  with_imagined(sums$value / sums$total, sums$total, resampler$imagine(), best, worst)
}

summarise_resamples <- function(metrics, conf_level) {
  limits <- unname(apply(metrics, 2, percentile_interval, conf_level))
  tibble::tibble(
    metric = colnames(metrics), estimate = unname(metrics[1, ]), conf_low = limits[1, ], conf_high = limits[2, ]
  )
}

# `values` has the estimate first, then those of the resamples.
percentile_interval <- function(values, conf_level) {
  limits <- stats::quantile(values[-1], c(1 - conf_level, 1 + conf_level) / 2, na.rm = TRUE, names = FALSE)
  range(limits, values[1])
}
