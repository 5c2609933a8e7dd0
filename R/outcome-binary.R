binary_family <- function() {
  class_family(
    name = "binary", noun = "an outcome of two classes", claims = is.factor, link = "logistic",
    classical = binary_classical(),
    follows = "validation_auprc", thresholded = TRUE, metrics = binary_metrics, method = "AUPRC is average precision",
    headline = c("auroc", "auprc"), shown = c("auroc", "auprc", "f1", "accuracy", "mcc"),
    target = function(fit) paste(fit$levels[2], "against", fit$levels[1]),
    columns = function(prediction, levels) {
      class_columns(cbind(1 - prediction, prediction), 1 + (prediction >= 0.5), levels)
    },
    calibrator = logistic_calibrator(), calibration = function(scored, fit, bins = NULL) {
      observe <- observed_share(scored$label)
      groups <- if (is.null(bins)) {
        calibration_by_rank(scored$prediction, scored$patient, observe)
      } else {
        calibration_curve(scored$prediction, pmin(floor(scored$prediction * bins), bins - 1), scored$patient, observe)
      }
      list(measure = paste("share of", fit$levels[2]), groups = groups)
    }
  )
}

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
