logistic_calibrator <- function() {
  list(
    learn = function(prediction, label) platt_line(log_odds(prediction), label), loss = "brier",
    apply = function(outputs, line) stats::plogis(line$intercept + line$slope * log_odds(outputs)),
    describe = function(line) sprintf("temperature %.2f, intercept %.2f", 1 / line$slope, line$intercept),
    measure = function(prediction, label, patients, fit) logistic_measures(prediction, label, patients)
  )
}

softmax_calibrator <- function() {
  list(
    learn = softmax_line, apply = tempered_shares, loss = "log_loss",
    describe = function(line) {
      sprintf("temperature %.2f, intercepts %s", 1 / line$slope, some_of(sprintf("%.2f", line$intercept), 6))
    },
    measure = function(prediction, label, patients, fit) {
      shares <- class_probabilities(prediction)
      stack_rows(lapply(seq_along(fit$levels), function(k) {
        c(logistic_measures(shares[, k], as.integer(label == k - 1), patients), class = fit$levels[k])
      }))
    }
  )
}

# Logistic regression on the columns of `x`. `y` may lie between 0 and 1.
logistic_fit <- function(x, y, offset = NULL) {
  # It warns of fitted values near 0 or 1, which confident models have.
  suppressWarnings(stats::glm.fit(
    x, y,
    start = numeric(ncol(x)), offset = offset, family = stats::quasibinomial(), control = list(maxit = 100)
  ))
}

# The `intercept` and `slope` that turn a score into log odds. Platt's targets, just short of 0 and 1, keep them finite
# where the score separates the classes.
platt_line <- function(score, label) {
  target <- ifelse(label == 1, (sum(label) + 1) / (sum(label) + 2), 1 / (sum(1 - label) + 2))
  slope <- max(logistic_fit(cbind(1, score), target)$coefficients[[2]], least_slope, na.rm = TRUE)
  list(intercept = calibration_shift(slope * score, target), slope = slope)
}

# The shift in log odds that makes the mean prediction equal the mean of `y`.
calibration_shift <- function(score, y) {
  gap <- function(shift) mean(stats::plogis(score + shift)) - mean(y)
  stats::uniroot(gap, c(-1, 1), extendInt = "upX", tol = 1e-10)$root
}

logistic_measures <- function(probability, label, patients) {
  score <- log_odds(probability)
  error <- function(x, fitted) clustered_error(x, label - fitted, fitted * (1 - fitted), patients)
  if (length(unique(label)) < 2) {
    return(line_measures())
  }
  shift <- calibration_shift(score, label)
  overlap <- min(score[label == 1]) < max(score[label == 0]) && min(score[label == 0]) < max(score[label == 1])
  line_measures(c(shift, error(matrix(1, length(label)), stats::plogis(score + shift))), if (overlap) {
    line <- logistic_fit(cbind(1, score), label)
    c(line$coefficients[[2]], error(cbind(1, score), line$fitted.values))
  })
}

# One slope on the log probabilities, and an intercept for each class, of which the first is 0. The targets are Platt's.
softmax_line <- function(prediction, label) {
  shares <- class_probabilities(prediction)
  doubt <- 1 / (tabulate(label + 1)[label + 1] + 2)
  target <- ifelse(col(shares) == label + 1, 1 - doubt, doubt / (ncol(shares) - 1))
  as_line <- function(values) list(intercept = c(0, values[-1]), slope = values[1])
  loss <- function(values) -sum(target * log(pmax(tempered_shares(shares, as_line(values)), 1e-300)))
  gradient <- function(values) {
    excess <- tempered_shares(shares, as_line(values)) - target
    c(sum(excess * log_shares(shares)), colSums(excess)[-1])
  }
  others <- numeric(ncol(shares) - 1)
  as_line(stats::nlminb(c(1, others), loss, gradient, lower = c(least_slope, others - Inf))$par)
}

tempered_shares <- function(shares, line) {
  softmax(line$slope * log_shares(shares) + rep(line$intercept, each = nrow(shares)))
}

log_shares <- function(shares) {
  log(pmax(shares, 1e-12))
}

# Finite even for a tree's 0 and 1.
log_odds <- function(probability) {
  stats::qlogis(pmin(pmax(probability, 1e-12), 1 - 1e-12))
}
