# For each staged job of a wave, the results of its replicates: from the checkpoint, or else newly trained.
train_wave <- function(wave, control, parallel, checkpoint, on_progress) {
  tasks <- unlist(lapply(wave, function(staged) {
    lapply(staged$replicates, function(replicate) {
      slot <- checkpoint_slot(checkpoint, staged$number, replicate$seed)
      c(replicate, list(problem = as.character(staged$problem), slot = slot))
    })
  }), recursive = FALSE)
  counts <- lengths(lapply(wave, `[[`, "replicates"))
  ready <- wave[counts > 0]
  problems <- lapply(ready, function(staged) {
    c(staged$design[c(learner_of(staged$job$model)$layout, "encoded")], staged$job$model["learner"])
  })
  names(problems) <- vapply(ready, function(staged) as.character(staged$problem), "")
  problems <- problems[!duplicated(names(problems))]

  results <- lapply(tasks, function(task) read_replicate(task$slot))
  open <- which(lengths(results) == 0)
  # LibTorch does not work in a fork of a process that has used a GPU.
  forks_libtorch <- methods::is(parallel, "MulticoreParam") && control$engine %in% c("torch", "cuda")
  results[open] <- if (is.null(parallel) || forks_libtorch) {
    train_tasks(tasks[open], problems, control, on_progress)
  } else {
    train_on_workers(tasks[open], problems, control, parallel)
  }
  unname(split(results, factor(rep(seq_along(wave), counts), seq_along(wave))))
}

# Each worker gets its share of the tasks with only the data that they need, and trains on one thread unless told.
train_on_workers <- function(tasks, problems, control, parallel) {
  if (length(tasks) == 0) {
    return(list())
  }
  control$threads <- control$threads %||% 1
  # A trial cannot tell how fast a GPU is once other workers share it.
  control$engine <- sub("auto", "cpu", control$engine)
  shares <- split(seq_along(tasks), seq_along(tasks) %% BiocParallel::bpnworkers(parallel))
  parcels <- lapply(unname(shares), function(share) {
    list(tasks = tasks[share], problems = problems[unique(vapply(tasks[share], `[[`, "", "problem"))])
  })
  returned <- BiocParallel::bplapply(parcels, train_parcel, control, BPPARAM = parallel)
  unlist(returned, recursive = FALSE)[order(unlist(shares))]
}

train_parcel <- function(parcel, control) {
  tryCatch(train_tasks(parcel$tasks, parcel$problems, control), error = function(condition) {
    rep(list(list(error = conditionMessage(condition))), length(parcel$tasks))
  })
}

check_parallel <- function(x, call) {
  if (!is.null(x) && !methods::is(x, "BiocParallelParam")) {
    cli::cli_abort("{.arg BPPARAM} must be `NULL` or a back end such as {.code SnowParam(4)}.", call = call)
  }
}

# A task is a replicate with the name of its `problem`, and perhaps the `slot` in which to save its result.
train_tasks <- function(tasks, problems, control, on_progress = function(share) NULL) {
  named <- vapply(tasks, `[[`, "", "problem")
  results <- vector("list", length(tasks))
  for (own in split(seq_along(tasks), vapply(problems[named], `[[`, "", "learner"))) {
    done <- sum(lengths(results) > 0)
    results[own] <- learner_of(problems[[named[own[1]]]])$train(
      tasks[own], problems[unique(named[own])], control,
      on_result = function(i, result) save_replicate(result, tasks[[own[i]]]$slot),
      on_progress = function(share) on_progress((done + share * length(own)) / length(tasks))
    )
  }
  results
}
