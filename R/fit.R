#' Train a model on a cohort
#'
#' Trains one network for each seed on the cohort's training samples, and keeps the epoch of each that scores best on
#' the validation samples. The test samples take no part. The fit predicts with the mean over its seeds. If some seeds
#' fail, a warning says why and the fit holds the others. In the default presets the training and validation samples are
#' pooled, and each seed validates on its own fifth of them.
#'
#' @section The split:
#' A cohort with no split gets one that is stratified by outcome and keeps each person in one part (see
#' [split_cohort()]): 80, 10 and 10%, or down to 60, 20 and 20% where the rarer class has fewer than 100 samples.
#'
#' A split may be given in part. Mark only the test samples, and the others are learned from; mark only the training
#' samples, and the others are the test. Otherwise a sample with no part joins its patient, or else training and
#' validation. If a split has no validation samples, they are taken from its training samples. A split that puts a
#' patient in two parts is an error, and a replicate of a test sample is not learned from.
#'
#' Samples with no outcome are left out, as are those with nothing measured and failed runs, which detect under a tenth
#' as many metabolites as the median sample. A tumour with no alteration stays.
#'
#' If study, batch or another trait that [audit_cohort()] checks nearly fixes the outcome, a message says so.
#'
#' @section Covariates:
#' A numeric covariate is standardised, and held level beyond its training range; any other gets a column for each of
#' at most 50 levels. Each adds linearly to the logit, or in a paper preset to the logit of every head. A missing value,
#' or a level that training never saw, enters as the training mean. A sample whose value is so far out that it must be
#' in another unit, such as an age in days, gets no prediction; nor does one with text, such as `>89`, for a number. It
#' is an error if a covariate is the outcome, if its share of missing values differs between the classes by over 30
#' points (and p < 0.001), or if new data lack it.
#'
#' @section Saving and repeating:
#' A fit is plain R data. After [saveRDS()] it predicts anywhere, with no data folder. It contains the cohort, clinical
#' columns included, so share it only as you would share the cohort.
#'
#' The same seeds give the same fit whatever the number of threads or the order of samples and features. R's random
#' state is neither used nor changed.
#'
#' @param object A cohort with an outcome: classes, a number or survival. See [outcomes].
#' @param model A model. By default [tf_gatenet()] for a genomic cohort, and [dual_binn()] for a metabolomic one.
#'   A [baseline_model()] is fitted, predicted and assessed by the same calls.
#' @param covariates Names of clinical columns of the [sample_table()], as further inputs; see the section.
#' @param seeds Distinct whole numbers, one for each network.
#' @param control See [fit_control()].
#' @param ... Must be empty.
#' @return A fit, for [predict()][predict.tfgatenet_fit], [assess()], [tidy()][tidy.tfgatenet_fit] and
#'   [autoplot()][autoplot.tfgatenet_fit].
#' @examples
#' model <- fit(example_cohort(), seeds = 1:2)
#' model
#' assess(model)
#' @export
fit.tfgatenet_cohort <- function(object, model = NULL, covariates = NULL, seeds = 1:5, control = fit_control(), ...) {
  rlang::check_dots_empty()
  call <- environment()
  object <- checked_cohort(object)
  model <- checked_model(model %||% default_model(object), object, "model", call)
  check_run(seeds, control, call)

  cohort <- prepare_split(object, call)
  model <- with_covariates(model, covariates, cohort, call)
  inform_confounding(cohort, split_rows(cohort, c("train", "validation")))
  done <- run_jobs(list(new_job(cohort, model, seeds)), function(fit, job, memo) fit, control, call = call)[[1]]
  if (!is.null(done$condition)) {
    stop(done$condition)
  }
  if (length(done$errors) > 0) {
    problem <- c("Training failed for seed {names(done$errors)[1]}.", x = "{done$errors[[1]]}")
    if (is.null(done$value)) {
      cli::cli_abort(problem)
    }
    cli::cli_warn(c(problem, i = "The fit has only these seeds: {done$value$seeds}."))
  }
  seal_fit(done$value)
}

check_run <- function(seeds, control, call) {
  check_class(control, "tfgatenet_control", "from {.fn fit_control}", call = call)
  whole <- is.numeric(seeds) && rlang::is_integerish(seeds, finite = TRUE) && all(abs(seeds) <= .Machine$integer.max)
  if (!whole || length(seeds) == 0 || anyDuplicated(seeds)) {
    cli::cli_abort("{.arg seeds} must be distinct whole numbers, such as `1:10`.", call = call)
  }
}
