# What differs between the kinds of outcome: the graph's `link`; glmnet's `family`; the `types` of predict(), its
# default first; the `headline` metrics, the first of which tuning follows; and the metrics `shown` in a benchmark.
outcome_kinds <- list(
  binary = list(
    name = "an outcome of two classes", link = "logistic", family = "binomial", types = c("prob", "class"),
    headline = c("auroc", "auprc"), shown = c("auroc", "auprc", "f1", "accuracy", "mcc")
  ),
  multiclass = list(
    name = "a multiclass outcome", link = "softmax", family = "multinomial", types = c("prob", "class"),
    headline = c("macro_auroc", "log_loss"), shown = c("macro_auroc", "accuracy", "log_loss")
  ),
  continuous = list(
    name = "a continuous outcome", link = "identity", family = "gaussian", types = "numeric",
    headline = c("rmse", "r_squared"), shown = c("rmse", "mae", "r_squared")
  ),
  survival = list(
    name = "a survival outcome", link = "hazard", family = "cox", types = c("linear_pred", "survival"),
    headline = "c_index", shown = "c_index"
  )
)

outcome_kind <- function(outcome) {
  if (is.factor(outcome)) {
    if (nlevels(droplevels(outcome)) > 2) "multiclass" else "binary"
  } else {
    if (is.complex(outcome)) "survival" else "continuous"
  }
}

# For what is defined for two classes only. `x` is a fit or a cohort.
check_two_classes <- function(x, what, call = caller_env()) {
  kind <- if (inherits(x, "tfgatenet_fit")) x$outcome$kind else outcome_kind(x$samples$outcome)
  if (kind != "binary") {
    cli::cli_abort("{what} needs an outcome of two classes, and this is {outcome_kinds[[kind]]$name}.", call = call)
  }
}

# The groups that splits and folds keep in proportion.
outcome_strata <- function(outcome) {
  switch(outcome_kind(outcome),
    continuous = factor(ceiling(4 * rank(outcome) / length(outcome))),
    survival = droplevels(factor(event_flags(outcome), 0:1, c("censored", "event"))),
    factor(outcome)
  )
}

describe_outcome <- function(outcome) {
  known <- outcome[!is.na(outcome)]
  switch(outcome_kind(outcome),
    continuous = sprintf("continuous, %d known", length(known)),
    survival = sprintf("survival, %d known with %d events", length(known), sum(event_flags(known))),
    describe_counts(outcome)
  )
}

# What the known outcomes of one `part` of a split lack for training, or NULL.
outcome_shortfall <- function(outcome, part) {
  classes <- if (is.factor(outcome)) levels(droplevels(outcome))
  if (length(outcome) == 0) {
    "no labelled sample"
  } else if (length(classes) == 1) {
    paste("only one class,", encodeString(classes, quote = "\""))
  } else if (part == "train" && length(classes) < nlevels(outcome)) {
    paste("no sample of", toString(encodeString(setdiff(levels(outcome), classes), quote = "\"")))
  } else if (is.complex(outcome) && sum(event_flags(outcome)) == 0) {
    "no event"
  } else if (part == "train" && length(unique(outcome)) == 1) {
    "only one value of the outcome"
  }
}
