continuous_family <- function() {
  new_family(
    name = "continuous", noun = "a continuous outcome", claims = is.numeric, link = "identity", loss = "squared error",
    headline = c("rmse", "r_squared"), shown = c("rmse", "mae", "r_squared"), metrics = continuous_metrics,
    figure = "observed", contrasts = cbind, bind = function(outcomes, call) unlist(outcomes), strata = outcome_quarters,
    classical = continuous_classical(),
    types = function(levels) list(numeric = ".pred"), columns = function(prediction, levels) list(.pred = prediction),
    describe = function(outcome) sprintf("continuous, %d known", sum(!is.na(outcome))),
    target = function(fit) "a continuous outcome", explained = function(level) "predicted value",
    overview = function(outcome) list("Median outcome" = stats::median(outcome, na.rm = TRUE)),
    shortfall = function(outcome, part) {
      if (part == "train" && all(outcome == outcome[1])) "only one value of the outcome"
    },
    scale = function(outcome) list(centre = mean(outcome), spread = stats::sd(outcome)),
    targets = function(outcome) list(labels = (outcome - mean(outcome)) / stats::sd(outcome)),
    regression = linear_regression(), audit = function(outcome) class_targets(halves(outcome)),
    rank_scores = function(outcome, high) rank(outcome), calibrator = linear_calibrator(),
    calibration = function(scored, fit, bins = 10) {
      observe <- function(rows, patients) mean_interval(scored$label[rows], patients)
      groups <- calibration_by_rank(scored$prediction, scored$patient, observe, bins)
      list(measure = "mean", shares = FALSE, groups = groups)
    }
  )
}

outcome_quarters <- function(outcome) {
  factor(ceiling(4 * rank(outcome) / length(outcome)))
}

halves <- function(outcome) {
  factor(rank(outcome) > (length(outcome) + 1) / 2, c(FALSE, TRUE), c("lower half", "upper half"))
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

mean_interval <- function(values, n) {
  margin <- if (n > 1) stats::qt(0.975, n - 1) * stats::sd(values) / sqrt(n) else NA_real_
  list(observed = mean(values), conf_low = mean(values) - margin, conf_high = mean(values) + margin)
}
