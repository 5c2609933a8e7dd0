#' Compare models on the same splits and seeds
#'
#' Fits each model, scores it, and tests its difference from the reference model. Ablations are compared in the same
#' way. The result prints the patient-level differences first.
#'
#' @section Which test:
#' | `test` | Compares | Accounts for |
#' |---|---|---|
#' | `"delong"` | AUROC of the fits' predictions, each the mean over seeds | The choice of test patients |
#' | `"bootstrap"` | Every metric of those predictions, on the same resamples of patients | The same |
#' | `"corrected_t"` | The folds' scores (Nadeau and Bengio 2003) | The choice of training and test patients |
#'
#' The patient-level tests keep each patient's samples together. DeLong's has Welch's degrees of freedom, and the
#' resamples are those of [assess()]. All tests are two-sided. q-values are Benjamini and Hochberg's, over the models
#' within a test and metric.
#'
#' With folds they use the out-of-fold predictions, averaged over repeats. Samples are compared only within a fold,
#' since each fold has its own model and perhaps its own prevalence. Each patient also trains the other folds' models,
#' so the variance is doubled. For the same reason `"corrected_t"` takes the correlation of `k` folds' scores to be
#' `1 / (k - 1)`, at most a half, and gives repeats no credit but for their degrees of freedom.
#'
#' `seed_test` adds `"seed_wilcoxon"`, the TF-GateNet paper's test of scores paired by seed. It is for reproducing that
#' paper's tables, and does not tell which model is better. Every seed is scored on the same patients, so a lead that
#' is luck in the choice of patients repeats in every seed, and enough seeds make it significant.
#'
#' @section Clusters and checkpoints:
#' Graphs and inputs are prepared in the calling process, so workers need tfgatenet and no data folder. Results are the
#' same on threads and on any back end. If the nodes' processors differ, fix `instruction_set` in [fit_control()].
#'
#' With a `checkpoint`, each replicate is saved as it ends, and the same call resumes. Workers must see that folder. A
#' checkpoint from other data, models, seeds or settings is refused. A replicate that fails is reported, and the results
#' rest on the others.
#'
#' @param cohort A cohort with an outcome. [outcomes] says what differs if it is not of two classes.
#' @param models A named list of models. `NULL` is the elastic net and the papers' line-up for the kind of cohort, less
#'   the slow genomic [dense_net()] and any model whose package is missing. `"ablation"` is the paper's ablations.
#' @param seeds Distinct whole numbers, the same for every model and fold.
#' @param folds `NULL` for the cohort's own split, as in [fit()][fit.tfgatenet_cohort]; or as in [cross_validate()].
#' @param reference The name of the model that the others are compared with. By default the first.
#' @param control See [fit_control()].
#' @param BPPARAM A BiocParallel back end, such as `SnowParam(4)` or `BatchtoolsParam(20, "slurm")`. `NULL` uses
#'   threads.
#' @param checkpoint A folder in which to save finished replicates.
#' @param conf_level,resamples The level of the intervals, and the number of resamples of the patients.
#' @param seed The seed of the folds and the resamples.
#' @param seed_test Add the seed-paired Wilcoxon test; see the section.
#' @inheritParams cross_validate
#' @return A benchmark, with [autoplot()][autoplot.tfgatenet_benchmark] and `tidy()`. The tables of `what`:
#' * `"metrics"`: `model`, `metric`, then the mean (`estimate`), `sd` and number `n` of the seeds' scores, or with folds
#'   of the folds' scores. `pooled`, `pooled_low` and `pooled_high` score the mean prediction over seeds on all scored
#'   samples, compared within their folds, with an interval as in [assess()].
#' * `"differences"`: `model`, `reference`, `metric`, `test`, `difference` (model less reference), `conf_low`,
#'   `conf_high`, `p_value` and `q_value`.
#' * `"seeds"`, `"folds"`: the score of each replicate, and of each fit.
#' * `"predictions"`: each scored sample's `probability` of the second level.
#' * `"failures"`: what failed, and why.
#' @examples
#' models <- list(
#'   network = tf_gatenet(), no_gates = tf_gatenet(gate = FALSE), burden = baseline_model("burden")
#' )
#' result <- benchmark_models(example_cohort(), models, seeds = 1:3)
#' result
#' tidy(result, "differences")
#' @export
benchmark_models <- function(cohort, models = NULL, seeds = 1:10, folds = NULL, repeats = 1, external = NULL,
                             reference = NULL, control = fit_control(),
                             BPPARAM = NULL, # nolint: object_name_linter.
                             checkpoint = NULL, conf_level = 0.95, resamples = 2000, seed = 1, covariates = NULL,
                             seed_test = FALSE) {
  call <- environment()
  cohort <- checked_cohort(cohort)
  run <- new_run(seeds, control, BPPARAM, checkpoint, call)
  check_number(conf_level, 0, 1)
  check_count(resamples, min = 0, max = 1e6)
  check_flag(seed_test)
  models <- as_models(models, cohort, call)
  reference <- reference %||% names(models)[1]
  rlang::arg_match(reference, names(models))
  plan <- new_plan(cohort, folds, repeats, external, seed, call)
  models <- lapply(models, with_covariates, covariates, plan$cohort, call)
  scores <- score_runs(run_plan(plan, models, run, call), plan, conf_level, resamples, seed)
  scores$reference <- reference
  scores$differences <- difference_table(scores, reference, resamples, seed, seed_test)
  structure(scores, class = "tfgatenet_benchmark")
}

as_models <- function(models, cohort, call) {
  if (is.null(models)) {
    return(installed_models(paper_models(cohort)))
  }
  if (identical(models, "ablation")) {
    return(models_for(cohort)$ablations())
  }
  if (inherits(models, "tfgatenet_model")) {
    models <- list(models)
  }
  if (!is.list(models) || length(models) == 0) {
    cli::cli_abort("{.arg models} must be a named list of models, `NULL` or {.val ablation}.", call = call)
  }
  models <- Map(checked_model, models, list(cohort), sprintf("models[[%d]]", seq_along(models)), list(call))
  given <- rlang::names2(models)
  names(models) <- ifelse(nzchar(given), given, vapply(models, model_name, "", family_of(cohort$samples$outcome)))
  check_ids(names(models), "model", call)
  models
}

paper_models <- function(cohort) {
  kinds <- c("elastic_net", "logistic", "svm", "tree", "forest", "xgboost", models_for(cohort)$baselines)
  family <- family_of(cohort$samples$outcome)
  baselines <- Filter(function(model) serves(model, family), lapply(kinds, baseline_model))
  c(models_for(cohort)$papers(cohort), stats::setNames(baselines, vapply(baselines, model_name, "", family)))
}

installed_models <- function(models) {
  absent <- lapply(models, function(model) absent_packages(model[["packages"]]))
  lacking <- lengths(absent) > 0
  if (any(lacking)) {
    cli::cli_inform(c(
      "!" = "Left out for want of a package: {names(models)[lacking]}.",
      i = install_hint(unique(unlist(absent, use.names = FALSE)))
    ))
  }
  models[!lacking]
}

#' @rdname benchmark_models
#' @param x A benchmark.
#' @param what Which table. It may also be given as `type`.
#' @param ... Must be empty.
#' @export
tidy.tfgatenet_benchmark <- function(x, what = c("metrics", "differences", "seeds", "folds", "predictions", "failures"),
                                     ...) {
  score_table(x, chosen_table(what, ...))
}

#' @exportS3Method print tfgatenet_benchmark
print.tfgatenet_benchmark <- function(x, ...) {
  cli::cat_line(c(sprintf("<benchmark> %d models; %s", length(x$models), x$description), describe_failures(x$failures)))
  interval <- sprintf("Difference from %s, with %g%% intervals", x$reference, 100 * x$conf_level)
  metrics <- family_named(x$family)$headline
  by_test <- function(test) stats::setNames(rep_len(test, length(metrics)), metrics)
  print_differences(x, paste(interval, "over patients"), by_test(ifelse(metrics == "auroc", "delong", "bootstrap")))
  print_differences(x, paste(interval, "over folds (corrected t)"), by_test("corrected_t"))
  print_means(x)
  print_differences(x, "Seed-paired Wilcoxon test (training noise only)", by_test("seed_wilcoxon")[length(metrics)])
  invisible(x)
}

# `tests` are named by their metric.
print_differences <- function(x, title, tests) {
  parts <- Map(function(metric, test) {
    rows <- x$differences[x$differences$metric == metric & x$differences$test == test, ]
    shown <- sub(" [NA, NA]", "", with_interval(rows$difference, rows$conf_low, rows$conf_high, "+"), fixed = TRUE)
    stats::setNames(list(rows$model, shown, sprintf("%.3g", rows$q_value)), c("model", metric_titles[[metric]], "q"))
  }, names(tests), tests)
  if (any(x$differences$test %in% tests & !is.na(x$differences$p_value))) {
    columns <- c(parts[[1]][1], unlist(lapply(unname(parts), `[`, -1), recursive = FALSE))
    print_table(title, data.frame(columns, check.names = FALSE))
  }
}
