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

# A fit's `outcome`: its `kind`, and the `centre` and `spread` that turn what was learned into what is predicted.
outcome_scale <- function(outcome) {
  kind <- outcome_kind(outcome)
  if (kind == "continuous") {
    return(list(kind = kind, centre = mean(outcome), spread = stats::sd(outcome)))
  }
  list(kind = kind, centre = 0, spread = 1)
}

# The fields of a replicate that hold the outcome.
training_labels <- function(outcome) {
  scale <- outcome_scale(outcome)
  c(list(kind = scale$kind), switch(scale$kind,
    continuous = list(labels = (outcome - scale$centre) / scale$spread),
    survival = list(labels = event_times(outcome), events = event_flags(outcome)),
    list(labels = as.integer(outcome) - 1L)
  ))
}

# A network's design, made to predict this kind of outcome.
with_outcome_head <- function(design, outcome) {
  kind <- outcome_kind(outcome)
  if (kind == "binary") {
    return(design)
  }
  design$graph <- with_summed_heads(design$graph)
  design$graph$link <- outcome_kinds[[kind]]$link
  design$settings$follow_loss <- TRUE
  if (kind == "multiclass") {
    design$graph$outputs <- nlevels(outcome)
    # The engines give the gene layer a head for one output only.
    if (design$graph$blocks[[1]]$kind == "genes") {
      design$graph$blocks[[1]]$head_weight <- 0
    }
  }
  design
}

# Cox's likelihood leaves the level of the log hazard open, so each seed's is centred on the samples that it learned
# from. They also give the baseline hazard.
with_baseline_hazard <- function(fit, design) {
  if (fit$outcome$kind != "survival") {
    return(fit)
  }
  by_seed <- query_probabilities(fit, list(inputs = design$encoded, refused = FALSE), 1, NULL)
  fit$outcome$centre <- -unname(colMeans(by_seed))
  fit$outcome$baseline <- breslow_baseline(fit$cohort$samples$outcome[design$rows], rowMeans(by_seed) - mean(by_seed))
  fit
}
