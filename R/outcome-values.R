control_words <- c(
  "control", "controls", "ctrl", "healthy control", "healthy", "normal", "negative", "none", "no", "false", "0"
)

# A factor with the reference first, a numeric vector for a continuous outcome, or as from new_survival().
as_outcome <- function(values, levels = NULL, call = caller_env()) {
  if (survival::is.Surv(values)) {
    return(survival_outcome(values, levels, call))
  }
  if (is.numeric(values) && any(is.nan(values) | is.infinite(values))) {
    cli::cli_abort("The outcome holds NaN or Inf. Use `NA` for a sample with no outcome.", call = call)
  }
  values <- declared_text(values)
  labels <- trim_label(as.character(values))
  labels[is_missing_label(labels)] <- NA
  if (is.null(levels)) {
    if (!is.factor(values) && is_continuous(labels)) {
      return(as.numeric(if (is.numeric(values)) values else labels))
    }
    levels <- if (is.factor(values)) distinct_labels(levels(values)) else default_levels(labels, call)
  } else {
    levels <- declared_text(as.character(levels))
    check_levels(levels, labels, call)
  }
  factor(levels[match(label_key(labels), label_key(levels))], levels)
}

is_continuous <- function(labels) {
  numbers <- suppressWarnings(as.numeric(unique(labels[!is.na(labels)])))
  length(numbers) > 2 && all(is.finite(numbers))
}

distinct_labels <- function(labels) {
  labels[!is_missing_label(labels) & !duplicated(label_key(labels))]
}

default_levels <- function(labels, call) {
  found <- distinct_labels(labels)
  if (length(found) < 2) {
    return(found)
  }
  is_control <- label_key(found) %in% control_words
  if (length(found) > 2 || sum(is_control) != 1) {
    cli::cli_abort(c(
      "Cannot tell the reference level of the outcome, whose values are {.val {first_few(found, 20)}}.",
      i = "Give {.arg levels}: the values to keep, reference first."
    ), call = call)
  }
  found[order(!is_control)]
}

check_levels <- function(levels, labels, call) {
  if (length(levels) < 2 || anyNA(levels) || anyDuplicated(label_key(levels))) {
    cli::cli_abort("{.arg levels} must list two or more different values, reference first.", call = call)
  }
  found <- distinct_labels(unique(labels))
  unused <- levels[!label_key(levels) %in% label_key(found)]
  unlisted <- found[!label_key(found) %in% label_key(levels)]
  if (length(found) > 0 && length(unused) == length(levels)) {
    cli::cli_abort("{.arg levels} match no sample. The outcome's values are {.val {first_few(found, 20)}}.",
      call = call
    )
  }
  if (length(unused) > 0 && length(unlisted) > 0) {
    cli::cli_warn(c(
      "No sample has {.or {.val {unused}}} of {.arg levels}. Is it misspelt?",
      i = "Samples with {.or {.val {first_few(unlisted)}}} get no outcome."
    ))
  }
}

# The column of `table` that `outcome` names, in any letter case.
outcome_column <- function(table, outcome, call = caller_env()) {
  check_string(outcome, call = call)
  at <- match_columns(outcome, names(table))
  if (is.na(at)) {
    cli::cli_abort(c(
      "Unknown {.arg outcome}: there is no column {.val {outcome}}.",
      i = "The columns are {.val {first_few(names(table), 20)}}."
    ), call = call)
  }
  table[[at]]
}

learnable_outcome <- function(outcome, call) {
  if (all(is.na(outcome))) {
    cli::cli_abort(c(
      "The cohort has no outcome to learn.",
      i = "Name one with {.code as_cohort(cohort, outcome = , levels = )}."
    ), call = call)
  }
  if (!is.factor(outcome)) {
    return(outcome)
  }
  present <- levels(droplevels(outcome))
  if (length(present) == 1) {
    cli::cli_abort("The outcome has only one class, {.val {present}}. Training needs two.", call = call)
  }
  factor(outcome, present, ordered = FALSE)
}

is_outcome_itself <- function(values, outcome) {
  strata <- outcome_strata(outcome)
  pairs <- distinct_rows(list(value = values, outcome = as.integer(strata)))
  if (all(!is.na(values), nlevels(strata) > 1, nrow(pairs) == nlevels(strata), !anyDuplicated(pairs$value))) {
    return(TRUE)
  }
  # A value or a time in other units, or logged, has the same ranks.
  !is.factor(outcome) && is.numeric(values) && sum(!is.na(values)) >= 10 && isTRUE(
    abs(suppressWarnings(stats::cor(values, cbind(unclass(outcome))[, 1], "complete.obs", "spearman"))) > 0.9999
  )
}

is_copy_of_outcome <- function(column, outcome) {
  if (survival::is.Surv(outcome)) {
    return(is_part_of_surv(column, outcome))
  }
  identical(as.vector(column), as.vector(unname(outcome)))
}

# One value a sample, as an outcome of any family has.
is_plain_column <- function(column) {
  survival::is.Surv(column) || (is.atomic(column) && is.null(dim(column)))
}
