# A model is a recipe for a graph, and `class` picks its method of build_network(). `kinds` are the kinds of cohort
# that it takes. `...` are its own options.
new_model <- function(class, name, kinds, settings, ...) {
  structure(
    list(name = name, kinds = kinds, settings = settings, ...),
    class = c(paste0("tfgatenet_", class), "tfgatenet_model")
  )
}

# TF-GateNet's schedule, which the other networks vary.
training_settings <- function(...) {
  utils::modifyList(
    list(
      epochs = 250, patience = 40, batch_size = 32, learning_rate = 1e-3, min_rate = 1e-6, rate_factor = 0.5,
      rate_period = 10, rate_on_plateau = TRUE, follow_loss = FALSE, averaging = 0, tempered = FALSE,
      rotate_validation = FALSE
    ),
    list(...)
  )
}

# Returns the `graph`, the `inputs` that say how a cohort is encoded for it, and the names of its `priors`; perhaps also
# the `cohort` with annotations, and other `settings`. It may learn from the rows `train`, and from no others.
build_network <- function(model, cohort, train, call) {
  UseMethod("build_network")
}

default_model <- function(cohort) {
  model_maker(cohort)()
}

model_maker <- function(cohort) {
  if (cohort$kind == "genomic") tf_gatenet else dual_binn
}

check_hierarchy <- function(x, arg = rlang::caller_arg(x), call = caller_env()) {
  if (!is.null(x)) {
    check_class(x, "tfgatenet_hierarchy", "a hierarchy (see {.fn hierarchy_prior})", arg, call)
  }
}

#' @export
print.tfgatenet_model <- function(x, ...) {
  settings <- x$settings
  cli::cat_line(c(
    paste("<model>", x$name),
    sprintf(
      "Adam at rate %g, batches of %d, at most %d epochs, patience %g",
      settings$learning_rate, settings$batch_size, settings$epochs, settings$patience
    )
  ))
  invisible(x)
}
