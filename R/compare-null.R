#' Test a model against shuffled labels or a rewired prior
#'
#' Both refit the model many times, and rank its real score among those. The p-value is
#' `(1 + number at least as good) / (1 + number of refits)`, so 100 refits can give no less than 0.0099.
#'
#' `permutation_test()` asks whether the model has learned anything. It shuffles the labels within the training samples
#' and within the validation samples, and scores on the true test labels. Patients swap labels whole, with patients who
#' have as many samples. Where a few strong features carry the outcome, a model of shuffled labels can point along or
#' against them by chance, so the null distribution is wide.
#'
#' `rewiring_test()` asks whether the biology helps, or only the sparsity. It rewires as [rewire_prior()] does, but on
#' the built network: the edges from genes or metabolites to their first units, and those from TFs to targets. So every
#' unit keeps its exact numbers of edges on this cohort, and the network its number of parameters.
#'
#' @inheritSection benchmark_models Clusters and checkpoints
#' @param permutations,rewirings The number of refits.
#' @param seeds The seeds of the real fit. Each refit draws as many of its own.
#' @param seed The seed of the shuffles or rewirings, and of the folds.
#' @param folds `NULL` for the cohort's own split. With folds, as in [cross_validate()], a score is their mean.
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
                             checkpoint = NULL, seed = 1) {
  check_cohort(cohort)
  check_two_classes(cohort, "permutation_test()")
  call <- environment()
  check_count(permutations, max = 1e5)
  run <- new_run(seeds, control, BPPARAM, checkpoint, call)
  null_test("permutation", cohort, model, NULL, permutations, run, seed, call, function(job, seed) {
    job$cohort$samples$outcome <- with_own_seed(seed, shuffled_outcome(job$cohort))
    job
  })
}

#' @rdname permutation_test
#' @export
rewiring_test <- function(cohort, model = NULL, rewirings = 100, seeds = 1, folds = NULL, control = fit_control(),
                          BPPARAM = NULL, # nolint: object_name_linter.
                          checkpoint = NULL, seed = 1) {
  check_cohort(cohort)
  check_two_classes(cohort, "rewiring_test()")
  call <- environment()
  check_count(rewirings, max = 1e5)
  run <- new_run(seeds, control, BPPARAM, checkpoint, call)
  if (inherits(model, c("tfgatenet_baseline", "tfgatenet_dense")) || (is.list(model) && isFALSE(model[["masked"]]))) {
    cli::cli_abort("{model$name} has no prior to rewire.")
  }
  null_test("rewiring", cohort, model, folds, rewirings, run, seed, call, function(job, seed) {
    job$rewiring <- seed
    job
  })
}

# Within each of these `parts` of the split, patients swap their labels with others who have as many samples, which
# keeps a patient's samples alike.
shuffled_outcome <- function(cohort, parts = c("train", "validation")) {
  samples <- cohort$samples
  rows <- split_rows(cohort, parts)
  patient <- match(samples$patient[rows], unique(samples$patient[rows]))
  block <- 2 * tabulate(patient)[patient] + (samples$split[rows] == "train")
  draw <- sample.int(max(patient))
  replace(samples$outcome, rows[order(block, patient)], samples$outcome[rows[order(block, draw[patient])]])
}

# `scramble(job, seed)` makes a job of the null distribution from the real one.
null_test <- function(kind, cohort, model, folds, count, run, seed, call, scramble) {
  check_cohort(cohort, call = call)
  models <- one_model(model, cohort, call)
  plan <- new_plan(cohort, folds, 1, NULL, seed, call)
  seeds <- with_own_seed(seed, sample.int(.Machine$integer.max, count))
  refit <- function(k, job) {
    job$variant <- k
    # Refits that all began from the same weights would cluster around the score of those weights.
    job$seeds <- with_own_seed(seeds[k] - 1, sample.int(.Machine$integer.max, length(job$seeds)))
    scramble(job, seeds[k])
  }
  vary <- function(job) c(list(job), lapply(seq_len(count), refit, job))
  result <- run_plan(plan, models, run, call, vary, list(kind, seeds))

  # A score that lacks a seed or a fold is not comparable with the others.
  if (0 %in% result$failures$variant) {
    problem <- c("The real fit failed.", x = "{result$failures$error[result$failures$variant == 0][1]}")
    cli::cli_abort(problem, call = call)
  }
  runs <- Filter(function(run) !run$variant %in% result$failures$variant, result$runs)
  scores <- do.call(rbind, lapply(runs, function(run) point_metrics(run$probability, run$label)))
  variant <- vapply(runs, `[[`, 0L, "variant")
  scores <- rowsum(scores, variant, na.rm = TRUE) / rowsum(1 * !is.na(scores), variant)
  scores[is.nan(scores)] <- NA
  null <- scores[-1, , drop = FALSE]
  structure(
    list(
      kind = kind, model = names(models), description = plan$description, metrics = null_table(scores[1, ], null),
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
    gain <- (values - observed[[metric]]) * if (metric == "brier") -1 else 1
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
  x[[rlang::arg_match(what)]]
}

#' @export
print.tfgatenet_null_test <- function(x, ...) {
  cli::cat_line(c(sprintf("<%s test> %s; %s", x$kind, x$model, x$description), describe_failures(x$failures)))
  print_table("The real score among those of the refits", x$metrics[x$metrics$metric %in% c("auroc", "auprc"), ])
  invisible(x)
}
