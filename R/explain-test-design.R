# What the tests compare: which samples, within which strata, and beside which covariates.

# The `cohort` of `x`, its `model`, the `features` and `assays` to test, and for the samples that take part their
# `rows`, `design` and `groups`.
tested_study <- function(x, covariates, strata, call) {
  if (inherits(x, "tfgatenet_fit")) {
    x <- checked_fit(x, "x", call)
    study <- list(cohort = x$cohort, model = x$model, features = x$recipe$features, assays = x$recipe$channels)
  } else {
    check_class(x, "tfgatenet_cohort", "a cohort or a fit", "x", call)
    x <- with_people_joined(checked_cohort(x, "x", call))
    study <- list(cohort = x, model = default_model(x), features = colnames(x), assays = names(x$assays))
  }
  samples <- study$cohort$samples
  if (all(is.na(samples$outcome))) {
    cli::cli_abort("The cohort has no outcome to test against.", call = call)
  }
  strata <- strata_columns(strata, samples, call)
  covariates <- covariates %||% study$model[["covariates"]]
  covariates <- if (length(covariates) > 0) with_covariates(list(), covariates, study$cohort, call)$covariates
  strata <- union(strata, Filter(function(name) names_matched_sets(samples[[name]]), covariates))
  study$covariates <- setdiff(covariates, strata)

  # Filling in a confounder would leave some of its confounding.
  known <- Reduce(`&`, lapply(samples[union(covariates, strata)], function(x) !is.na(clean_covariate(x))), TRUE)
  labelled <- !is.na(samples$outcome)
  if (any(labelled & !known)) {
    cli::cli_inform(c(i = "Left out {sum(labelled & !known)} sample{?s} with a missing covariate or stratum."))
  }
  rows <- which(labelled & known)
  study$rows <- rows[order(samples$sample[rows], method = "radix")]
  study$samples <- samples[study$rows, ]
  if (!is.null(lack <- outcome_lack(study$samples$outcome))) { # nolint: object_usage_linter.
    cli::cli_abort("There is nothing to test: those that take part have {lack}.", call = call)
  }
  study$regression <- family_of(study$samples$outcome)$regression
  study$design <- do.call(cbind, c(
    list(matrix(0, length(rows), 0)),
    lapply(covariate_terms(study$covariates, study$samples, call), function(term) {
      term_columns(term, covariate_values(term, study, call))
    })
  ))
  study$groups <- c(lapply(study$samples[strata], label_key), batch_groups(study, union(covariates, strata)))
  study
}

outcome_lack <- function(outcome) {
  present <- droplevels(tibble::tibble(outcome))$outcome
  if (length(present) == 0) "no sample" else family_of(present)$shortfall(present, "train")
}

strata_columns <- function(strata, samples, call) {
  columns <- setdiff(names(samples), c("sample", "outcome"))
  at <- match_columns(as.character(strata), columns)
  if (anyNA(at)) {
    cli::cli_abort(c(
      "{.arg strata} must name columns of the {.fn sample_table}, and {.val {strata[is.na(at)]}} {?is/are} none.",
      i = "It has {.val {first_few(columns, 20)}}."
    ), call = call)
  }
  columns[at]
}

# Many labels, nearly all of them shared, name pairs or centres. A coefficient for each would be overfitted.
names_matched_sets <- function(values) {
  labels <- stats::na.omit(clean_covariate(values))
  is_text <- is.factor(values) || mean(is.na(suppressWarnings(as.double(labels)))) > 0.5
  is_text && length(unique(labels)) > 10 && mean(labels %in% labels[duplicated(labels)]) > 0.8
}

# The studies and batches, unless the user has named them already.
batch_groups <- function(study, named) {
  columns <- names(study$samples)
  columns <- setdiff(c("study", columns[has_word(columns, c("batch", "plate"))]), named)
  groups <- lapply(study$samples[columns], function(values) as_codes(as_batches(values)))
  groups <- Filter(function(group) max(group) > 1, groups)
  lost <- names(Filter(function(group) is_confounded(group, study$samples$outcome), groups))
  if (length(lost) > 0) {
    cli::cli_warn(c(
      "{.field {lost}} all but {?determines/determine} the outcome, so samples are compared across {?it/them}.",
      "!" = "Any result may be a difference between studies or batches, and not between outcomes.",
      i = "To compare only within {.field {lost}}, use {.arg strata}."
    ), class = "tfgatenet_confounded")
  }
  groups[setdiff(names(groups), lost)]
}

# Whether comparing within the groups leaves under a tenth of the outcome's variation.
is_confounded <- function(group, outcome) {
  contrasts <- family_of(outcome)$contrasts(outcome)
  sum(centred_within(contrasts, group)^2) < 0.1 * sum(scale(contrasts, scale = FALSE)^2)
}

# The independent rows that some of the study's samples, `at`, make. Samples of one patient and outcome are one row. A
# patient with several outcomes is a stratum, and may add a row of means. `mean` turns samples into rows, and `samples`
# counts those in each.
tested_rows <- function(study, at, block, averaged) {
  patient <- as_codes(study$samples$patient[at])
  outcome <- study$samples$outcome[at]
  cell <- as_codes(paste(patient, as.character(outcome)))
  used <- which(study$regression$usable(outcome, patient) & (averaged | !duplicated(cell)))
  cell <- as_codes(cell[used])
  first <- used[!duplicated(cell)]
  within <- tabulate(patient[first])[patient[first]] > 1
  mean <- averaging(cell, used, length(at))
  part <- ifelse(within, "within", "between")
  if (study$regression$between && any(within)) {
    mean <- rbind(mean, averaging(as_codes(patient[first][within]), which(within), length(first)) %*% mean)
    first <- c(first, first[within][!duplicated(patient[first][within])])
    part <- c(part, rep("between", length(first) - length(part)))
  }

  groups <- c(lapply(study$groups, `[`, at), if (!is.null(block$panel)) list(block$panel))
  strata <- crossed_groups(lapply(groups, as_codes), length(at))
  responses <- lapply(study$regression$responses(outcome), function(y) {
    if (study$regression$between) as.vector(mean %*% y) else y[first]
  })
  list(
    mean = mean, samples = Matrix::rowSums(mean != 0), part = part, responses = responses,
    regression = study$regression,
    stratum = as_codes(ifelse(part == "within", -patient[first], strata$stratum[first])),
    design = as.matrix(mean %*% cbind(study$design[at, , drop = FALSE], block$terms, strata$indicators))
  )
}

# The matrix that averages the `members` of each `group`, out of `size`.
averaging <- function(group, members, size) {
  Matrix::sparseMatrix(group, members, x = 1 / tabulate(group)[group], dims = c(max(group), size))
}

# The finest grouping gives the strata. Crossing it with the others would break up matched sets, so they enter as
# indicators, as it does too for the patients who span it.
crossed_groups <- function(groups, samples) {
  counts <- vapply(groups, max, 0L)
  many <- counts > max_covariate_levels
  crossed <- unname(groups[union(which.max(counts), which(many))])
  list(
    stratum = as_codes(do.call(paste, c(list(integer(samples)), crossed))),
    indicators = do.call(cbind, lapply(groups[!many], function(group) 1 * outer(group, seq_len(max(group)), "==")))
  )
}
