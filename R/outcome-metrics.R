lower_is_better <- c("brier", "log_loss", "rmse", "mae")

# By chance these are the same, whatever the shares of the classes.
same_chance_level <- c("auroc", "balanced_accuracy", "mcc", "macro_auroc", "c_index")

# The metrics of the `scored` samples, and below them those of each resample. `scored` has their `probability` (any
# prediction) and `label`; for resamples their `patient`; and perhaps their `fold`, outside which none are compared.
# To be set against another model's metrics, it has that one's `probability_reference`. `...` are for new_resampler().
outcome_metrics <- function(kind, scored, resamples = 0, seed = 1, threshold = 0.5, ...) {
  resampler <- new_resampler(scored[["patient"]] %||% seq_along(scored$label), resamples, seed, ...)
  folds <- scored[["fold"]] %||% integer(length(scored$label))
  score <- function() {
    metric_functions[[kind]](
      scored$probability, scored$label, match(folds, folds), resampler,
      threshold = threshold, other = scored[["probability_reference"]]
    )
  }
  metrics <- if (resamples > 0) with_own_seed(seed, score()) else score()
  replace(metrics, !is.finite(metrics) | rep(!is.finite(metrics[1, ]), each = nrow(metrics)), NA)
}

point_metrics <- function(probability, label, kind = "binary", fold = NULL) {
  outcome_metrics(kind, list(probability = probability, label = label, fold = fold))[1, ]
}

metric_names <- function(outcome) {
  kind <- outcome_kind(outcome)
  if (kind == "binary") names(point_metrics(c(0, 1), 0:1)) else outcome_kinds[[kind]]$shown
}

# A patient is seldom ranked wrongly against all the others, so in a ranking an imagined one counts for less.
ranked_share <- 0.5

binary_metrics <- function(prediction, label, folds, resampler, threshold, other) {
  sums <- ranking_sums(prediction, label, folds, resampler, threshold)
  case <- resampler$imagine(label == 1)
  control <- resampler$imagine(label == 0)
  anyone <- resampler$imagine()
  total <- sums$cases + sums$controls
  counts <- list(
    tp = sums$called_cases, fn = sums$cases - sums$called_cases,
    tn = sums$controls - sums$called_controls, fp = sums$called_controls
  )
  added <- list(case$right, !case$right, control$right, !control$right)
  added <- Map(`*`, added, list(case$weight, case$weight, control$weight, control$weight))
  calls <- do.call(call_metrics, Map(`+`, counts, added))
  # What the imagined patients change in all the samples, they change in the folds' own.
  change <- Map(`-`, calls, do.call(call_metrics, counts))
  both <- if (length(unique(label)) == 2) 1 else NA
  worst_brier <- worst_loss(function(p) (p - label)^2, prediction, other, alone = 1)
  flattered <- resampler$imagine(shared = TRUE)$right
  precision <- ifelse(flattered, sums$precision, sums$precision_above) / sums$ranked_cases
  cbind(
    auroc = imagined_auroc(sums, case, control),
    auprc = with_imagined(precision, sums$ranked_cases, case, worst = pmin(precision, sums$cases / total)),
    f1 = both * calls$f1,
    accuracy = with_imagined((counts$tp + counts$tn) / total, total, anyone),
    balanced_accuracy = (1 + within_one(sums$covariance / sums$pairs + change$youden)) / 2,
    mcc = within_one(correlation(sums$covariance, sums$pairs, sums$call_variance) + change$mcc),
    precision = both * calls$precision, recall = calls$recall, specificity = calls$specificity,
    brier = with_imagined(sums$squared_error / total, total, anyone, best = 0, worst = worst_brier)
  )
}

ranking_sums <- function(prediction, label, folds, resampler, threshold = 0.5) {
  sorted <- order(folds, -prediction, method = "radix")
  samples <- list(prediction[sorted], as.integer(label)[sorted], folds[sorted])
  resampler$sums(function(weights) two_class_sums(weights, samples[[1]], samples[[2]], samples[[3]], threshold), sorted)
}

imagined_auroc <- function(sums, case, control) {
  auroc <- with_imagined(sums$concordant / sums$pairs, sums$ranked_cases, case, share = ranked_share)
  with_imagined(auroc, sums$controls, control, share = ranked_share)
}

call_metrics <- function(tp, fn, tn, fp) {
  list(
    recall = tp / (tp + fn), specificity = tn / (tn + fp), precision = tp / (tp + fp), f1 = 2 * tp / (2 * tp + fp + fn),
    youden = tp / (tp + fn) - fp / (tn + fp),
    mcc = correlation(tp * tn - fp * fn, (tp + fn) * (tn + fp), (tp + fp) * (tn + fn))
  )
}

# Calling every sample the same has the limit 0.
correlation <- function(covariance, class_variance, call_variance) {
  covariance / sqrt(class_variance * pmax(call_variance, 1e-12))
}

within_one <- function(x) {
  pmin(pmax(x, -1), 1)
}

multiclass_metrics <- function(prediction, label, folds, resampler, other, ...) {
  shares <- class_probabilities(prediction)
  # With a coin for each class, a resample would seldom have them all right or all wrong.
  coins <- list(resampler$imagine()["right"], resampler$imagine()["right"])
  against_rest <- lapply(sort(unique(label)), function(class) {
    sums <- ranking_sums(shares[, class + 1], label == class, folds, resampler)
    imagine <- function(rows, coin) c(resampler$imagine(rows)["weight"], coin)
    imagined_auroc(sums, imagine(label == class, coins[[1]]), imagine(label != class, coins[[2]]))
  })
  loss <- function(prediction) -log(pmax(class_probabilities(prediction)[cbind(seq_along(label), label + 1)], 1e-15))
  worst <- worst_loss(loss, prediction, other, max(unseen_excess * loss(prediction), mean(-log(pmax(shares, 1e-15)))))
  cbind(
    macro_auroc = rowMeans(do.call(cbind, against_rest), na.rm = TRUE),
    accuracy = resampled_mean(max.col(shares, "first") == label + 1, resampler, best = 1, worst = 0),
    log_loss = resampled_mean(loss(prediction), resampler, best = 0, worst = worst)
  )
}

# Errors have no bound, and the largest of a few patients' is not the largest there is.
unseen_excess <- 1.5

# The `loss` of an imagined patient who is wrong. Against an `other` model only the difference counts.
worst_loss <- function(loss, prediction, other, alone) {
  if (is.null(other)) alone else max(abs(loss(prediction) - loss(other)))
}

continuous_metrics <- function(prediction, label, folds, resampler, other, ...) {
  error <- abs(prediction - label)
  degrees <- (length(label) - 1) / (length(label) - length(unique(folds)))
  squares <- (label - stats::ave(label, folds))^2 * degrees
  sums <- resampler$sums(function(weights) crossprod(weights, cbind(error, squared = error^2, squares, total = 1)))
  mean_with <- function(sum, imagined, worst) with_imagined(sum / sums$total, sums$total, imagined, 0, worst)
  worst <- function(power) {
    worst_loss(function(p) abs(p - label)^power, prediction, other, max(unseen_excess * error)^power)
  }
  imagined <- resampler$imagine()
  squared <- mean_with(sums$squared, imagined, worst(2))
  cbind(
    rmse = sqrt(squared), mae = mean_with(sums$error, imagined, worst(1)),
    r_squared = 1 - squared / mean_with(sums$squares, resampler$imagine(shared = TRUE), unseen_excess * max(squares))
  )
}

survival_metrics <- function(prediction, label, folds, resampler, ...) {
  times <- event_times(label)
  events <- event_flags(label)
  sorted <- order(-times, events)
  sums <- resampler$sums(function(weights) {
    pairs <- Reduce(`+`, lapply(split(sorted, folds[sorted]), function(rows) {
      ranks <- rank(prediction[rows], ties.method = "min")
      concordance_sums(weights, rows, ranks, times[rows], events[rows]) / length(rows)
    }))
    cbind(pairs, crossprod(weights, cbind(events)))
  })
  imagined <- resampler$imagine(events == 1)
  cbind(c_index = with_imagined(sums$concordant / sums$pairs, sums$events, imagined, share = ranked_share))
}

metric_functions <- list(
  binary = binary_metrics, multiclass = multiclass_metrics, continuous = continuous_metrics, survival = survival_metrics
)
