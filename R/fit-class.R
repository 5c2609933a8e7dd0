# The fit of a job, from the `trained` replicates of its `seeds`. It is whole once seal_fit() has seen it.
new_fit <- function(job, design, seeds, trained) {
  learner <- learner_of(job$model)
  outcome <- job$cohort$samples$outcome[design$rows]
  family <- family_of(outcome)
  fit <- c(
    list(
      format_version = fit_format_version, package_version = unname(getNamespaceVersion("tfgatenet")),
      name = model_name(job$model, family), model = job$model, priors = design$priors, settings = design$settings,
      levels = levels(outcome), outcome = c(list(family = family$name), family$scale(outcome)), recipe = design$recipe,
      seeds = seeds, cohort = replace(design$cohort, "samples", list(job$cohort$samples))
    ),
    design[learner$layout], learner$parts(trained, seeds)
  )
  if (!is.null(design$encoded$burden) && length(learner$inputs_used(fit)) > 0) {
    fit$burden_profile <- burden_profile(design$encoded$burden, outcome)
  }
  fit$outcome <- family$settle(fit$outcome, outcome, function() {
    do.call(cbind, lapply(trained, `[[`, "held_out")) %||%
      query_predictions(fit, list(encoded = design$encoded, refused = FALSE), 1, NULL)
  })
  structure(fit, class = c(learner$class, "tfgatenet_fit"))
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
  parts <- c("levels", "outcome", "recipe", "graph", "seeds", "weights", "columns", "learners", "calibration")
  hash(fit[intersect(parts, names(fit))])
}
