#' How well a fit predicts
#'
#' Scores a fit on its test samples, or on another cohort. The second level of the outcome is the positive class.
#'
#' AUPRC is average precision. Intervals are percentiles over resamples of the patients, each with all of their
#' samples. They show the uncertainty from the choice of test patients, not that from training. A metric that is not
#' defined, such as AUROC for one class, is `NA`.
#'
#' @param fit A fit.
#' @param cohort A cohort with an outcome, whose labelled samples are scored. By default the fit's test split.
#' @param by_seed Score each seed's network, in place of their mean prediction.
#' @param keep_seen By default the patients that the fit was trained or validated on, known by their ids, are left out
#'   of `cohort` and counted. `TRUE` keeps them.
#' @param threshold The probability from which a sample is called positive.
#' @param conf_level,resamples,seed The level of the intervals, the number of resamples, and their seed.
#' @inheritParams predict.tfgatenet_fit
#' @return A tibble of `metric`, `estimate`, `conf_low` and `conf_high`, after `seed` if `by_seed`. The metrics are
#'   `auroc`, `auprc`, `f1`, `accuracy`, `balanced_accuracy`, `mcc`, `precision`, `recall`, `specificity` and `brier`.
#'   It has an [autoplot()][autoplot.tfgatenet_fit].
#' @examples
#' model <- fit(example_cohort(), seeds = 1:2)
#' assess(model)
#' assess(model, by_seed = TRUE)
#' @export
assess <- function(fit, cohort = NULL, by_seed = FALSE, keep_seen = FALSE, threshold = 0.5, conf_level = 0.95,
                   resamples = 2000, seed = 1, min_coverage = 0.5) {
  check_fit(fit)
  check_flag(by_seed)
  check_flag(keep_seen)
  check_number(threshold, 0, 1)
  check_number(conf_level, 0, 1)
  check_count(resamples, min = 0, max = 1e6)
  check_seed(seed)
  scored <- scored_samples(fit, cohort, keep_seen, min_coverage)
  patients <- match(scored$patient, unique(scored$patient))
  score <- function(probability) {
    summarise_resamples(resampled_metrics(probability, scored$label, patients, threshold, resamples, seed), conf_level)
  }
  table <- if (by_seed) {
    do.call(rbind, lapply(seq_along(fit$seeds), function(k) {
      tibble::tibble(seed = fit$seeds[k], score(scored$probabilities[, k]))
    }))
  } else {
    score(rowMeans(scored$probabilities))
  }
  tibble::new_tibble(table, scored = scored, class = "tfgatenet_assessment")
}

summarise_resamples <- function(metrics, conf_level) {
  metrics[is.nan(metrics)] <- NA
  tails <- c(1 - conf_level, 1 + conf_level) / 2
  limits <- unname(apply(metrics, 2, function(values) stats::quantile(values[-1], tails, na.rm = TRUE)))
  tibble::tibble(
    metric = colnames(metrics), estimate = unname(metrics[1, ]), conf_low = limits[1, ], conf_high = limits[2, ]
  )
}

# The `patient`, 0/1 `label` and `probabilities` by seed of the samples to score.
scored_samples <- function(fit, cohort, keep_seen = FALSE, min_coverage = 0.5, call = caller_env()) {
  if (is.null(cohort)) {
    rows <- split_rows(fit$cohort, "test")
    if (length(rows) == 0) {
      cli::cli_abort("The fit has no test samples. Give {.fn assess} another cohort.", call = call)
    }
    cohort <- fit$cohort[rows, ]
  } else {
    cohort <- cohort_to_predict(fit, cohort, call)
    cohort <- cohort[rows_to_score(fit, cohort$samples, keep_seen, call), ]
  }
  probabilities <- seed_probabilities(fit, cohort, min_coverage, call)
  predicted <- !is.na(probabilities[, 1])
  list(
    patient = cohort$samples$patient[predicted],
    label = outcome_labels(cohort$samples$outcome, fit$levels)[predicted],
    probabilities = probabilities[predicted, , drop = FALSE]
  )
}

# Levels are matched by name, so that a cohort may list them in another order.
outcome_labels <- function(outcome, levels) {
  match(label_key(outcome), label_key(levels)) - 1L
}

rows_to_score <- function(fit, samples, keep_seen, call) {
  labelled <- !is.na(samples$outcome)
  foreign <- unique(as.character(samples$outcome[labelled & is.na(outcome_labels(samples$outcome, fit$levels))]))
  if (!any(labelled) || length(foreign) > 0) {
    found <- if (any(labelled)) "has {.val {first_few(foreign)}}" else "has no outcome"
    cli::cli_abort(c(
      paste0("The model predicts {.val {fit$levels}}, and the cohort ", found, "."),
      i = "Set its outcome with {.code as_cohort(cohort, outcome = , levels = )}."
    ), call = call)
  }
  development <- fit$cohort$samples[split_rows(fit$cohort, c("train", "validation")), ]
  seen <- labelled & !keep_seen & (samples$patient %in% development$patient | samples$sample %in% development$sample)
  if (all(seen[labelled])) {
    cli::cli_abort(c(
      "Every labelled sample has the id of a patient that the fit was trained or validated on.",
      i = "Use {.code keep_seen = TRUE} to score them all the same, or if the ids are equal by chance."
    ), call = call)
  }
  if (any(seen)) {
    cli::cli_inform(c(i = "Left out {sum(seen)} sample{?s} of patients that the fit was trained or validated on."))
  }
  rows <- which(labelled & !seen)
  rows[order(samples$sample[rows], method = "radix")]
}
