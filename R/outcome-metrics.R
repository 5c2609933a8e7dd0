lower_is_better <- c("brier", "log_loss", "rmse", "mae")

# For each kind but two classes, a function of the predictions, the labels and `weights` (samples by resamples) that
# gives resamples by metrics.
weighted_metrics <- list(
  multiclass = function(prediction, label, weights) {
    shares <- class_probabilities(prediction)
    against_rest <- lapply(sort(unique(label)), function(class) {
      weighted_concordance(shares[, class + 1], label != class, label == class, weights)
    })
    cbind(
      macro_auroc = mean_of(against_rest),
      accuracy = weighted_means(max.col(shares, "first") == label + 1, weights),
      log_loss = weighted_means(-log(pmax(shares[cbind(seq_along(label), label + 1)], 1e-15)), weights)
    )
  },
  continuous = function(prediction, label, weights) {
    squared_error <- weighted_means((prediction - label)^2, weights)
    centred <- label - mean(label)
    variance <- weighted_means(centred^2, weights) - weighted_means(centred, weights)^2
    cbind(
      rmse = sqrt(squared_error), mae = weighted_means(abs(prediction - label), weights),
      r_squared = ifelse(variance > 1e-12 * mean(centred^2), 1 - squared_error / variance, NaN)
    )
  },
  survival = function(prediction, label, weights) {
    cbind(c_index = weighted_concordance(prediction, event_times(label), event_flags(label), weights))
  }
)

metric_names <- function(outcome) {
  kind <- outcome_kind(outcome)
  if (kind == "binary") names(point_metrics(c(0, 1), 0:1)) else outcome_kinds[[kind]]$shown
}

weighted_means <- function(values, weights) {
  as.vector(crossprod(weights, as.double(values))) / colSums(weights)
}

weighted_concordance <- function(risk, time, event, weights) {
  sorted <- order(-time, event)
  ranks <- match(risk, sort(unique(risk)))
  concordance_by_column(ranks[sorted], time[sorted], event[sorted], weights[sorted, , drop = FALSE])
}

# The metrics of the samples, and below them those of each resample of the `patients`, who count from 1.
outcome_metrics <- function(kind, prediction, label, patients, resamples, seed, threshold = 0.5) {
  if (kind == "binary") {
    return(resampled_metrics(prediction, label, patients, threshold, resamples, seed))
  }
  score <- function(weights) weighted_metrics[[kind]](prediction, label, weights)
  # A few hundred at a time, which bounds the memory.
  sizes <- lengths(split(seq_len(resamples), (seq_len(resamples) - 1) %/% 250))
  drawn <- with_own_seed(seed, lapply(unname(sizes), function(size) {
    score(stats::rmultinom(size, max(patients), rep(1, max(patients)))[patients, , drop = FALSE])
  }))
  do.call(rbind, c(list(score(matrix(1L, length(label)))), drawn))
}
