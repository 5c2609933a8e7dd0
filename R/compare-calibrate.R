#' Calibrate a fit's probabilities
#'
#' Learns a temperature and an intercept, `plogis(intercept + qlogis(p) / temperature)`, on the fit's validation
#' samples, and judges them on its test samples. A fit that also learned from its validation samples uses them with its
#' training samples, each as predicted by a model that held it out. The intercept undoes the inflation that comes from
#' weighting the classes. The ranking of samples does not change. The targets are Platt's, just short of 0 and 1, so
#' that a validation set with no errors still gives a finite result.
#'
#' @param fit A fit. An earlier calibration is replaced.
#' @param cohort Labelled samples to learn from in place of the validation samples, such as those of a new site.
#'   Patients in the fit's split are left out and counted.
#' @param bins The number of equal-width bins of the calibration curve and of the expected calibration error (ECE).
#' @return The fit, whose [predict()][predict.tfgatenet_fit] and [assess()] now use calibrated probabilities. Its
#'   `tidy()` has these tables of `what`, besides the fit's own, each by `stage` (`"before"` or `"after"`):
#' * `"calibration"`: `metric` and `estimate` for `ece`, `brier`, `calibration_intercept` and `calibration_slope`.
#' * `"curve"`: for each bin its `n` samples, their mean `predicted` probability, and the `observed` share, with
#'   its 95% interval.
#' * `"decision"`: the `net_benefit` at each `threshold` (Vickers and Elkin 2006), beside the stage `"treat all"`.
#'
#' If the fit has no test samples these are for the samples that the calibration was learned on, and so flatter it.
#' @examples
#' model <- calibrate_model(fit(example_cohort(), seeds = 1:2))
#' tidy(model)
#' autoplot(model)
#' autoplot(model, type = "decision")
#' @export
calibrate_model <- function(fit, cohort = NULL, bins = 10) {
  fit <- checked_fit(fit)
  check_thresholded(fit_family(fit), "calibrate_model()")
  check_count(bins, min = 2, max = 1000)
  raw <- fit
  raw$calibration <- NULL
  learned <- if (is.null(cohort) && isTRUE(fit$settings[["rotate_validation"]])) {
    held_out_samples(raw, environment())
  } else if (is.null(cohort) && isTRUE(fit$settings[["with_validation"]])) {
    refitted_samples(raw, environment())
  } else {
    # Recalibrating on a cohort is the remedy for its other burden.
    scored_samples(raw, calibration_samples(fit, cohort, environment()), keep_seen = TRUE, check_burden = FALSE)
  }
  if (length(unique(learned$label)) < 2) {
    cli::cli_abort("Calibration needs samples of both classes.")
  }
  tested <- "test" %in% fit$cohort$samples$split
  judged <- if (tested) scored_samples(raw, NULL) else learned
  before <- calibrated(judged$prediction, fit)
  fit$calibration <- platt_line(log_odds(learned$prediction), learned$label)
  stages <- list(before = before, after = calibrated(judged$prediction, fit))
  by_stage <- function(table) stack_rows(Map(function(p, stage) c(stage = stage, table(p)), stages, names(stages)))
  fit$calibration_report <- list(
    samples = sprintf("%d %s samples", length(before), if (tested) "test" else "calibration"),
    calibration = by_stage(function(p) calibration_scores(p, judged, bins)),
    curve = by_stage(function(p) binned_curve(p, judged, bins)),
    decision = rbind(
      by_stage(function(p) decision_curve(p, judged$label)),
      tibble::tibble(stage = "treat all", decision_curve(1, judged$label))
    )
  )
  # Its patients are no longer unseen.
  fit$calibrated_on <- learned$samples[c("sample", "patient")]
  class(fit) <- union("tfgatenet_calibrated", class(fit))
  seal_fit(fit)
}

# The training and validation samples, each as predicted by the seeds that held it out.
held_out_samples <- function(fit, call) {
  cohort <- fit$cohort[split_rows(fit$cohort, c("train", "validation")), ]
  probabilities <- suppressMessages(seed_predictions(fit, cohort, 0, call))
  probabilities[!validation_folds(cohort$samples, fit$seeds)] <- NA
  as_scored(fit, cohort$samples, cbind(rowMeans(probabilities, na.rm = TRUE)))
}

# The same samples, for a fit that held none out: each as predicted by a refit without its fifth of them.
refitted_samples <- function(fit, call) {
  fit$cohort <- fit$cohort[split_rows(fit$cohort, c("train", "validation")), ]
  samples <- fit$cohort$samples
  folds <- assign_groups(samples$patient, outcome_strata(samples$outcome), rep(0.2, 5), seed = 1)
  probability <- numeric(length(folds))
  for (held in split(seq_along(folds), folds)) {
    job <- built_job(fit, fit$seeds[1])
    job$cohort$samples$split[held] <- "test"
    predict_held <- function(refit, job, memo) suppressMessages(seed_predictions(refit, fit$cohort[held, ], 0, call))
    probability[held] <- refit_values(list(job), predict_held, fit_control(), call)[[1]]
  }
  as_scored(fit, samples, cbind(probability))
}

calibration_samples <- function(fit, cohort, call) {
  if (is.null(cohort)) {
    return(fit$cohort[split_rows(fit$cohort, "validation"), ])
  }
  cohort <- cohort_to_predict(fit, cohort, call)
  # The test samples judge the calibration, so they must not teach it either.
  known <- fit$cohort
  known$samples$split[!is.na(known$samples$split)] <- "train"
  cohort[rows_to_score(known, cohort, FALSE, call), ]
}

binned_curve <- function(probability, scored, bins) {
  bin <- pmin(floor(probability * bins), bins - 1)
  calibration_curve(probability, bin, scored$patient, observed_share(scored$label))
}

calibration_scores <- function(probability, scored, bins) {
  curve <- binned_curve(probability, scored, bins)
  line <- calibration_metrics(probability, scored$label, scored$patient, 0.95)
  tibble::tibble(metric = c("ece", "brier", line$metric), estimate = c(
    stats::weighted.mean(abs(curve$observed - curve$predicted), curve$n),
    point_metrics(probability, scored$label)[["brier"]], line$estimate
  ))
}

decision_curve <- function(probability, label) {
  threshold <- 1:99 / 100
  benefit <- vapply(threshold, function(t) mean((probability >= t) * (label - (1 - label) * t / (1 - t))), 0)
  tibble::tibble(threshold = threshold, net_benefit = benefit)
}

#' @rdname calibrate_model
#' @param x,object A calibrated fit.
#' @param what Which table.
#' @param ... Passed to the fit's own method.
#' @export
tidy.tfgatenet_calibrated <- function(x, what = "calibration", ...) {
  table <- list(...)[["type"]] %||% what
  if (!isTRUE(table %in% c("calibration", "curve", "decision"))) {
    return(NextMethod())
  }
  x$calibration_report[[chosen_table(what, ..., choices = table)]]
}

#' @exportS3Method print tfgatenet_calibrated
print.tfgatenet_calibrated <- function(x, ...) {
  NextMethod()
  scores <- x$calibration_report$calibration
  print_table(
    paste("On", x$calibration_report$samples),
    tibble::tibble(metric = unique(scores$metric), !!!rev(split(scores$estimate, scores$stage)))
  )
  invisible(x)
}
