#' Cross-validate a model
#'
#' Folds are stratified by outcome, and keep each patient's samples together. They cover all labelled samples, whatever
#' the cohort's own split; to keep a test split unseen, subset the cohort or use `external = "test"`. Each fit takes its
#' validation samples from its own training folds, and learns its preprocessing and choice of features there.
#'
#' A study that [split_cohort()] would leave out takes no part, except with `folds = "study"`.
#'
#' @inheritSection benchmark_models Clusters and checkpoints
#' @param model A model. By default that of [fit()][fit.tfgatenet_cohort].
#' @param folds A number of folds; or `"study"`, or another column of the [sample_table()], to leave out each of its
#'   values in turn. Samples with no value there are always trained on.
#' @param repeats How often to draw the folds afresh.
#' @param external A cohort on which to score every fit, as in the Dual-BINN paper; the held-out fold then serves for
#'   validation. Its patients who are also in `cohort` are left out and counted. `"test"` scores the cohort's own test
#'   split, and makes the folds of its training and validation samples.
#' @param covariates Clinical columns for every model, as in [fit()][fit.tfgatenet_cohort].
#' @inheritParams benchmark_models
#' @return A cross-validation, with [autoplot()][autoplot.tfgatenet_benchmark] and `tidy()`, whose tables are those of
#'   [benchmark_models()] without `model`. `estimate` is the mean over the folds in which a metric is defined, and `n`
#'   counts them. If no fold has both classes, as with one class a study, a metric that compares them is `NA`.
#' @examples
#' result <- cross_validate(example_cohort(), folds = 3, seeds = 1)
#' result
#' tidy(result)
#' @export
cross_validate <- function(cohort, model = NULL, folds = 5, repeats = 1, external = NULL, seeds = 1:5,
                           control = fit_control(),
                           BPPARAM = NULL, # nolint: object_name_linter.
                           checkpoint = NULL, conf_level = 0.95, resamples = 2000, seed = 1, covariates = NULL) {
  call <- environment()
  cohort <- checked_cohort(cohort)
  models <- one_model(model, cohort, call)
  run <- new_run(seeds, control, BPPARAM, checkpoint, call)
  check_number(conf_level, 0, 1)
  check_count(resamples, min = 0, max = 1e6)
  plan <- new_plan(cohort, folds %||% NA, repeats, external, seed, call)
  models <- lapply(models, with_covariates, covariates, plan$cohort, call)
  scores <- score_runs(run_plan(plan, models, run, call), plan, conf_level, resamples, seed)
  structure(scores, class = "tfgatenet_cross_validation")
}

one_model <- function(model, cohort, call) {
  model <- checked_model(model %||% default_model(cohort), cohort, "model", call)
  stats::setNames(list(model), model$name)
}

#' @rdname cross_validate
#' @param x A cross-validation.
#' @export
tidy.tfgatenet_cross_validation <- function(x, what = c("metrics", "folds", "seeds", "predictions", "failures"), ...) {
  table <- score_table(x, chosen_table(what, ...))
  table[names(table) != "model"]
}

#' @exportS3Method print tfgatenet_cross_validation
print.tfgatenet_cross_validation <- function(x, ...) {
  cli::cat_line(c(sprintf("<cross-validation> %s; %s", x$models, x$description), describe_failures(x$failures)))
  metrics <- x$metrics
  print_table(
    sprintf("Mean and SD over folds; pooled within folds, with %g%% intervals", 100 * x$conf_level),
    tibble::tibble(
      metrics[c("metric", "estimate", "sd", "n")],
      pooled = with_interval(metrics$pooled, metrics$pooled_low, metrics$pooled_high)
    )
  )
  invisible(x)
}
