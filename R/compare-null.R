#' Test a model against shuffled labels or a rewired prior
#'
#' Both refit the model many times, and rank its real score among those. The p-value is
#' `(1 + number at least as good) / (1 + number of refits)`, so 100 refits can give no less than 0.0099.
#'
#' `permutation_test()` asks whether the features say anything of the outcome, or with `covariates` anything more than
#' those do. It shuffles the outcomes within the training, the validation and the test samples.
#'
#' `rewiring_test()` asks whether the biology helps, or only the sparsity. It rewires as [rewire_prior()] does, but on
#' the built network: the edges from genes or metabolites to their first units, and those from TFs to targets. So every
#' unit keeps its exact numbers of edges on this cohort, and the network its number of parameters.
#'
#' @section Shuffles:
#' A patient's samples swap outcomes among themselves, as a matched design needs, and patients swap them whole with
#' patients who have as many samples. If the number of samples nearly fixes the class, they swap whatever their number.
#' That changes the shares of the classes, so only metrics whose chance level stays the same get a p-value.
#'
#' With `covariates`, every refit has them, and only samples for which they predict much the same outcome swap: those of
#' one stage, say, or two to four neighbours in a regression on the covariates. So the refits score as well as the
#' covariates allow.
#'
#' @inheritSection benchmark_models Clusters and checkpoints
#' @param permutations,rewirings The number of refits.
#' @param seeds The seeds of the real fit. Each refit draws as many of its own.
#' @param seed The seed of the shuffles or rewirings, and of the folds.
#' @param folds `NULL` for the cohort's own split. With folds, as in [cross_validate()], a score is their mean.
#' @param shuffle_test `FALSE` scores each refit on the true test labels, as in the Dual-BINN paper. That has less
#'   power, since a model of shuffled labels can point along a few strong features by chance.
#' @inheritParams cross_validate
#' @return A test, with [autoplot()][autoplot.tfgatenet_null_test] and `tidy()`. The tables of `what`:
#' * `"metrics"`: `metric`, the real `estimate`, `null_mean`, `null_sd`, the number `n` of refits, and `p_value`.
#' * `"null"`: `replicate`, `metric` and `estimate`.
#' * `"failures"`: what failed, and why.
#' @examples
#' cohort <- example_cohort("metabolomic")
#' permutation_test(cohort, permutations = 19)
#' rewiring_test(cohort, rewirings = 9)
#' @export
permutation_test <- function(cohort, model = NULL, permutations = 100, seeds = 1, control = fit_control(),
                             BPPARAM = NULL, # nolint: object_name_linter.
                             checkpoint = NULL, seed = 1, covariates = NULL, shuffle_test = TRUE) {
  call <- environment()
  check_count(permutations, max = 1e5)
  check_flag(shuffle_test)
  run <- new_run(seeds, control, BPPARAM, checkpoint, call)
  parts <- setdiff(split_parts, if (!shuffle_test) "test")
  null_test("permutation", cohort, model, covariates, NULL, permutations, run, seed, call, function(job, seeds) {
    shuffled_jobs(job, seeds, parts, job$model[["covariates"]])
  }, parts)
}

#' @rdname permutation_test
#' @export
rewiring_test <- function(cohort, model = NULL, rewirings = 100, seeds = 1, folds = NULL, control = fit_control(),
                          BPPARAM = NULL, # nolint: object_name_linter.
                          checkpoint = NULL, seed = 1, covariates = NULL) {
  call <- environment()
  check_count(rewirings, max = 1e5)
  run <- new_run(seeds, control, BPPARAM, checkpoint, call)
  null_test("rewiring", cohort, model, covariates, folds, rewirings, run, seed, call, function(job, seeds) {
    if (isFALSE(job$model[["masked"]])) {
      cli::cli_abort("{job$model$name} has no prior to rewire.", call = call)
    }
    lapply(seeds, function(seed) replace(job, "rewiring", seed))
  })
}

# `scramble(job, seeds)` makes the jobs of the null distribution from the real one, perhaps by shuffling some `parts`.
null_test <- function(scrambled, cohort, model, covariates, folds, count, run, seed, call, scramble, parts = NULL) {
  cohort <- checked_cohort(cohort, call = call)
  models <- one_model(model, cohort, call)
  plan <- new_plan(cohort, folds, 1, NULL, seed, call)
  models <- lapply(models, with_covariates, covariates, plan$cohort, call)
  seeds <- with_own_seed(seed, sample.int(.Machine$integer.max, count))
  refit <- function(job, k) {
    job$variant <- k
    # Refits that all began from the same weights would cluster around the score of those weights.
    job$seeds <- with_own_seed(seeds[k] - 1, sample.int(.Machine$integer.max, length(job$seeds)))
    job
  }
  # They are the same for every fold.
  outcomes <- NULL
  vary <- function(job) {
    jobs <- c(list(job), Map(refit, scramble(job, seeds), seq_len(count)))
    outcomes <<- lapply(jobs, function(job) job$cohort$samples$outcome)
    jobs
  }
  result <- run_plan(plan, models, run, call, vary, list(scrambled, seeds, parts))

  # A score that lacks a seed or a fold is not comparable with the others.
  if (0 %in% result$failures$variant) {
    problem <- c("The real fit failed.", x = "{result$failures$error[result$failures$variant == 0][1]}")
    cli::cli_abort(problem, call = call)
  }
  family <- family_of(plan$cohort$samples$outcome)
  runs <- Filter(function(run) !run$variant %in% result$failures$variant, result$runs)
  scores <- do.call(rbind, lapply(runs, function(run) {
    outcome <- outcomes[[run$variant + 1]][match(run$samples$sample, plan$cohort$samples$sample)]
    point_metrics(run$prediction, family$labels(outcome, run$levels), run$family)
  }))
  variant <- vapply(runs, `[[`, 0L, "variant")
  scores <- rowsum(scores, variant, na.rm = TRUE) / rowsum(1 * !is.na(scores), variant)
  scores[is.nan(scores)] <- NA
  null <- scores[-1, , drop = FALSE]
  metrics <- null_table(stats::setNames(scores[1, ], colnames(scores)), null)
  if (length(unique(lapply(outcomes, function(outcome) if (is.factor(outcome)) tabulate(outcome)))) > 1) {
    metrics$p_value[!metrics$metric %in% same_chance_level] <- NA
  }
  structure(
    list(
      scrambled = scrambled, model = names(models), description = plan$description, metrics = metrics,
      covariates = models[[1]][["covariates"]], headline = family$headline,
      null = tibble::tibble(
        replicate = as.integer(rownames(null))[row(null)], metric = colnames(null)[col(null)],
        estimate = as.vector(null)
      ),
      failures = result$failures
    ),
    class = "tfgatenet_null_test"
  )
}

null_table <- function(observed, null) {
  stack_rows(lapply(names(observed), function(metric) {
    values <- null[!is.na(null[, metric]), metric]
    gain <- (values - observed[[metric]]) * if (metric %in% lower_is_better) -1 else 1
    list(
      metric = metric, estimate = observed[[metric]], null_mean = mean_or_na(values), null_sd = stats::sd(values),
      n = length(values),
      p_value = if (length(values) > 0) (1 + sum(gain > -1e-12)) / (1 + length(values)) else NA_real_
    )
  }))
}

#' @rdname permutation_test
#' @param x A test.
#' @export
tidy.tfgatenet_null_test <- function(x, what = c("metrics", "null", "failures"), ...) {
  x[[chosen_table(what, ...)]]
}

#' @exportS3Method print tfgatenet_null_test
print.tfgatenet_null_test <- function(x, ...) {
  cli::cat_line(c(sprintf("<%s test> %s; %s", x$scrambled, x$model, x$description), describe_failures(x$failures)))
  beside <- if (!is.null(x$covariates)) paste(", all with", toString(x$covariates))
  print_table(paste0("The real score among those of the refits", beside), x$metrics[x$metrics$metric %in% x$headline, ])
  invisible(x)
}
