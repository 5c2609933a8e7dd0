linear_calibrator <- function() {
  list(
    learn = function(prediction, label) {
      slope <- max(least_squares_slope(prediction, label), least_slope, na.rm = TRUE)
      list(intercept = mean(label - slope * prediction), slope = slope)
    },
    apply = along_line, measure = linear_measures, loss = "rmse",
    describe = function(line) sprintf("slope %.2f, intercept %.3g", line$slope, line$intercept)
  )
}

hazard_calibrator <- function() {
  list(
    learn = function(prediction, label) {
      # A light ridge keeps the slope finite where the predictions put every event in order.
      slope <- if (varies(prediction)) stats::coef(survival::coxph(label ~ survival::ridge(prediction, theta = 0.1)))
      slope <- max(slope, least_slope, na.rm = TRUE)
      list(intercept = 0, slope = slope, baseline = breslow_baseline(label, slope * prediction))
    },
    apply = along_line, measure = hazard_measures,
    describe = function(line) sprintf("slope %.2f, with a new baseline hazard", line$slope)
  )
}

along_line <- function(outputs, line) {
  line$intercept + line$slope * outputs
}

varies <- function(values) {
  diff(range(values)) > 1e-9 * max(abs(values))
}

least_squares_slope <- function(x, y) {
  if (varies(x)) stats::cov(x, y) / stats::var(x) else NA_real_
}

linear_measures <- function(prediction, label, patients, fit) {
  # In units of the residuals' SD, each has a variance of 1.
  error <- function(x, residual) {
    spread <- sqrt(sum((residual - mean(residual))^2) / (length(label) - ncol(x)))
    if (is.finite(1 / spread)) spread * clustered_error(x, (residual - mean(residual)) / spread, 1, patients) else NA
  }
  slope <- least_squares_slope(prediction, label)
  line_measures(
    c(mean(label - prediction), error(matrix(1, length(label)), label - prediction)),
    if (!is.na(slope)) c(slope, error(cbind(1, scale(prediction)), label - slope * prediction) / stats::sd(prediction))
  )
}

# The intercept is the log of observed over expected events (Crowson and others 2016), within the fit's follow-up.
hazard_measures <- function(prediction, label, patients, fit) {
  baseline <- baseline_hazard(fit)
  events <- event_flags(label) * (event_times(label) <= baseline$last)
  expected <- hazard_at(baseline, event_times(label)) * exp(prediction)
  ratio <- sum(events) / sum(expected)
  intercept <- if (is.finite(log(ratio))) {
    # A few samples may hold most of the hazard, and so pull the fit towards them: residuals allow for that leverage.
    residual <- (events - ratio * expected) / pmax(1 - expected / sum(expected), 0.1)
    c(log(ratio), clustered_error(matrix(1, length(events)), residual, ratio * expected, patients))
  }
  # It warns where the slope is infinite.
  cox <- if (varies(prediction) && any(event_flags(label) == 1)) {
    tryCatch(survival::coxph(label ~ prediction, cluster = patients), warning = function(w) NULL)
  }
  line_measures(intercept, if (!is.null(cox)) c(cox$coefficients[[1]], sqrt(max(cox$var, cox$naive.var))))
}
