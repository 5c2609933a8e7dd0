# Logistic regression on the columns of `x`. `y` may lie between 0 and 1.
logistic_fit <- function(x, y, offset = NULL) {
  # It warns of fitted values near 0 or 1, which confident models have.
  suppressWarnings(stats::glm.fit(
    x, y,
    start = numeric(ncol(x)), offset = offset, family = stats::quasibinomial(), control = list(maxit = 100)
  ))
}

# The `intercept` and `slope` that turn a score into log odds. Platt's targets, just short of 0 and 1, keep them finite
# where the score separates the classes. The slope stays positive, so that the ranking is kept.
platt_line <- function(score, label) {
  target <- ifelse(label == 1, (sum(label) + 1) / (sum(label) + 2), 1 / (sum(1 - label) + 2))
  slope <- max(logistic_fit(cbind(1, score), target)$coefficients[[2]], 0.01, na.rm = TRUE)
  list(intercept = calibration_shift(slope * score, target), slope = slope)
}

# The shift in log odds that makes the mean prediction equal the mean of `y`.
calibration_shift <- function(score, y) {
  gap <- function(shift) mean(stats::plogis(score + shift)) - mean(y)
  stats::uniroot(gap, c(-1, 1), extendInt = "upX", tol = 1e-10)$root
}

calibration_metrics <- function(probability, label, patients, conf_level) {
  score <- log_odds(probability)
  intercept <- slope <- c(NA_real_, NA_real_)
  if (length(unique(label)) == 2) {
    shift <- calibration_shift(score, label)
    intercept <- c(shift, clustered_error(matrix(1, length(label)), label, stats::plogis(score + shift), patients))
    overlap <- min(score[label == 1]) < max(score[label == 0]) && min(score[label == 0]) < max(score[label == 1])
    if (overlap) {
      line <- logistic_fit(cbind(1, score), label)
      slope <- c(line$coefficients[[2]], clustered_error(cbind(1, score), label, line$fitted.values, patients))
    }
  }
  estimate <- c(intercept[1], slope[1])
  margin <- stats::qt((1 + conf_level) / 2, max(1, length(unique(patients)) - 2)) * c(intercept[2], slope[2])
  tibble::tibble(
    metric = c("calibration_intercept", "calibration_slope"),
    estimate = estimate, conf_low = estimate - margin, conf_high = estimate + margin
  )
}

# The standard error of the last coefficient of a logistic regression. The sandwich allows for patients and for a wrong
# model, but alone it is too small where there are few errors. So it has one more, on the borderline.
clustered_error <- function(x, y, fitted, patients) {
  information <- crossprod(x * fitted * (1 - fitted), x)
  if (rcond(information) < 1e-14) {
    return(NA_real_)
  }
  inverse <- solve(information)[, ncol(x)]
  sqrt(max(inverse[ncol(x)], sum((rowsum(x * (y - fitted), patients) %*% inverse)^2) + inverse[1]^2))
}

# A fit's `calibration`, if it has one, is an `intercept` and a `slope` on the log odds.
calibrated <- function(probability, fit) {
  line <- fit[["calibration"]]
  if (is.null(line)) probability else stats::plogis(line$intercept + line$slope * log_odds(probability))
}

# Finite even for a tree's 0 and 1.
log_odds <- function(probability) {
  stats::qlogis(pmin(pmax(probability, 1e-12), 1 - 1e-12))
}
