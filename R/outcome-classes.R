# What the families of two and of more classes share. The outcome is a factor, and labels count its levels from 0.
class_family <- function(...) {
  new_family(
    loss = "cross-entropy", figure = "confusion", strata = factor, describe = describe_counts, bind = bind_classes,
    types = function(levels) {
      list(prob = stats::setNames(probability_columns(levels), paste0(".pred_", levels)), class = ".pred_class")
    },
    contrasts = function(outcome) 1 * outer(as.integer(outcome), seq_len(nlevels(outcome)), "=="),
    explained = function(level) paste("probability of", level), shortfall = class_shortfall,
    overview = function(outcome) as.list(stats::setNames(table(outcome), paste("Outcome:", levels(outcome)))),
    # By name, so that a cohort may list its classes in another order.
    labels = function(outcome, levels) match_columns(as.character(outcome), levels) - 1L,
    as_outcome = function(labels, levels) factor(levels[labels + 1], levels),
    targets = function(outcome) list(labels = as.integer(outcome) - 1L), audit = function(outcome) {
      class_targets(factor(outcome))
    },
    regression = class_regression(),
    ...
  )
}

class_shortfall <- function(outcome, part) {
  quoted <- function(classes) toString(encodeString(classes, quote = "\""))
  classes <- levels(droplevels(outcome))
  if (length(classes) == 1) {
    paste("only one class,", quoted(classes))
  } else if (part == "train" && length(classes) < nlevels(outcome)) {
    paste("no sample of", quoted(setdiff(levels(outcome), classes)))
  }
}

# The columns of predict() and augment(). `shares` is samples by classes.
class_columns <- function(shares, class, levels) {
  columns <- lapply(seq_along(levels), function(k) unname(shares[, k]))
  c(stats::setNames(columns, probability_columns(levels)), list(.pred_class = factor(levels[class], levels)))
}

bind_classes <- function(outcomes, call) {
  # A cohort that has only the second class must not make it the reference.
  each <- lapply(outcomes, levels)
  levels <- distinct_labels(as.character(unlist(each[order(-lengths(each))])))
  if (any(vapply(each, function(own) is.unsorted(match(label_key(own), label_key(levels))), TRUE))) {
    cli::cli_abort(c(
      "The cohorts put the outcome's levels in different orders, so the reference is unclear.",
      i = "Give each the same with {.code as_cohort(cohort, levels = )}."
    ), call = call)
  }
  if (all(lengths(each) < 2)) {
    levels <- levels[order(!label_key(levels) %in% c(control_words, "primary"))]
  }
  factor(levels[match(label_key(unlist(lapply(outcomes, as.character))), label_key(levels))], levels)
}

# The column of a class named "class" gives way to that of the predicted class.
probability_columns <- function(levels) {
  names <- paste0(".pred_", levels)
  make.unique(c(".pred_class", names), sep = "_")[-1]
}

# What an audit asks of an outcome. `class` sorts the samples for the folds and for the choice of the best feature.
# Each of the `targets` is named after the class that it sets against the rest, and has the `family` and `label` to
# score on, a `contrast` that is high for that class, and which samples are `cases` and `controls`.
class_targets <- function(class) {
  levels <- if (nlevels(class) == 2) levels(class)[2] else levels(class)
  list(class = class, targets = lapply(stats::setNames(nm = levels), function(level) {
    is_case <- class == level
    list(family = "binary", label = is_case, contrast = is_case, cases = is_case, controls = !is_case)
  }))
}

observed_share <- function(flags) {
  function(rows, patients) share_interval(mean(flags[rows]), patients)
}

ranking_sums <- function(prediction, label, folds, resampler, threshold = 0.5) {
  sorted <- order(folds, -prediction, method = "radix")
  samples <- list(prediction[sorted], as.integer(label)[sorted], folds[sorted])
  resampler$sums(function(weights) two_class_sums(weights, samples[[1]], samples[[2]], samples[[3]], threshold), sorted)
}

imagined_auroc <- function(sums, case, control) {
  auroc <- with_imagined(sums$concordant / sums$pairs, sums$ranked_cases, case, share = ranked_share)
  with_imagined(auroc, sums$controls, control, share = ranked_share)
}
