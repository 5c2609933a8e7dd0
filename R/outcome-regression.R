# A family's `regression`, in which test_features() and test_pathways() try features beside strata and covariates:
#
#   unit                           of a coefficient, in words
#   responses(outcome)             a list of those to test, each alone, named after its class if it has one
#   usable(outcome, patient)       the samples that take part
#   between                        whether the mean of a patient's different outcomes is a response too
#   step                           between the values that a count of carriers' responses can take, or 0
#   fit(y, design, stratum)        the `residual`, the `coefficients` and their `errors`, and what law() needs
#   information(null)              about a feature of unit variance, under a null_model()
#   law(model, group)              the `values` that each row's residual may take and their `chances`, given a result of
#                                  fit(). Rows of different groups may differ in ways that the fit does not tell
#   effects(x, null, scores)       each feature's `estimate` and `error`, quickly
#   refits(null)                   whether fit() improves on those
new_regression <- function(...) {
  utils::modifyList(list(
    responses = list, usable = function(outcome, patient) TRUE, between = FALSE, step = 0,
    refits = function(null) TRUE, information = function(null) sum(null$weight)
  ), list(...))
}

class_regression <- function() {
  new_regression(
    unit = "log odds ratio", fit = stratified_logistic, law = bernoulli_law, step = 1,
    responses = function(outcome) {
      classes <- levels(droplevels(outcome))
      tested <- if (length(classes) == 2) classes[2] else classes
      lapply(stats::setNames(nm = tested), function(own) 1 * (outcome == own))
    },
    effects = function(x, null, scores) offset_effects(x, null, bounded = TRUE),
    # An intercept for each matched set inflates the coefficients, for pairs twofold.
    refits = function(null) stats::weighted.mean(null$inflation, null$weight) < 1.1
  )
}

stratified_logistic <- function(y, design, stratum) {
  eta <- stats::qlogis((stats::ave(y, stratum) + 1e-8) / (1 + 2e-8))
  deviance <- function(eta) -2 * sum(stats::plogis((2 * y - 1) * eta, log.p = TRUE))
  for (iteration in 1:25) {
    weight <- pmax(stats::dlogis(eta), 1e-10)
    working <- eta + (y - stats::plogis(eta)) / weight
    solved <- within_least_squares(working, design, stratum, weight)
    change <- working - solved$residual - eta
    before <- deviance(eta)
    while (deviance(eta + change) > before + 1e-8) {
      change <- change / 2
    }
    eta <- eta + change
    if (before - deviance(eta) < 1e-7) break
  }
  fitted <- stats::plogis(eta)
  list(
    residual = y - fitted, fitted = fitted, events = y, coefficients = solved$coefficients, errors = solved$errors
  )
}

linear_regression <- function() {
  new_regression(
    unit = "difference in the outcome", between = TRUE, law = linear_law, refits = function(null) FALSE,
    information = function(null) length(null$residual),
    fit = function(y, design, stratum) {
      solved <- within_least_squares(y, design, stratum)
      c(solved, list(risk = drop(design %*% solved$coefficients)))
    },
    effects = function(x, null, scores) {
      rows <- length(null$residual)
      even <- list(values = cbind(rep(-1, rows), 1), chances = matrix(0.5, rows, 2), basis = qr.Q(qr(null$design)))
      squares <- score_columns(x, replace(null, names(even), even), Inf, 0)$variance
      # The null model's variance includes what the feature explains.
      unexplained <- pmax(0, 1 - scores$score^2 / squares / sum(null$residual^2)) * null$free / max(null$free - 1, 1)
      list(estimate = scores$score / squares, error = sqrt(scores$variance * unexplained) / squares, df = null$free - 1)
    }
  )
}

cox_regression <- function() {
  new_regression(
    unit = "log hazard ratio", fit = stratified_cox, law = martingale_law,
    effects = function(x, null, scores) offset_effects(x, null, FALSE),
    # A patient dies once, and the earliest sample has the longest follow-up.
    usable = function(outcome, patient) {
      later <- rank(event_times(outcome), ties.method = "min") + event_flags(outcome) / 2
      later == stats::ave(later, patient, FUN = max)
    }
  )
}

stratified_cox <- function(y, design, stratum) {
  fitter <- if (attr(y, "type") == "counting") survival::agreg.fit else survival::coxph.fit
  # A coefficient that runs off to infinity is warned of, and leaves the residuals sound.
  model <- suppressWarnings(fitter(
    design, y, stratum, numeric(nrow(y)), NULL, survival::coxph.control(), NULL, "efron", NULL
  ))
  events <- event_flags(y)
  residual <- unname(model$residuals)
  list(
    residual = residual, fitted = events - residual, coefficients = model$coefficients,
    errors = if (ncol(design) > 0) sqrt(diag(model$var)), risk = model$linear.predictors, events = events
  )
}
