# A family answers every question about one kind of outcome, so that no other code asks which kind it has.
# A `label` is an outcome as metrics take it, and a `prediction` has one item a sample: a number, or with several
# classes their probabilities. `scored` has both, as from as_scored().
#
#   name, noun          what a fit stores, and what a message calls it
#   claims(outcome)     whether a sample table's outcome is of this family
#   link, loss          of a network, and its loss in words
#   follows             the measure of the validation samples that a fit reports
#   thresholded         whether a prediction is one probability, with a threshold, curves and a head for each layer
#   types               of predict(): the columns of each, for some `levels`. The first is the default
#   curves              for a type that gives a curve over time, a function of the fit, those columns and the times
#   headline, shown     the metrics that are printed first, and those of a benchmark's table. Tuning follows the first
#   figure              the plot of predictions against what was observed
#   footnote, method    what a report says of its values and of its metrics, if anything
#   strata(outcome)     the groups that splits and folds keep in proportion
#   contrasts(outcome)  columns of numbers that tell the samples apart
#   describe(outcome), target(fit), explained(level), overview(outcome)   its words, and its summary for a report
#   shortfall(outcome, part)      what a part of a split lacks for training, or NULL
#   bind(outcomes, call)          those of several cohorts as one
#   labels(outcome, levels), as_outcome(labels, levels)
#   outputs(levels)               the number of a learner's outputs
#   scale(outcome)                the `centre` and `spread` that turn what was learned into what is predicted
#   targets(outcome)              what a learner is given: `labels`, and perhaps `events`
#   classical                     what the baselines' libraries are told; see new_classical()
#   settle(learned, outcome, predict)   what a fit learns of the outcome after training, from `predict()`, by seed
#   predictions(outputs, fit)     samples by seeds, from a learner's outputs, which stand one below the other
#   average(by_seed, fit), columns(prediction, levels)
#   metrics(prediction, label, folds, resampler, ...)   see outcome_metrics()
#   regression                    see new_regression()
#   audit(outcome)                see class_targets()
#   calibration(scored, fit, bins)   `groups` from calibration_curve(), their `measure`, and whether they are `shares`
#   calibrator                    see calibrated()
#   as_outputs(prediction), as_prediction(outputs)   to and from a matrix of samples by outputs
#   rank_scores(outcome, high)    what a rank test sets a gate against; `high` marks one of the audit's classes
outcome_families <- function() {
  # The first that claims an outcome has it.
  list(
    survival = survival_family, multiclass = multiclass_family, binary = binary_family, continuous = continuous_family
  )
}

# What holds for a prediction of one number, unless `...` says otherwise.
new_family <- function(...) {
  usual <- list(
    follows = "validation_loss", thresholded = FALSE, outputs = function(levels) 1,
    labels = function(outcome, levels) outcome, as_outcome = function(labels, levels) labels,
    scale = function(outcome) list(centre = 0, spread = 1), settle = function(learned, outcome, predict) learned,
    predictions = function(outputs, fit) outputs * fit$outcome$spread + rep(fit$outcome$centre, each = nrow(outputs)),
    as_outputs = function(prediction) matrix(prediction), as_prediction = as.vector,
    rank_scores = function(outcome, high) as.double(high),
    average = function(by_seed, fit) calibrated(rowMeans(by_seed), fit)
  )
  own <- rlang::dots_list(..., .homonyms = "last")
  replace(usual, names(own), own)
}

family_named <- local({
  made <- new.env()
  function(name) rlang::env_cache(made, name, outcome_families()[[name]]())
})

family_of <- function(outcome) {
  Find(function(family) family$claims(outcome), lapply(names(outcome_families()), family_named))
}

fit_family <- function(fit) {
  family_named(fit$outcome$family)
}

outcome_strata <- function(outcome) {
  family_of(outcome)$strata(outcome)
}

describe_outcome <- function(outcome) {
  family_of(outcome)$describe(outcome)
}

check_thresholded <- function(family, what, call = caller_env()) {
  if (!family$thresholded) {
    cli::cli_abort("{what} needs an outcome of two classes, and this is {family$noun}.", call = call)
  }
}

bind_outcomes <- function(outcomes, call) {
  known <- !vapply(outcomes, function(outcome) all(is.na(outcome)), TRUE)
  first <- outcomes[[which.max(known)]]
  families <- lapply(c(list(first), outcomes[known]), family_of)
  if (!all(vapply(families, function(family) identical(family$bind, families[[1]]$bind), TRUE))) {
    nouns <- unique(vapply(families, `[[`, "", "noun")) # nolint: object_usage_linter.
    cli::cli_abort("Some cohorts have {nouns[1]}, and others have {nouns[-1]}.", call = call)
  }
  outcomes[!known] <- lapply(outcomes[!known], function(outcome) first[rep(NA_integer_, length(outcome))])
  families[[1]]$bind(outcomes, call)
}
