fit_format_version <- 1L

# `built` comes from build_network(), and `trained` from train_replicates().
new_fit <- function(name, built, settings, cohort, seeds, trained) {
  history <- Map(function(seed, result) {
    tibble::tibble(seed = seed, epoch = seq_along(result$history[[1]]), !!!result$history)
  }, seeds, trained)
  fit <- list(
    format_version = fit_format_version,
    package_version = as.character(utils::packageVersion("tfgatenet")),
    name = name,
    priors = built$priors,
    settings = settings,
    levels = levels(cohort$samples$outcome),
    inputs = built$inputs,
    graph = built$graph,
    seeds = seeds,
    # For each seed, the tensors by name, as little-endian 32-bit floats.
    weights = lapply(trained, `[[`, "weights"),
    best_epoch = vapply(trained, `[[`, 0L, "best_epoch"),
    history = do.call(rbind, history),
    cohort = cohort
  )
  fit$checksum <- fit_checksum(fit)
  structure(fit, class = "tfgatenet_fit")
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
  hash(fit[c("levels", "inputs", "graph", "seeds", "weights")])
}

check_fit <- function(x, arg = rlang::caller_arg(x), call = caller_env()) {
  check_class(x, "tfgatenet_fit", "a fit from {.fn fit}", arg, call)
  check_format_version(x, fit_format_version, "fit", call)
  parts <- c("name", "levels", "inputs", "graph", "seeds", "weights", "best_epoch", "history", "cohort", "checksum")
  lost <- parts[lengths(unclass(x)[parts]) == 0]
  if (length(lost) > 0) {
    cli::cli_abort("The fit is damaged: it lacks {.field {lost}}.", call = call)
  }
  if (!identical(x$checksum, tryCatch(fit_checksum(unclass(x)), error = function(e) NULL))) {
    cli::cli_abort("The fit is damaged: its weights, graph or inputs have changed since it was trained.", call = call)
  }
  check_cohort(x$cohort, "fit$cohort", call)
}
