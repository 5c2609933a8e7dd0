# The model, told to use these clinical columns of the cohort.
with_covariates <- function(model, covariates, cohort, call) {
  if (is.null(covariates)) {
    if (identical(model$settings[["kind"]], "clinical")) {
      cli::cli_abort("The clinical baseline needs {.arg covariates}.", call = call)
    }
    return(model)
  }
  clinical <- setdiff(names(cohort$samples), setdiff(sample_columns, "study"))
  if (!is.character(covariates) || length(covariates) == 0 || anyNA(covariates)) {
    cli::cli_abort("{.arg covariates} must name clinical columns of the {.fn sample_table}.", call = call)
  }
  at <- match_columns(covariates, clinical)
  if (anyNA(at)) {
    cli::cli_abort(c(
      "The cohort has no clinical column {.val {covariates[is.na(at)]}}.",
      i = "It has {.val {first_few(clinical, 20)}}."
    ), call = call)
  }
  model$covariates <- unique(clinical[at])
  learned <- !is.na(cohort$samples$outcome) & !cohort$samples$split %in% "test"
  for (name in model$covariates) {
    check_covariate_leak(name, clean_covariate(cohort$samples[[name]])[learned], cohort$samples$outcome[learned], call)
  }
  model
}

match_columns <- function(wanted, names) {
  data.table::fcoalesce(match(wanted, names), match(label_key(wanted), label_key(names)))
}

# Numbers, also where a file's text holds nothing else; or else labels.
clean_covariate <- function(values, as_labels = is.factor(values)) {
  labels <- replace(trimws(as.character(values)), is_missing_label(as.character(values)), NA)
  numbers <- if (is.numeric(values)) as.double(values) else suppressWarnings(as.double(labels))
  if (!as_labels && identical(is.na(numbers), is.na(labels))) numbers else labels
}

# A covariate must neither be the outcome under another name, nor be recorded for one outcome only.
check_covariate_leak <- function(name, values, outcome, call) {
  if (is_outcome_itself(values, outcome)) {
    cli::cli_abort("The covariate {.val {name}} is the outcome itself.", call = call)
  }
  outcome <- outcome_strata(outcome)
  missing <- tapply(is.na(values), outcome, mean)
  gaps <- table(is.na(values), outcome)
  if (diff(range(missing)) > 0.3 && suppressWarnings(stats::chisq.test(gaps))$p.value < 0.001) {
    cli::cli_abort(c(
      "Whether the covariate {.val {name}} is missing gives the outcome away.",
      x = "It is missing for {paste0(round(100 * missing), '% of ', names(missing))}.",
      i = "Leave it out of {.arg covariates}."
    ), call = call)
  }
}

is_outcome_itself <- function(values, outcome) {
  strata <- outcome_strata(outcome)
  pairs <- distinct_rows(list(value = values, outcome = as.integer(strata)))
  if (all(!is.na(values), nlevels(strata) > 1, nrow(pairs) == nlevels(strata), !anyDuplicated(pairs$value))) {
    return(TRUE)
  }
  # A value or a time in other units, or logged, has the same ranks.
  !is.factor(outcome) && is.numeric(values) && sum(!is.na(values)) >= 10 && isTRUE(
    abs(suppressWarnings(stats::cor(values, as.matrix(outcome)[, 1], "pairwise.complete.obs", "spearman"))) > 0.9999
  )
}

max_covariate_levels <- 50

covariate_terms <- function(names, training, call) {
  lapply(names, function(name) {
    values <- clean_covariate(training[[name]])
    check_finite_covariate(name, values, call)
    term <- if (is.numeric(values)) numeric_term(name, "covariate", values) else factor_term(name, label_key(values))
    if (is.null(term)) {
      cli::cli_abort("The covariate {.val {name}} does not vary among the training samples.", call = call)
    }
    text <- term$levels[is.na(suppressWarnings(as.double(term$levels)))]
    if (length(term$levels) > max_covariate_levels || (length(text) > 0 && length(term$levels) - length(text) > 10)) {
      cli::cli_abort(c(
        "The covariate {.val {name}} has {length(term$levels)} different labels, such as {.val {first_few(text, 3)}}.",
        i = "Make it numeric, or a factor of at most {max_covariate_levels} levels."
      ), call = call)
    }
    term
  })
}

check_finite_covariate <- function(name, values, call) {
  if (is.numeric(values) && any(is.infinite(values))) {
    cli::cli_abort("The covariate {.val {name}} has an infinite value.", call = call)
  }
}

# The covariate in a cohort to be encoded. A level that training never saw counts as missing.
covariate_values <- function(term, cohort, call) {
  at <- match_columns(term$name, names(cohort$samples))
  if (is.na(at)) {
    cli::cli_abort(c(
      "The model needs the covariate {.val {term$name}}, and the new data lack it.",
      i = "Add it with {.code sample_table(cohort) <- }."
    ), call = call)
  }
  values <- clean_covariate(as.vector(cohort$samples[[at]]), as_labels = !is.null(term$levels))
  if (is.null(term$levels) && !is.numeric(values)) {
    cli::cli_abort("The covariate {.val {term$name}} was numeric in training, and holds text here.", call = call)
  }
  check_finite_covariate(term$name, values, call)
  if (is.null(term$levels)) values else term$levels[match(label_key(values), term$levels)]
}

# Reports the gaps in the covariates, and returns the samples with a value that must be in another unit.
check_covariates <- function(fit, encoded, cohort, call) {
  refused <- logical(nrow(cohort))
  for (k in which(vapply(fit$inputs$terms, `[[`, "", "kind") == "covariate")) {
    term <- fit$inputs$terms[[k]]
    values <- encoded$term_values[[k]]
    given <- clean_covariate(as.vector(cohort$samples[[match_columns(term$name, names(cohort$samples))]]), TRUE)
    unseen <- unique(given[is.na(values) & !is.na(given)])
    if (anyNA(values)) {
      is_systematic <- length(unseen) > 0 && mean(is.na(values)) > 0.5 && nrow(cohort) > 1
      (if (is_systematic) cli::cli_warn else cli::cli_inform)(c(
        i = "{.val {term$name}} is unknown in {sum(is.na(values))} sample{?s}, and enters as its mean.",
        "!" = if (length(unseen) > 0) "Training had {.val {term$levels}}, and never {.val {first_few(unseen)}}."
      ))
    }
    if (!is.null(term$plausible)) {
      far <- (values < term$plausible[1] | values > term$plausible[2]) %in% TRUE
      refuse(far, cohort, call, "{?has/have} an implausible value of a covariate", sprintf(
        "%s ran from %g to %g in training, and is %g here. Is it in another unit?",
        term$name, term$range[1], term$range[2], values[far][1]
      ))
      refused <- refused | far
    }
  }
  refused
}
