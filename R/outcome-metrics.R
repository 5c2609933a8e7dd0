lower_is_better <- c("brier", "log_loss", "rmse", "mae")

# By chance these are the same, whatever the shares of the classes.
same_chance_level <- c("auroc", "balanced_accuracy", "mcc", "macro_auroc", "c_index")

# The metrics of the `scored` samples, and below them those of each resample. `scored` has their `prediction`
# and `label`; for resamples their `patient`; and perhaps their `fold`, outside which none are compared.
# To be set against another model's metrics, it has that one's `prediction_reference`. `...` are for new_resampler().
outcome_metrics <- function(family, scored, resamples = 0, seed = 1, threshold = 0.5, ...) {
  resampler <- new_resampler(scored[["patient"]] %||% seq_along(scored$label), resamples, seed, ...)
  folds <- scored[["fold"]] %||% integer(length(scored$label))
  score <- function() {
    family_named(family)$metrics(
      scored$prediction, scored$label, match(folds, folds), resampler,
      threshold = threshold, other = scored[["prediction_reference"]]
    )
  }
  metrics <- if (resamples > 0) with_own_seed(seed, score()) else score()
  replace(metrics, !is.finite(metrics) | rep(!is.finite(metrics[1, ]), each = nrow(metrics)), NA)
}

point_metrics <- function(prediction, label, family = "binary", fold = NULL) {
  outcome_metrics(family, list(prediction = prediction, label = label, fold = fold))[1, ]
}

# A patient is seldom ranked wrongly against all the others, so in a ranking an imagined one counts for less.
ranked_share <- 0.5

# Errors have no bound, and the largest of a few patients' is not the largest there is.
unseen_excess <- 1.5

# The `loss` of an imagined patient who is wrong. Against an `other` model only the difference counts.
worst_loss <- function(loss, prediction, other, alone) {
  if (is.null(other)) alone else max(abs(loss(prediction) - loss(other)))
}

metric_titles <- c(
  auroc = "AUROC", auprc = "AUPRC", f1 = "F1", accuracy = "Accuracy", balanced_accuracy = "Balanced accuracy",
  mcc = "MCC", precision = "Precision", recall = "Recall", specificity = "Specificity", brier = "Brier score",
  calibration_intercept = "Calibration intercept", calibration_slope = "Calibration slope",
  correct_rate = "Correct rate", macro_auroc = "Macro AUROC", log_loss = "Log loss", rmse = "RMSE", mae = "MAE",
  r_squared = "R squared", c_index = "C-index"
)

metric_names <- function(family) {
  if (family$thresholded) names(point_metrics(c(0, 1), 0:1)) else family$shown
}
