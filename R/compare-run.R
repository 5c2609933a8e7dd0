# Fits `models` on every split of the `plan`, and scores them. `vary(job)` may turn a job into several, and `variation`
# describes it for the checkpoint. `run` has the `seeds`, `control`, `parallel` and `checkpoint`.
# Returns the `runs` that gave predictions, each with its `model`, `variant`, `split`, `seeds` and what as_scored()
# gives; and a table of `failures`.
run_plan <- function(plan, models, run, call, vary = list, variation = NULL) {
  cohort <- plan$cohort
  models <- lapply(models, models_for(cohort)$with_priors, cohort)
  plan$cohort <- models_for(cohort)$prepared(cohort, models)
  covariates <- unique(unlist(lapply(models, `[[`, "covariates")))
  checkpoint <- open_checkpoint(run$checkpoint, list(
    covariates = as.list(cohort$samples)[covariates],
    data = lapply(list(plan$cohort, plan$external), function(x) {
      list(as.list(x$samples[sample_columns]), as.list(x$features), x$assays, x$priors, x$curated)
    }),
    splits = plan$splits, models = unname(models), seeds = as.integer(run$seeds), design = variation,
    settings = unclass(run$control)[names(run$control) != "threads"]
  ), call)
  grid <- expand.grid(split = seq_along(plan$splits), model = seq_along(models))
  jobs <- unlist(Map(function(split, model, design) {
    vary(new_job(
      split_of(plan, split), models[[model]], run$seeds, design,
      label = names(models)[model], split = split, variant = 0L
    ))
  }, grid$split, grid$model, seq_len(nrow(grid))), recursive = FALSE)

  threads <- run$control$threads %||% default_threads()
  done <- run_jobs(jobs, job_scorer(plan, threads, call), run$control, run$parallel, checkpoint, call)
  runs <- Filter(Negate(is.null), lapply(done, `[[`, "value"))
  failures <- failure_table(jobs, done, plan)
  report_failures(failures, runs, call)
  list(runs = runs, failures = failures)
}

new_run <- function(seeds, control, parallel, checkpoint, call) {
  check_run(seeds, control, call)
  check_parallel(parallel, call)
  list(seeds = seeds, control = control, parallel = parallel, checkpoint = checkpoint)
}

job_scorer <- function(plan, threads, call) {
  function(fit, job, memo) {
    if (is.null(memo$query)) {
      scored <- plan$external %||% fit$cohort[split_rows(fit$cohort, "test"), ]
      # Within one cohort a model also trains on the samples of small panels, so it is judged on them too.
      least <- if (is.null(plan$external)) 0 else 0.5
      memo$query <- suppressMessages(new_query(fit, scored, least, call, check_burden = !is.null(plan$external)))
      memo$samples <- scored$samples[sample_columns]
    }
    c(
      list(model = job$label, variant = job$variant, split = job$split, seeds = fit$seeds),
      as_scored(fit, memo$samples, query_predictions(fit, memo$query, threads, call))
    )
  }
}

failure_table <- function(jobs, done, plan) {
  errors <- lapply(done, function(result) {
    if (is.null(result$condition)) result$errors else cli::ansi_strip(conditionMessage(result$condition))
  })
  of_jobs <- function(field, type) rep(vapply(jobs, `[[`, type, field), lengths(errors))
  tibble::tibble(
    model = of_jobs("label", ""), split_table(plan, of_jobs("split", 0L)), variant = of_jobs("variant", 0L),
    seed = as.integer(rlang::names2(unlist(errors))), error = as.character(unlist(errors))
  )
}

# The `repetition` and `fold` of the splits numbered `k`.
split_table <- function(plan, k) {
  per_repeat <- length(plan$splits) %/% (plan$repeats %||% 1L)
  tibble::tibble(repetition = as.integer((k - 1) %/% per_repeat + 1), fold = vapply(plan$splits[k], `[[`, "", "fold"))
}

report_failures <- function(failures, runs, call) {
  if (nrow(failures) == 0) {
    return(invisible())
  }
  first <- c(x = "{failures$model[1]}: {failures$error[1]}")
  if (length(runs) == 0) {
    cli::cli_abort(c("Every fit failed.", first), call = call)
  }
  cli::cli_warn(c(
    "{nrow(failures)} replicate{?s} or fit{?s} failed, and the results rest on the others.", first,
    i = "{.code tidy(x, \"failures\")} lists them."
  ))
}

describe_failures <- function(failures) {
  if (nrow(failures) > 0) {
    sprintf("Failed: %d, of %s. See tidy(x, \"failures\").", nrow(failures), toString(unique(failures$model)))
  }
}
