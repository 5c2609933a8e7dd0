# A model is a recipe for a graph, and `class` picks its method of lay_out(). `spaces` are those of the features
# that it takes, and `learner` says what trains it. `...` are its own options.
new_model <- function(class, name, spaces, settings, ..., learner = "network") {
  structure(
    list(type = class, name = name, spaces = spaces, learner = learner, settings = settings, ...),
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

# Returns the `graph`, or a baseline's `columns`; the `recipe` that says how a cohort is encoded for it, and the names
# of its `priors`; perhaps also the `cohort` with annotations, and other `settings`. It may learn from the rows `train`,
# and from no others.
lay_out <- function(model, cohort, train, call) {
  UseMethod("lay_out")
}

check_hierarchy <- function(x, arg = rlang::caller_arg(x), call = caller_env()) {
  if (!is.null(x)) {
    check_class(x, "tfgatenet_hierarchy", "a hierarchy (see {.fn hierarchy_prior})", arg, call)
  }
}

#' @exportS3Method print tfgatenet_model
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

# What differs between the spaces of features:
#   default                       the function that makes its default model
#   papers(cohort), ablations()   the networks of its paper, and `baselines` that only that paper has
#   dense, columns                lay_out() for a dense network and for a baseline
#   with_priors(model, cohort)    the model with the priors that it will use, so that a checkpoint can tell a change
#   hierarchies(model, cohort)    those of the model, or else the usual ones
#   members(prior, cohort)        a hierarchy's `term` and `feature`, by the cohort's names, or NA
#   prepared(cohort, models)      the cohort with whatever those priors need of it
models_for <- function(cohort) {
  list(genomic = genomic_models, metabolomic = metabolomic_models)[[space_of(cohort)$name]]()
}

default_model <- function(cohort) {
  models_for(cohort)$default()
}
