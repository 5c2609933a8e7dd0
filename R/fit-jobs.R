# A job is one fit to be made: a `cohort` from prepare_split(), a `model` and its `seeds`.
# Neighbouring jobs with the same `design` differ only in labels, seeds or `rewiring`, and share one build.
# `rewiring` is a seed for rewire_graph(). With `built`, a fit's `graph`, `recipe` and `settings`, nothing is built.
# The rest of `...` is for the caller's own use.
new_job <- function(cohort, model, seeds, design = NULL, rewiring = NULL, ...) {
  list(cohort = cohort, model = model, seeds = as.integer(seeds), design = design, rewiring = rewiring, ...)
}

# The replicates of one fit, as plain data. Their rows count within the design's.
job_replicates <- function(job, design) {
  samples <- job$cohort$samples
  split <- samples$split[design$rows]
  outcome <- samples$outcome[design$rows]
  family <- family_of(outcome)
  shared <- c(
    family$targets(outcome),
    list(family = family$name, patients = samples$patient[design$rows], settings = design$settings)
  )
  seeds <- if (isTRUE(job$model[["deterministic"]])) job$seeds[1] else job$seeds
  rotated <- if (isTRUE(design$settings[["rotate_validation"]])) validation_folds(samples[design$rows, ], seeds)
  lapply(seq_along(seeds), function(k) {
    held <- if (is.null(rotated)) split == "validation" else rotated[, k]
    c(shared, list(train = which(!held), validation = which(held), seed = seeds[k]))
  })
}

# Makes the fit of each job, and keeps only `finish(fit, job, memo)`, where `memo` is an environment that the jobs of
# a design share. Returns for each job that `value`, and the `errors` of its failed seeds by seed; or else the
# `condition` that stopped it. Jobs go in waves, which bounds the memory. `checkpoint` is from open_checkpoint().
run_jobs <- function(jobs, finish, control, parallel = NULL, checkpoint = NULL, call = caller_env()) {
  workers <- if (is.null(parallel)) control$threads %||% default_threads() else BiocParallel::bpnworkers(parallel)
  control <- with_one_choice(control)
  stage <- job_stager(control, call)
  report <- progress_reporter(length(jobs))
  results <- list()
  while (length(results) < length(jobs)) {
    wave <- list()
    while (length(results) + length(wave) < length(jobs) && !wave_is_full(wave, workers)) {
      number <- length(results) + length(wave) + 1
      wave[[length(wave) + 1]] <- stage(jobs[[number]], number)
    }
    trained <- train_wave(wave, control, parallel, checkpoint, function(share) {
      report(length(results) + share * length(wave))
    })
    results <- c(results, Map(finish_job, wave, trained, list(finish)))
  }
  results
}

# A function that readies a job for training. It remembers the last design, and gives each message once.
job_stager <- function(control, call) {
  last <- list()
  said <- character()
  say_once <- function(message) {
    if (conditionMessage(message) %in% said) {
      invokeRestart("muffleMessage")
    }
    said <<- c(said, conditionMessage(message))
  }
  function(job, number) {
    if (is.null(job$design) || !identical(job$design, last$key)) {
      design <- tryCatch(withCallingHandlers(build_design(job, control, call), message = say_once), error = identity)
      last <<- list(key = job$design, design = design, number = number, memo = new.env())
    }
    design <- last$design
    if (inherits(design, "error")) {
      return(list(condition = design, size = 0))
    }
    problem <- last$number
    if (!is.null(job$rewiring)) {
      design$graph <- rewire_graph(design$graph, job$rewiring)
      problem <- -number
    }
    replicates <- job_replicates(job, design)
    size <- (abs(problem) == number) * 8 * length(design$encoded$value) + length(replicates) * weight_count(design)
    list(
      job = job, number = number, design = design, problem = problem, memo = last$memo, replicates = replicates,
      size = size
    )
  }
}

# Roughly, to judge memory by.
weight_count <- function(design) {
  blocks <- design[["graph"]]$blocks
  sum(vapply(blocks, function(block) 5 * length(block$units) + block_edges(block, blocks), 0))
}

# A wave is long, so that few workers idle at its end and a GPU is full, unless it would hold over a gigabyte or so.
wave_is_full <- function(wave, workers) {
  replicates <- sum(lengths(lapply(wave, `[[`, "replicates")))
  replicates >= max(64 * workers, 256) || (replicates >= workers && sum(vapply(wave, `[[`, 0, "size")) > 1e8)
}

progress_reporter <- function(jobs, env = caller_env()) {
  steps <- 1000
  title <- if (jobs == 1) "Training" else paste("Making", jobs, "fits")
  # An interrupt in the middle of cli's drawing is lost, or breaks the bar's clean-up.
  bar <- suspendInterrupts(cli::cli_progress_bar(title, total = steps, .envir = env))
  shown <- 0
  function(done) {
    shown <<- max(shown, floor(0.99 * steps * done / jobs))
    suspendInterrupts(cli::cli_progress_update(id = bar, set = shown))
  }
}

finish_job <- function(staged, trained, finish) {
  if (!is.null(staged$condition)) {
    return(staged["condition"])
  }
  job <- staged$job
  trained <- rep_len(trained, length(job$seeds))
  errors <- stats::setNames(lapply(trained, `[[`, "error"), job$seeds)
  kept <- lengths(errors) == 0
  tryCatch(
    list(errors = unlist(errors), value = if (any(kept)) {
      finish(new_fit(job, staged$design, job$seeds[kept], trained[kept]), job, staged$memo)
    }),
    error = function(condition) list(condition = condition)
  )
}
