#' Train a model on a cohort
#'
#' Trains one network for each seed on the cohort's training samples, and keeps the epoch of each that scores best on
#' the validation samples. The test samples take no part. The fit predicts with the mean over its seeds.
#'
#' @section The split:
#' A cohort with no split gets one that is stratified by outcome and keeps each patient in one part: 80, 10 and 10%, or
#' down to 60, 20 and 20% where the rarer class has fewer than 100 samples. If a split has no validation samples, they
#' are taken from its training samples. A split that puts a patient in two parts is an error. Samples with no outcome
#' are left out, as are those with nothing measured or with abundances that are all 0. A tumour with no alteration stays.
#'
#' If study, batch or another trait that [audit_cohort()] checks nearly fixes the outcome, a message says so.
#'
#' @section Saving and repeating:
#' A fit is plain R data. After [saveRDS()] it predicts anywhere, with no data folder. It contains the cohort, clinical
#' columns included, so share it only as you would share the cohort.
#'
#' The same seeds give the same fit whatever the number of threads or the order of samples and features. R's random
#' state is neither used nor changed.
#'
#' @param object A cohort with an outcome of two classes.
#' @param model A model. By default [tf_gatenet()] for a genomic cohort, and [dual_binn()] for a metabolomic one.
#' @param covariates Must be `NULL`: this version has no clinical covariates.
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
  check_cohort(object)
  model <- model %||% default_model(object)
  check_fit_arguments(object, model, covariates, seeds, control, call)

  cohort <- prepare_split(object, call)
  built <- build_network(model, cohort, split_rows(cohort, "train"), call)
  cohort <- built$cohort %||% cohort
  development <- cohort[split_rows(cohort, c("train", "validation")), ]
  note <- confounding_note(development, seq_len(nrow(development)))
  if (!is.null(note)) {
    cli::cli_inform(c("!" = "{note}"))
  }
  replicate <- list(
    network = core_network(built$graph, encode_inputs(built$inputs, development)),
    labels = as.integer(development$samples$outcome) - 1L,
    train = split_rows(development, "train"),
    validation = split_rows(development, "validation"),
    settings = resolve_settings(built$settings %||% model$settings, control)
  )
  trained <- train_replicates(lapply(seeds, function(seed) c(replicate, seed = seed)), control)
  for (k in seq_along(seeds)) {
    if (!is.null(trained[[k]]$error)) {
      cli::cli_abort(c("Training failed for seed {seeds[k]}.", x = "{trained[[k]]$error}"))
    }
  }
  new_fit(model$name, built, replicate$settings, cohort, as.integer(seeds), trained)
}

check_fit_arguments <- function(cohort, model, covariates, seeds, control, call) {
  check_class(model, "tfgatenet_model", "a model such as {.code tf_gatenet()}", call = call)
  check_class(control, "tfgatenet_control", "from {.fn fit_control}", call = call)
  if (!cohort$kind %in% model$kinds) {
    cli::cli_abort("{model$name} needs a {model$kinds} cohort, and this one is {cohort$kind}.", call = call)
  }
  if (!is.null(covariates)) {
    cli::cli_abort("This version of tfgatenet cannot fit {.arg covariates}.", call = call)
  }
  whole <- is.numeric(seeds) && rlang::is_integerish(seeds, finite = TRUE) && all(abs(seeds) <= .Machine$integer.max)
  if (!whole || length(seeds) == 0 || anyDuplicated(seeds)) {
    cli::cli_abort("{.arg seeds} must be distinct whole numbers, such as `1:10`.", call = call)
  }
}

# The values that are not 0, as `sample`, `feature`, `channel` and `value`; the number of `samples`; and for each
# sample its `coverage`, the share of the model's inputs that were measured, and perhaps whether it is `off_scale`.
encode_inputs <- function(inputs, cohort) {
  if (inputs$kind == "genomic") encode_genes(inputs, cohort) else encode_abundance(inputs, cohort)
}
