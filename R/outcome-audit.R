# What an audit asks of an outcome. `class` sorts the samples for the folds and for the choice of the best feature.
# Each of the `targets` is named after the class that it sets against the rest, and has the `kind` and `label` to score
# on, a `contrast` that is high for that class, and which samples are `cases` and `controls`.
audit_targets <- function(outcome) {
  switch(outcome_kind(outcome),
    continuous = class_targets(halves(outcome)),
    survival = {
      contrast <- log_rank_scores(outcome)
      target <- list(kind = "survival", label = outcome, contrast = contrast, cases = event_flags(outcome) == 1)
      list(
        class = factor(contrast > 0, c(FALSE, TRUE), c("later or no event", "earlier event")),
        targets = list("earlier event" = c(target, list(controls = TRUE)))
      )
    },
    class_targets(factor(outcome))
  )
}

class_targets <- function(class) {
  levels <- if (nlevels(class) == 2) levels(class)[2] else levels(class)
  list(class = class, targets = lapply(stats::setNames(nm = levels), function(level) {
    is_case <- class == level
    list(kind = "binary", label = is_case, contrast = is_case, cases = is_case, controls = !is_case)
  }))
}

halves <- function(outcome) {
  factor(rank(outcome) > (length(outcome) + 1) / 2, c(FALSE, TRUE), c("lower half", "upper half"))
}
