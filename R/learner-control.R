#' Settings for training
#'
#' `NULL` leaves a setting to the model.
#'
#' @param epochs The most passes over the training samples.
#' @param patience Stop after this many epochs without a better validation score. `Inf` runs every epoch. The best
#'   epoch is kept either way.
#' @param threads How many seeds train at once; by default, as many as [parallelly::availableCores()] allows. An
#'   engine's results do not depend on it.
#' @param engine `"auto"`, or one that [engines()] lists as available. `"auto"` takes the GPU only for a job of over
#'   five seconds, and only if a trial of three epochs shows it at least 1.5 times as fast; never on BiocParallel's
#'   workers, or with an `instruction_set`. Engines round differently, so name one to repeat a fit to the last digit.
#' @param learning_rate Adam's starting rate.
#' @param batch_size Samples in a step. Multiples of 32 are the fastest.
#' @param instruction_set One that [engines()] lists. Instruction sets round differently, and training amplifies that;
#'   fix one to repeat a fit on a different processor.
#' @return Settings for [fit()][fit.tfgatenet_cohort].
#' @examples
#' fit(example_cohort(), seeds = 1, control = fit_control(epochs = 20, threads = 1))
#' @export
fit_control <- function(epochs = NULL, patience = NULL, threads = NULL, engine = "auto", learning_rate = NULL,
                        batch_size = NULL, instruction_set = NULL) {
  check_count(epochs %||% 1, arg = "epochs")
  if (!identical(patience, Inf)) {
    check_count(patience %||% 1, arg = "patience")
  }
  check_count(threads %||% 1, max = 1024, arg = "threads")
  check_number(learning_rate %||% 1, min = 1e-12, arg = "learning_rate")
  check_count(batch_size %||% 2, min = 2, arg = "batch_size")
  if (!is.null(instruction_set)) {
    rlang::arg_match(instruction_set, instruction_sets())
  }
  rlang::arg_match(engine, c("auto", engine_names))
  if (engine != "auto") {
    check_engine(engine)
  }
  structure(
    list(
      epochs = epochs, patience = patience, threads = threads, engine = engine, learning_rate = learning_rate,
      batch_size = batch_size, instruction_set = instruction_set
    ),
    class = "tfgatenet_control"
  )
}

#' @exportS3Method print tfgatenet_control
print.tfgatenet_control <- function(x, ...) {
  given <- Filter(Negate(is.null), unclass(x))
  cat("<tfgatenet control> ", toString(paste(names(given), "=", given)), "\n", sep = "")
  invisible(x)
}

tunable_settings <- c("epochs", "patience", "learning_rate", "batch_size")

# A model's training settings, with the first of each name that is `given` in its place.
resolve_settings <- function(settings, given, names = tunable_settings) {
  utils::modifyList(settings, Filter(Negate(is.null), given[names]))
}
