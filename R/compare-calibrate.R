#' Calibrate a fit's predictions
#'
#' Learns a correction on the fit's validation samples, and judges it on its test samples. A fit that also learned from
#' its validation samples uses them with its training samples, each as predicted by a model that held it out.
#'
#' | [Outcome][outcomes] | The correction |
#' |---|---|
#' | Two classes | `plogis(intercept + qlogis(p) / temperature)` |
#' | Several classes | In proportion to `exp(intercept + log(p) / temperature)`, with an intercept for each class |
#' | Continuous | `intercept + slope * prediction`, by least squares |
#' | Survival | Cox's slope on the log relative hazard, and Breslow's baseline hazard on the same samples |
#'
#' Except with several classes, the ranking of samples does not change. For classes the intercept undoes the inflation
#' that comes from weighting them. So that samples with no errors still give a finite result, the targets are Platt's,
#' just short of 0 and 1, and Cox's slope has a light ridge penalty. Calibrated survival curves end with the follow-up
#' of the samples that calibrated them.
#'
#' @param fit A fit. An earlier calibration is replaced.
#' @param cohort Labelled samples to learn from in place of the validation samples, such as those of a new site.
#'   Patients in the fit's split are left out and counted. Outcomes other than two classes need 10 patients.
#' @param bins The number of groups of the calibration curve and of the expected calibration error (ECE). For two
#'   classes they are of equal width. Otherwise they are of equal size, and fewer if needed to hold 15 samples each.
#' @return The fit, whose [predict()][predict.tfgatenet_fit], [assess()] and [shap_values()] are now calibrated. Its
#'   `tidy()` has these tables of `what`, besides the fit's own, each by `stage` (`"before"` or `"after"`):
#' * `"calibration"`: `metric` and `estimate` for `ece`; `brier`, `log_loss` or `rmse`, except for survival; and the
#'   `calibration_intercept` and `calibration_slope` of [assess()].
#' * `"curve"`: for each group its `n` samples, their mean `predicted` value, and that `observed`, with its 95%
#'   interval. Several classes have a curve for each `class`. For survival it is the risk by the samples' median time.
#' * `"decision"`, for two classes: the `net_benefit` at each `threshold` (Vickers and Elkin 2006), beside the stage
#'   `"treat all"`.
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
  family <- fit_family(fit)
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
  shortfall <- family$shortfall(family$as_outcome(learned$label, fit$levels), "train")
  # Platt's targets hold a line on two classes back, however few the samples. The other lines have no such brake.
  shortfall <- shortfall %||% if (!family$thresholded && length(unique(learned$patient)) < 10) "fewer than 10 patients"
  if (!is.null(shortfall)) {
    cli::cli_abort("The samples to calibrate on have {shortfall}.")
  }
  tested <- "test" %in% fit$cohort$samples$split
  judged <- if (tested) scored_samples(raw, NULL) else learned
  before <- judge_calibration(fit, judged, bins, "before")
  fit$calibration <- family$calibrator$learn(learned$prediction, learned$label)
  after <- judge_calibration(fit, judged, bins, "after")
  fit$calibration_report <- list(
    samples = sprintf("%d %s samples", length(judged$patient), if (tested) "test" else "calibration"),
    measure = paste(union(before$measure, after$measure), collapse = ", then "), shares = after$shares,
    calibration = rbind(before$scores, after$scores), curve = rbind(before$groups, after$groups),
    decision = if (family$thresholded) rbind(before$decision, after$decision, decision_curve(1, judged$label))
  )
  # Its patients are no longer unseen.
  fit$calibrated_on <- learned$samples[c("sample", "patient")]
  class(fit) <- union("tfgatenet_calibrated", class(fit))
  seal_fit(fit)
}

# The training and validation samples, each as predicted by the seeds that held it out.
held_out_samples <- function(fit, call) {
  cohort <- fit$cohort[split_rows(fit$cohort, c("train", "validation")), ]
  by_seed <- suppressMessages(seed_predictions(fit, cohort, 0, call))
  held <- validation_folds(cohort$samples, fit$seeds) & !is.na(by_seed)
  prediction <- rep(NA, nrow(held))
  for (rows in split(seq_len(nrow(held)), data.table::frankv(as.data.frame(held), ties.method = "dense"))) {
    if (any(held[rows[1], ])) {
      prediction[rows] <- fit_family(fit)$average(by_seed[rows, held[rows[1], ], drop = FALSE], fit)
    }
  }
  as_scored(fit, cohort$samples, cbind(prediction))
}

# The same samples, for a fit that held none out: each as predicted by a refit without its fifth of them.
refitted_samples <- function(fit, call) {
  fit$cohort <- fit$cohort[split_rows(fit$cohort, c("train", "validation")), ]
  samples <- fit$cohort$samples
  folds <- assign_groups(samples$patient, outcome_strata(samples$outcome), rep(0.2, 5), seed = 1)
  prediction <- numeric(length(folds))
  for (held in split(seq_along(folds), folds)) {
    job <- built_job(fit, fit$seeds[1])
    job$cohort$samples$split[held] <- "test"
    predict_held <- function(refit, job, memo) suppressMessages(seed_predictions(refit, fit$cohort[held, ], 0, call))
    prediction[held] <- refit_values(list(job), predict_held, fit_control(), call)[[1]]
  }
  as_scored(fit, samples, cbind(prediction))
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

# What the family's `calibration()` gives, with `scores` and perhaps a `decision` curve. `scored` is not calibrated.
judge_calibration <- function(fit, scored, bins, stage) {
  family <- fit_family(fit)
  scored$prediction <- calibrated(scored$prediction, fit)
  curve <- family$calibration(scored, fit, bins)
  groups <- curve$groups
  overall <- c(
    ece = stats::weighted.mean(abs(groups$observed - groups$predicted), groups$n, na.rm = TRUE),
    point_metrics(scored$prediction, scored$label, family$name)[family$calibrator$loss]
  )
  line <- calibration_metrics(scored$prediction, scored$label, scored$patient, fit)
  scores <- stack_rows(list(list(metric = names(overall), estimate = unname(overall)), line), fill = TRUE)
  list(
    measure = curve$measure, shares = curve$shares, groups = if (!is.null(groups)) tibble::tibble(stage, groups),
    scores = tibble::tibble(stage, scores[!startsWith(names(scores), "conf_")]),
    decision = if (family$thresholded) decision_curve(scored$prediction, scored$label, stage)
  )
}

decision_curve <- function(probability, label, stage = "treat all") {
  threshold <- 1:99 / 100
  benefit <- function(t) mean((probability >= t) * (label - (1 - label) * t / (1 - t)))
  tibble::tibble(stage, threshold, net_benefit = vapply(threshold, benefit, 0))
}

calibration_table <- function(fit, what, call = caller_env()) {
  if (what == "decision") {
    check_thresholded(fit_family(fit), "A decision curve", call)
  }
  fit$calibration_report[[what]] %||% cli::cli_abort("The samples have no event to draw a curve from.", call = call)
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
  calibration_table(checked_fit(x), chosen_table(what, ..., choices = table))
}

#' @exportS3Method print tfgatenet_calibrated
print.tfgatenet_calibrated <- function(x, ...) {
  NextMethod()
  scores <- x$calibration_report$calibration
  rows <- scores[scores$stage == "after", !names(scores) %in% c("stage", "estimate")]
  print_table(
    paste("On", x$calibration_report$samples),
    tibble::tibble(rows, !!!rev(split(scores$estimate, scores$stage)))
  )
  invisible(x)
}
