fit_format_version <- 1L

# The fit of a job, from the `trained` replicates of its `seeds`. It is whole once seal_fit() has seen it.
fit_from_replicates <- function(job, design, seeds, trained) {
  cohort <- design$cohort
  cohort$samples <- job$cohort$samples
  fit <- list(
    format_version = fit_format_version,
    package_version = unname(getNamespaceVersion("tfgatenet")),
    name = job$model$name,
    priors = design$priors,
    settings = design$settings,
    levels = levels(cohort$samples$outcome),
    outcome = outcome_scale(cohort$samples$outcome[design$rows]),
    inputs = design$inputs,
    burden_profile = if (!is.null(design$encoded$burden) && !identical(design$settings[["kind"]], "clinical")) {
      burden_profile(design$encoded$burden, cohort$samples$outcome[design$rows])
    },
    seeds = seeds,
    cohort = cohort
  )
  if (is_baseline(design)) {
    parts <- list(columns = design$columns, learners = lapply(trained, `[[`, "learner"))
    return(structure(c(fit, parts), class = c("tfgatenet_baseline_fit", "tfgatenet_fit")))
  }
  histories <- lapply(trained, `[[`, "history")
  epochs <- lengths(lapply(histories, `[[`, 1))
  parts <- list(
    graph = design$graph,
    # For each seed, the tensors by name, as little-endian 32-bit floats.
    weights = lapply(trained, `[[`, "weights"),
    best_epoch = vapply(trained, `[[`, 0L, "best_epoch"),
    history = tibble::new_tibble(c(
      list(seed = rep(seeds, epochs), epoch = sequence(epochs)), do.call(Map, c(list(c), histories))
    ))
  )
  structure(c(fit, parts), class = "tfgatenet_fit")
}

# Of a design or a fit.
is_baseline <- function(x) {
  !is.null(x[["columns"]])
}

seal_fit <- function(fit) {
  fit$checksum <- fit_checksum(unclass(fit))
  fit
}

# Of all that a prediction depends on. It hashes values and not R's serialisation, which changes between versions.
fit_checksum <- function(fit) {
  hash <- function(x) {
    bytes <- switch(typeof(x),
      list = charToRaw(paste(vapply(x, hash, ""), collapse = "")),
      character = charToRaw(paste(enc2utf8(x), collapse = "\n")),
      raw = x,
      writeBin(replace(as.double(x), is.na(x), 0), raw(), endian = "little")
    )
    hash_bytes(bytes, serialize = FALSE)
  }
  hash_bytes <- digest::getVDigest("xxhash64")
  parts <- c("levels", "outcome", "inputs", "graph", "seeds", "weights", "columns", "learners", "calibration")
  hash(fit[intersect(parts, names(fit))])
}

# For what only a network can do.
check_fit <- function(x, arg = rlang::caller_arg(x), call = caller_env()) {
  check_any_fit(x, arg, call)
  if (is_baseline(x)) {
    cli::cli_abort("{.arg {arg}} must be the fit of a network, not of a baseline ({x$name}).", call = call)
  }
}

check_any_fit <- function(x, arg = rlang::caller_arg(x), call = caller_env()) {
  check_class(x, "tfgatenet_fit", "a fit from {.fn fit}", arg, call)
  check_format_version(x, fit_format_version, "fit", call)
  own <- if (is_baseline(x)) "learners" else c("graph", "weights", "best_epoch", "history")
  parts <- c("name", "outcome", "inputs", "seeds", own, "cohort", "checksum")
  lost <- parts[lengths(unclass(x)[parts]) == 0]
  if (length(lost) > 0) {
    cli::cli_abort("The fit is damaged: it lacks {.field {lost}}.", call = call)
  }
  if (!identical(x$checksum, tryCatch(fit_checksum(unclass(x)), error = function(e) NULL))) {
    cli::cli_abort("The fit is damaged: its weights, graph or inputs have changed since it was trained.", call = call)
  }
  check_cohort(x$cohort, "fit$cohort", call)
}
