# The model, told to use these clinical columns of the cohort.
with_covariates <- function(model, covariates, cohort, call) {
  if (is.null(covariates)) {
    if (isFALSE(model[["uses_features"]]) && !model$burden) {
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

# Reports the gaps in the covariates, and returns the samples with text for a number, or a value in another unit.
check_covariates <- function(fit, encoded, cohort, call) {
  refused <- logical(nrow(cohort))
  for (k in which(vapply(fit$recipe$terms, `[[`, "", "role") == "covariate")) {
    term <- fit$recipe$terms[[k]]
    values <- encoded$term_values[[k]]
    given <- clean_covariate(as.vector(cohort$samples[[match_columns(term$name, names(cohort$samples))]]), TRUE)
    given[is.na(values) & label_key(given) %in% c(null_tokens, "unknown")] <- NA
    is_text <- is.null(term$levels) & is.na(values) & !is.na(given)
    refuse(is_text, cohort, call, "{?has/have} no number for a covariate", sprintf(
      "%s was numeric in training, and holds text here: \"%s\".", term$name, given[is_text][1]
    ))
    refused <- refused | is_text
    unknown <- is.na(values) & !is_text
    unseen <- unique(given[unknown & !is.na(given)])
    if (any(unknown)) {
      is_systematic <- length(unseen) > 0 && mean(unknown) > 0.5 && nrow(cohort) > 1
      (if (is_systematic) cli::cli_warn else cli::cli_inform)(c(
        i = "{.val {term$name}} is unknown in {sum(unknown)} sample{?s}, and enters as its mean.",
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
