#' How well a fit predicts
#'
#' Scores a fit on its test samples, or on another cohort. The second level of the outcome is the positive class.
#'
#' AUPRC is average precision. A metric that is not defined, such as AUROC for one class, is `NA`.
#'
#' @section Intervals:
#' They show the uncertainty from the choice of test patients, not that from training. They are percentiles of a
#' Bayesian bootstrap, in which each patient gets a random weight for all of their samples. A few patients may all be
#' predicted well by luck, so each resample also has an imagined patient, who is predicted as well or as badly as can be
#' by the toss of a coin. For a proportion, such as recall, that is the mid-p interval. It keeps the level on small and
#' unbalanced test sets, and makes no difference on large ones.
#'
#' @section External validation:
#' On another cohort there are more rows:
#' * `calibration_intercept`, the shift in log odds that would make the mean prediction right (0 is ideal), and
#'   `calibration_slope`, the coefficient of the log odds in a logistic regression (1 is ideal; below it the model is
#'   too sure). Their intervals are Wald's, with the larger of the model's variance and that clustered by patient. They
#'   are `NA` for one class, and the slope also where the predictions separate the classes. With several classes each
#'   `class` is set against the rest. For a continuous outcome they are the mean of observed less predicted, and the
#'   least-squares slope. For survival they are the log of observed over expected events, and Cox's coefficient.
#' * `correct_rate`, the accuracy within each source, which the column `source` names.
#'
#' @param fit A fit.
#' @param calibration Add the calibration intercept and slope.
#' @param source The column of the [sample_table()] by which to give the correct rate, or `NULL`.
#' @param cohort A cohort with an outcome, whose labelled samples are scored. By default the fit's test split.
#' @param by_seed Score each seed's network, in place of their mean prediction.
#' @param keep_seen By default the patients that the fit was trained or validated on, as [find_overlap()] knows them,
#'   are left out of `cohort` and counted. `TRUE` keeps them.
#' @param threshold The probability from which a sample is called positive.
#' @param conf_level,resamples,seed The level of the intervals, the number of resamples (0 for no intervals), and their
#'   seed.
#' @inheritParams predict.tfgatenet_fit
#' @return A tibble of `metric`, `estimate`, `conf_low` and `conf_high`, after `seed` if `by_seed`. The metrics are
#'   `auroc`, `auprc`, `f1`, `accuracy`, `balanced_accuracy`, `mcc`, `precision`, `recall`, `specificity` and `brier`.
#'   [outcomes] lists those of other outcomes. It has an [autoplot()][autoplot.tfgatenet_fit].
#' @examples
#' model <- fit(example_cohort(), seeds = 1:2)
#' assess(model)
#' assess(model, by_seed = TRUE)
#' @export
assess <- function(fit, cohort = NULL, by_seed = FALSE, keep_seen = FALSE, threshold = 0.5, conf_level = 0.95,
                   resamples = 2000, seed = 1, min_coverage = 0.5, calibration = !is.null(cohort),
                   source = if (!is.null(cohort)) "study", check_burden = TRUE) {
  fit <- checked_fit(fit)
  check_flag(by_seed)
  check_flag(keep_seen)
  check_flag(calibration)
  if (!missing(threshold)) {
    check_thresholded(fit_family(fit), "`threshold`")
  }
  check_number(threshold, 0, 1)
  check_number(conf_level, 0, 1)
  check_count(resamples, min = 0, max = 1e6)
  check_seed(seed)
  scored <- scored_samples(fit, cohort, keep_seen, min_coverage, check_burden)
  patients <- as_codes(scored$patient)
  sources <- if (!is.null(source)) sample_column(scored$samples, source)
  resample <- function(prediction, rows = TRUE) {
    part <- list(prediction = prediction[rows], label = scored$label[rows], patient = patients[rows])
    summarise_resamples(outcome_metrics(scored$family, part, resamples, seed, threshold), conf_level)
  }
  score <- function(prediction) {
    table <- resample(prediction)
    stack_rows(fill = TRUE, list(
      table, if (calibration) calibration_metrics(prediction, scored$label, patients, fit, conf_level),
      correct_rates(table, sources, function(rows) resample(prediction, rows))
    ))
  }
  table <- if (by_seed) {
    do.call(rbind, lapply(seq_along(fit$seeds), function(k) {
      tibble::tibble(seed = fit$seeds[k], score(scored$by_seed[, k]))
    }))
  } else {
    score(scored$prediction)
  }
  tibble::new_tibble(table, scored = scored[names(scored) != "samples"], class = "tfgatenet_assessment")
}

sample_column <- function(samples, name, arg = rlang::caller_arg(name), call = caller_env()) {
  check_string(name, arg, call)
  if (!name %in% names(samples)) {
    cli::cli_abort("{.arg {arg}} must name a column of the sample table, and {.val {name}} is none.", call = call)
  }
  as.character(samples[[name]])
}

correct_rates <- function(table, sources, resample) {
  known <- sort(unique(as.character(sources)), method = "radix")
  if (length(known) == 0 || !"accuracy" %in% table$metric) {
    return(NULL)
  }
  rates <- do.call(rbind, lapply(known, function(source) {
    if (all(sources %in% source)) table else resample(sources %in% source)
  }))
  rates <- rates[rates$metric == "accuracy", ]
  rates$metric <- "correct_rate"
  tibble::tibble(rates, source = known)
}

# The `samples` to score, with their `patient`, `label` and `family`, the fit's `prediction`, and those `by_seed`.
scored_samples <- function(fit, cohort, keep_seen = FALSE, min_coverage = 0.5, check_burden = TRUE,
                           call = caller_env()) {
  if (is.null(cohort)) {
    rows <- split_rows(fit$cohort, "test")
    if (length(rows) == 0) {
      cli::cli_abort("The fit has no test samples. Give {.fn assess} another cohort.", call = call)
    }
    cohort <- fit$cohort[rows, ]
  } else {
    cohort <- cohort_to_predict(fit, cohort, call)
    cohort <- with_people_joined(cohort[rows_to_score(fit$cohort, cohort, keep_seen, call, fit[["calibrated_on"]]), ])
  }
  as_scored(fit, cohort$samples, seed_predictions(fit, cohort, min_coverage, call, check_burden))
}

as_scored <- function(fit, samples, by_seed) {
  predicted <- !is.na(by_seed[, 1])
  by_seed <- by_seed[predicted, , drop = FALSE]
  family <- fit_family(fit)
  list(
    samples = samples[predicted, ],
    patient = samples$patient[predicted],
    label = family$labels(samples$outcome, fit$levels)[predicted],
    family = family$name, levels = fit$levels,
    prediction = family$average(by_seed, fit),
    by_seed = calibrated(by_seed, fit)
  )
}

# The rows of `cohort` on which to score a model of the cohort `learned`. `also_seen` are other samples that it saw.
rows_to_score <- function(learned, cohort, keep_seen, call, also_seen = NULL) {
  samples <- cohort$samples
  levels <- levels(learned$samples$outcome)
  labelled <- !is.na(samples$outcome)
  family <- family_of(learned$samples$outcome)
  if (is.null(levels) && (family$name != family_of(samples$outcome)$name || !any(labelled))) {
    cli::cli_abort("The model predicts {family$noun}, and the cohort has none.", call = call)
  }
  foreign <- unique(as.character(samples$outcome[labelled & is.na(family$labels(samples$outcome, levels))]))
  if (!any(labelled) || length(foreign) > 0) {
    found <- if (any(labelled)) "has {.val {first_few(foreign)}}" else "has no outcome"
    cli::cli_abort(c(
      paste0("The model predicts {.val {levels}}, and the cohort ", found, "."),
      i = "Set its outcome with {.code as_cohort(cohort, outcome = , levels = )}."
    ), call = call)
  }
  seen <- labelled & !keep_seen
  if (!keep_seen) {
    shared <- find_overlap(learned[split_rows(learned, c("train", "validation")), ], cohort)
    seen <- seen & (samples$sample %in% c(shared$sample_b, also_seen$sample) | samples$patient %in% also_seen$patient)
  }
  if (all(seen[labelled])) {
    cli::cli_abort(c(
      "Every labelled sample has the id of a patient that the fit was trained or validated on.",
      i = "If the ids are equal by chance, rename the samples. {.fn assess} also takes {.code keep_seen = TRUE}."
    ), call = call)
  }
  if (any(seen)) {
    cli::cli_inform(c(i = "Left out {sum(seen)} sample{?s} of patients that the fit was trained or validated on."))
  }
  rows <- which(labelled & !seen)
  rows[order(samples$sample[rows], method = "radix")]
}
