# The samples that a fit will not predict. Each is judged on its own, and if none is left the call fails.

# Reports the coverage, and returns which samples have too little.
check_coverage <- function(coverage, min_coverage, fit, cohort, call) {
  refused <- coverage < min_coverage | coverage == 0
  if (all(refused)) {
    absent <- setdiff(fit$recipe$channels, names(cohort$assays))
    unmatched <- setdiff(fit$recipe$features, colnames(cohort))
    cli::cli_abort(c(
      "The new data cover only {percent(stats::median(coverage))} of the model's inputs, too little to predict from.",
      x = if (length(absent) > 0) "They have no {.field {absent}}.",
      x = if (length(unmatched) > 0) {
        "{length(unmatched)} of the model's features are not in them, such as {.val {first_few(unmatched, 3)}}."
      },
      i = "The least coverage is {percent(min_coverage)}. Fit a model on the features that both cohorts have."
    ), call = call)
  }
  too_few <- if (min_coverage > 0) paste("under", percent(min_coverage)) else "none"
  refuse(refused, cohort, call, paste("cover{?s/}", too_few, "of the model's inputs"))
  if (any(coverage[!refused] < 1)) {
    cli::cli_inform(c(i = "The data cover {percent(mean(coverage[!refused]))} of the model's inputs."))
  }
  refused
}

inform_lacking <- function(lacking, refused, fit) {
  note <- if (!is.null(lacking)) describe_lacking(colSums(lacking[!refused, fit$recipe[["optional"]], drop = FALSE]))
  if (!is.null(note)) {
    cli::cli_inform(c(i = "Of {sum(!refused)} sample{?s}, {note}; such a sample is predicted from its other assays."))
  }
}

# Many samples on another scale put the others in doubt too.
check_scale <- function(encoded, refused, cohort, call) {
  off_scale <- (encoded$off_scale %||% FALSE) & !refused
  if (sum(off_scale) > sum(!refused) / 2) {
    cli::cli_abort(c(
      "The new data are on another scale than the training data.", x = "{encoded$scale_note}",
      i = "Normalise and transform them as the training data were before {.fn fit}."
    ), call = call)
  }
  refuse(off_scale, cohort, call, "{?is/are} on another scale than the training data")
  off_scale
}

# Returns the failed runs among the samples not yet `refused`, and reports the values that the others go without.
check_signal <- function(encoded, refused, fit, cohort, call) {
  failed <- (encoded$failed %||% FALSE) & !refused
  refuse(
    failed, cohort, call, "look{?s/} like a failed run",
    "Far more values are 0, undetected or implausible than in the training samples."
  )
  cells <- encoded$implausible
  counts <- tabulate(as.integer(cells[!(refused | failed)[cells[, 1]], 2]), length(fit$recipe$features))
  if (any(counts > 0)) {
    features <- fit$recipe$features[order(-counts)[seq_len(sum(counts > 0))]] # nolint: object_usage_linter.
    is_systematic <- max(counts) > max(2, nrow(cohort) / 2)
    (if (is_systematic) cli::cli_warn else cli::cli_inform)(c(
      "!" = "{sum(counts)} value{?s} far outside the training range count{?s/} as missing.",
      i = paste0("Most are of {.val {first_few(features)}}.", if (is_systematic) " Is that in another unit?")
    ))
  }
  failed
}

# `reason` follows the number of samples, and may agree with it as cli has it.
refuse <- function(refused, cohort, call, reason, detail = NULL) {
  ids <- rownames(cohort)[refused] # nolint: object_usage_linter.
  if (any(refused)) {
    problem <- paste0("{length(ids)} sample{?s} ", reason, if (all(refused)) "." else " and get{?s/} `NA`.")
    lines <- c(problem, x = if (!is.null(detail)) "{detail}", i = "Among them: {.val {first_few(ids)}}.")
    if (all(refused)) cli::cli_abort(lines, call = call) else cli::cli_warn(lines)
  }
}
