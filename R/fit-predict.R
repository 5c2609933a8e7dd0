#' Predict with a fit
#'
#' @section Coverage:
#' Features are matched to the model's by name, in any order. An input that the new data did not measure enters as
#' unaltered. A sample's coverage is the share of the model's inputs (a feature in a channel) that it did measure; a
#' gene that was sequenced and is unaltered counts. Coverage below 100% is reported. A sample below `min_coverage` is
#' predicted as `NA`, with a warning.
#'
#' A missing [measurement of a gene][measurements] mostly enters as the training median. Such an assay is fully
#' covered by as many values as nine in ten training samples have.
#' An assay that a sample lacks altogether does not count against it, if the model has such measurements or some
#' training samples lacked it too. A message says how many lack which.
#'
#' @section Implausible data:
#' Each sample is judged on its own, so its prediction is the same alone and in company.
#' * An abundance is held at the end of its training range (at least 3 SDs from the mean, at most 5). Two SDs past that
#'   range it counts as missing, so that a value in another unit does not decide the prediction. A gene's measurement
#'   counts only by its rank.
#' * A sample gets `NA`, with a warning, if it looks like a failed run: a third more of its signal is 0, undetected or
#'   implausible than in 95% of the training samples. So does one whose values are on another scale altogether,
#'   such as peak areas for a model of proportions (see [dual_binn()]), or whose covariate must be in another unit.
#'
#' If no sample is left, the call fails.
#'
#' @section A shifted cohort:
#' Some faults show only in many samples together, and stop the call for every model. One is values of which most
#' are on another scale. The other is alterations called in another way, which would shift every prediction: ten or
#' more new samples are refused if their mean log burden in a channel lies outside the range of the training classes'
#' means by more than a quarter of an SD plus three standard errors. A sample's burden counts its altered genes among
#' those that it covers, scaled up to all of the model's genes.
#'
#' @param object,x A fit.
#' @param new_data A cohort, or anything that [as_cohort()] takes. By default the cohort of the fit.
#' @param type For classes `"prob"` or `"class"`; for a continuous outcome `"numeric"`; for survival `"linear_pred"`
#'   or `"survival"`. By default the first. [outcomes] describes the columns.
#' @param eval_time The times of the survival curves. By default those of the events in training, at most 1000.
#' @param min_coverage The least coverage at which a sample is predicted.
#' @param check_burden Refuse new data whose alteration burden is unlike any class's in training? See the section.
#' @param ... Must be empty.
#' @return A tibble with a row for each sample, in order.
#' * `predict()`: `sample`, then `.pred_<level>` for each level, the mean over the seeds; or `.pred_class`, the second
#'   level where its probability is at least 0.5. The attribute `coverage` has each sample's coverage.
#' * `augment()`: the [sample_table()], all of those columns, and `.coverage`. A level `class` has `.pred_class_1`.
#' @examples
#' model <- fit(example_cohort(), seeds = 1:2)
#' predict(model, example_cohort()[1:3, ])
#' augment(model)
#' @export
predict.tfgatenet_fit <- function(object, new_data = NULL, type = NULL, min_coverage = 0.5, check_burden = TRUE,
                                  eval_time = NULL, ...) {
  rlang::check_dots_empty()
  object <- checked_fit(object)
  columns <- fit_family(object)$types(object$levels)
  types <- names(columns)
  type <- type %||% if (is.null(eval_time)) types[1] else types[length(types)]
  rlang::arg_match(type, types)
  curves <- fit_family(object)$curves[[type]]
  if (!is.null(eval_time) && is.null(curves)) {
    cli::cli_abort("{.arg eval_time} is for survival curves.")
  }
  cohort <- cohort_to_predict(object, new_data)
  table <- prediction_table(object, cohort, min_coverage, check_burden)
  if (!is.null(curves)) {
    table$.pred <- curves(object, table, eval_time, environment())
  }
  columns <- columns[[type]]
  shown <- stats::setNames(table[columns], names(columns) %||% columns)
  structure(tibble::tibble(sample = rownames(cohort), shown), coverage = table$.coverage)
}

#' @rdname predict.tfgatenet_fit
#' @export
augment.tfgatenet_fit <- function(x, new_data = NULL, min_coverage = 0.5, check_burden = TRUE, ...) {
  rlang::check_dots_empty()
  x <- checked_fit(x)
  cohort <- cohort_to_predict(x, new_data)
  table <- prediction_table(x, cohort, min_coverage, check_burden)
  replace(cohort$samples, names(table), table)
}

cohort_to_predict <- function(fit, new_data, call = caller_env()) {
  cohort <- new_data %||% fit$cohort
  if (!inherits(cohort, "tfgatenet_cohort")) {
    cohort <- as_cohort(cohort)
  }
  cohort <- checked_cohort(cohort, call = call)
  check_space(cohort, fit$recipe$space, "The model", call)
  if (nrow(cohort) == 0) {
    cli::cli_abort("The cohort has no samples.", call = call)
  }
  cohort
}

prediction_table <- function(fit, cohort, min_coverage, check_burden, call = caller_env()) {
  by_seed <- seed_predictions(fit, cohort, min_coverage, call, check_burden)
  family <- fit_family(fit)
  tibble::tibble(!!!family$columns(family$average(by_seed, fit), fit$levels), .coverage = attr(by_seed, "coverage"))
}

# The predictions before any calibration, samples by seeds, with each sample's `coverage` as an attribute.
seed_predictions <- function(fit, cohort, min_coverage, call, check_burden = FALSE) {
  query_predictions(fit, new_query(fit, cohort, min_coverage, call, check_burden), default_threads(), call)
}

# A cohort, checked and encoded. It serves every fit of the same design.
new_query <- function(fit, cohort, min_coverage, call, check_burden = FALSE) {
  check_number(min_coverage, 0, 1, call = call)
  check_flag(check_burden, call = call)
  encoded <- encode_inputs(fit$recipe, cohort, call)
  refused <- check_coverage(encoded$coverage, min_coverage, fit, cohort, call)
  inform_lacking(encoded[["lacking"]], refused, fit)
  refused <- refused | check_scale(encoded, refused, cohort, call)
  refused <- refused | check_signal(encoded, refused, fit, cohort, call)
  refused <- refused | check_covariates(fit, encoded, cohort, call)
  if (check_burden && !is.null(fit[["burden_profile"]])) {
    new <- !refused & !is_own_sample(fit, cohort, encoded$burden)
    check_burden_shift(fit, encoded$burden[new, , drop = FALSE], call)
  }
  list(encoded = encoded, refused = refused)
}

query_predictions <- function(fit, query, threads, call) {
  by_seed <- learner_of(fit$model)$outputs(fit, query$encoded, threads)
  if (anyNA(by_seed)) {
    cli::cli_abort("The network overflowed: the data hold extreme values.", call = call)
  }
  by_seed <- fit_family(fit)$predictions(by_seed, fit)
  by_seed[query$refused, ] <- NA
  structure(by_seed, coverage = query$encoded$coverage)
}
