fit_format_version <- 2L

# A fit as it comes in from a user: whole, unchanged since it was trained, and in today's format.
checked_fit <- function(x, arg = rlang::caller_arg(x), call = caller_env()) {
  check_class(x, "tfgatenet_fit", "a fit from {.fn fit}", arg, call)
  x <- upgraded(x, list(fit_from_format_1), "fit", call)
  own <- if (length(x[["model"]]) > 0) unlist(learner_of(x$model)[c("layout", "stored")])
  parts <- c("name", "model", "outcome", "recipe", "seeds", own, "cohort", "checksum")
  lost <- parts[lengths(unclass(x)[parts]) == 0]
  if (length(lost) > 0) {
    cli::cli_abort("The fit is damaged: it lacks {.field {lost}}.", call = call)
  }
  if (!identical(x$checksum, tryCatch(fit_checksum(unclass(x)), error = function(e) NULL))) {
    cli::cli_abort("The fit is damaged: its weights, graph or inputs have changed since it was trained.", call = call)
  }
  x$cohort <- checked_cohort(x$cohort, "fit$cohort", call)
  x
}

# For what only a network can do.
checked_network <- function(x, arg = rlang::caller_arg(x), call = caller_env()) {
  force(arg)
  x <- checked_fit(x, arg, call)
  if (!learner_of(x$model)$explains) {
    cli::cli_abort("{.arg {arg}} must be the fit of a network, not of a baseline ({x$name}).", call = call)
  }
  x
}

# A model as it comes in from a user, in today's format, if it can be fitted to the cohort.
checked_model <- function(model, cohort, arg, call) {
  check_class(model, "tfgatenet_model", "a model such as {.code tf_gatenet()}", arg, call)
  if (is.null(model[["learner"]])) {
    model <- saved_model_from_format_1(model)
  }
  check_space(cohort, model$spaces, model$name, call)
  family <- family_of(cohort$samples$outcome)
  if (!serves(model, family)) {
    cli::cli_abort("{model$name} cannot learn {family$noun}. Choose another model.", call = call)
  }
  check_packages(model[["packages"]], model$name, call)
  model
}

# One that was saved by itself, as the choice of tune_model() may be.
saved_model_from_format_1 <- function(x) {
  type <- sub("tfgatenet_", "", class(x)[1])
  today <- switch(type, baseline = baseline_model(x$settings$kind), dense = dense_net(), new_model(type, "", "", NULL))
  names(x)[names(x) == "kinds"] <- "spaces"
  replace(today, names(x), unclass(x))
}

# Format 1 did not store the model, called the recipe `inputs`, and set no limits on new values. None are added, so that
# the fit predicts as it did.
fit_from_format_1 <- function(x) {
  # The checksum takes the same values in the same order, whatever their names.
  names(x)[names(x) == "inputs"] <- "recipe"
  stopifnot("Its weights, graph or inputs have changed." = identical(x$checksum, fit_checksum(unclass(x))))
  names(x$outcome)[names(x$outcome) == "kind"] <- "family"
  x$recipe <- recipe_from_format_1(x$recipe)
  x$model <- model_from_format_1(x)
  if (!is.null(x[["calibration_report"]])) {
    x$calibration_report$curve[c("conf_low", "conf_high")] <- NA_real_
    x$calibration_report$measure <- paste("share of", x$levels[2])
  }
  seal_fit(x)
}

recipe_from_format_1 <- function(recipe) {
  unlimited <- function(scale) {
    c(scale[c("centre", "spread")], lapply(c(low = -Inf, high = Inf, most = Inf), rep, length(scale$centre)))
  }
  names(recipe)[names(recipe) == "kind"] <- "space"
  recipe$terms <- lapply(recipe$terms, function(term) stats::setNames(term, sub("^kind$", "role", names(term))))
  if (recipe$space == "genomic") {
    recipe$scales <- lapply(recipe$scales, function(scale) {
      # Z-scores, as a line between two far knots.
      scores <- matrix(c(-1e6, 1e6), 2, length(scale$centre))
      values <- rep(scale$centre, each = 2) + scores * rep(scale$spread, each = 2)
      c(scale[c("centre", "spread")], list(values = values, scores = scores, raw = FALSE, farthest = 3))
    })
    return(recipe)
  }
  if (!recipe$log) {
    recipe$floor <- recipe$centre - 3 * recipe$spread
  }
  added <- list(scale = unlimited(recipe), detected = rep(1, length(recipe$features)), most_lost = Inf)
  c(recipe[setdiff(names(recipe), c("centre", "spread"))], added)
}

# The model as far as the fit tells it. It has no priors of the user's own.
model_from_format_1 <- function(x) {
  says <- function(words) grepl(words, x$name, fixed = TRUE)
  preset <- if (says("paper preset")) "paper" else "default"
  model <- switch(if (is.null(x[["columns"]])) sub(" [(].*", "", x$name) else "baseline",
    baseline = baseline_model(x$settings$kind, burden = 0 %in% x$columns$feature),
    "TF-GateNet" = tf_gatenet(preset, !says("no TF"), !says("no gates"), "burden" %in% names(x$graph$blocks)),
    "Dual-BINN" = dual_binn(
      preset, c("pathway", "structure")[!c(says("structure only"), says("pathway only"))],
      c(Filter(says, c("concatenate", "scalar", "attention")), "complementary")[1], !says("unmasked"), says("dual-ann")
    ),
    "P-NET" = pnet(), "BKGNet-Pathway" = bkgnet(), "BKGNet-Protein" = bkgnet("protein"), PiDeeL = pideel(), dense_net()
  )
  covariates <- term_names(x$recipe, "covariate")
  replace(model, c("settings", "covariates"), list(x$settings, if (length(covariates) > 0) covariates))
}
