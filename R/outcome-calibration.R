# A fit's `calibration`, if it has one, is a `line`: an `intercept` and a `slope` on the scale of its family's link.
# The family's `calibrator` has:
#   learn(prediction, label), apply(outputs, line), describe(line)
#   measure(prediction, label, patients, fit)   how far predictions are from calibrated, as from line_measures()
#   loss                                        the metric that a calibration should lower, if there is one
calibrated <- function(prediction, fit) {
  if (!is.null(fit[["calibration"]])) {
    family <- fit_family(fit)
    prediction[] <- family$as_prediction(calibrated_outputs(family$as_outputs(prediction), fit))
  }
  prediction
}

calibrated_outputs <- function(outputs, fit) {
  if (is.null(fit[["calibration"]])) outputs else fit_family(fit)$calibrator$apply(outputs, fit$calibration)
}

describe_calibration <- function(fit) {
  if (!is.null(fit[["calibration"]])) fit_family(fit)$calibrator$describe(fit$calibration)
}

# A positive slope keeps the ranking.
least_slope <- 0.01

# Each is an estimate and its standard error, or NULL where it is not defined.
line_measures <- function(intercept = NULL, slope = NULL) {
  both <- rbind(intercept %||% c(NA_real_, NA), slope %||% c(NA_real_, NA))
  list(metric = c("calibration_intercept", "calibration_slope"), estimate = both[, 1], error = both[, 2])
}

calibration_metrics <- function(prediction, label, patients, fit, conf_level = 0.95) {
  table <- tibble::as_tibble(fit_family(fit)$calibrator$measure(prediction, label, patients, fit))
  margin <- stats::qt((1 + conf_level) / 2, max(1, length(unique(patients)) - 2)) * table$error
  table[c("conf_low", "conf_high", "error")] <- list(table$estimate - margin, table$estimate + margin, NULL)
  table
}

# The standard error of the last coefficient of a generalised linear model. The sandwich allows for patients and for a
# wrong model, but alone it is too small where there are few errors. So it has one more, on the borderline.
clustered_error <- function(x, residual, variance, patients) {
  information <- crossprod(x * variance, x)
  if (rcond(information) < 1e-14) {
    return(NA_real_)
  }
  inverse <- solve(information)[, ncol(x)]
  sqrt(max(inverse[ncol(x)], sum((rowsum(x * residual, patients) %*% inverse)^2) + inverse[1]^2))
}

# A row for each `group`, with what `observe(rows, patients)` finds there. Intervals count patients, not samples.
calibration_curve <- function(predicted, group, patient, observe) {
  stack_rows(lapply(split(seq_along(predicted), group), function(rows) {
    c(list(n = length(rows), predicted = mean(predicted[rows])), observe(rows, length(unique(patient[rows]))))
  }))
}

# Clopper and Pearson's interval.
share_interval <- function(share, n) {
  limits <- stats::qbeta(c(0.025, 0.975), share * n + 0:1, (1 - share) * n + 1:0)
  list(observed = share, conf_low = limits[1], conf_high = limits[2])
}

# In groups of equal size, of at least 15 samples, with ties kept together.
calibration_by_rank <- function(predicted, patient, observe, most = 10) {
  groups <- min(max(length(predicted) %/% 15, 1), most)
  calibration_curve(predicted, ceiling(groups * rank(predicted) / length(predicted)), patient, observe)
}
