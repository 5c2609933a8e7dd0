# A job that trains a fit's own graph or columns again.
built_job <- function(fit, seeds, design = NULL) {
  built <- unclass(fit)[c(learner_of(fit$model)$layout, "recipe", "settings")]
  new_job(fit$cohort, fit$model, seeds, design, built = built)
}

# Copies of a `job` with its outcome shuffled, one for each of the `seeds`.
shuffled_jobs <- function(job, seeds, parts, covariates) {
  shuffle <- outcome_shuffler(job$cohort$samples, parts, covariates)
  lapply(seeds, function(seed) {
    job$cohort$samples$outcome <- shuffle(seed)
    job
  })
}

# What `finish` makes of each job's fit, as in run_jobs(). None may fail.
refit_values <- function(jobs, finish, control, call) {
  lapply(run_jobs(jobs, finish, control, call = call), function(result) {
    if (!is.null(result$condition) || length(result$errors) > 0) {
      cli::cli_abort(
        c("Training the model again failed.", x = if (length(result$errors) > 0) "{result$errors[[1]]}"),
        parent = result$condition, call = call
      )
    }
    result$value
  })
}
