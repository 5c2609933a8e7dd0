# A sample's prediction is one number: the probability of the second level, the value, or the log relative hazard. With
# several classes it is their probabilities, so that the samples' predictions are a list.

# Samples by seeds, from the `outputs` of the core or of a baseline, in which classes stand one below the other.
as_predictions <- function(outputs, fit) {
  if (fit$outcome$kind != "multiclass") {
    return(outputs * fit$outcome$spread + rep(fit$outcome$centre, each = nrow(outputs)))
  }
  samples <- nrow(outputs) / length(fit$levels)
  cell <- (row(outputs) - 1) %% samples + samples * (col(outputs) - 1)
  matrix(unname(split(as.vector(outputs), as.integer(cell))), samples)
}

# Samples by classes.
class_probabilities <- function(predictions) {
  do.call(rbind, predictions)
}

mean_prediction <- function(by_seed, fit) {
  if (is.list(by_seed)) {
    return(lapply(seq_len(nrow(by_seed)), function(sample) rep_len(mean_of(by_seed[sample, ]), length(fit$levels))))
  }
  calibrated(rowMeans(by_seed), fit)
}

# The columns of predict() and augment().
prediction_columns <- function(prediction, kind, levels) {
  if (kind %in% c("continuous", "survival")) {
    return(stats::setNames(list(prediction), if (kind == "continuous") ".pred" else ".pred_linear_pred"))
  }
  shares <- if (kind == "binary") cbind(1 - prediction, prediction) else class_probabilities(prediction)
  class <- if (kind == "binary") 1 + (prediction >= 0.5) else max.col(shares, "first")
  columns <- lapply(seq_along(levels), function(k) unname(shares[, k]))
  c(stats::setNames(columns, probability_columns(levels)), list(.pred_class = factor(levels[class], levels)))
}

# The column of a class named "class" gives way to that of the predicted class.
probability_columns <- function(levels) {
  names <- paste0(".pred_", levels)
  make.unique(c(".pred_class", names), sep = "_")[-1]
}

# Classes count from 0, and are matched by name, so that a cohort may list them in another order.
outcome_labels <- function(outcome, levels) {
  if (is.null(levels)) unclass(outcome) else match_columns(as.character(outcome), levels) - 1L
}

labels_as_outcome <- function(labels, levels) {
  if (is.complex(labels)) new_survival(labels) else if (is.null(levels)) labels else factor(levels[labels + 1], levels)
}

# What SHAP values add up to.
describe_explained <- function(kind, level) {
  switch(kind,
    continuous = "predicted value",
    survival = "log relative hazard",
    paste("probability of", level)
  )
}

describe_target <- function(fit) {
  switch(fit$outcome$kind,
    binary = paste(fit$levels[2], "against", fit$levels[1]),
    multiclass = toString(fit$levels),
    describe_outcome(fit$cohort$samples$outcome)
  )
}
