max_candidates <- 1000

# A named list of settings for each candidate.
candidate_settings <- function(grid, size, seed, call) {
  if (!is.list(grid) || !rlang::is_named(grid) || anyDuplicated(names(grid)) || any(lengths(grid) == 0)) {
    cli::cli_abort("{.arg grid} must be a named list of values, or a data frame of candidates.", call = call)
  }
  counts <- if (is.data.frame(grid)) nrow(grid) else lengths(grid)
  check_count(size %||% 1, max = max_candidates, arg = "size", call = call)
  if ((size %||% prod(counts)) > max_candidates) {
    cli::cli_abort("The grid has over {max_candidates} candidates. Draw some with {.arg size}.", call = call)
  }
  numbers <- if ((size %||% Inf) < prod(counts)) {
    sort(with_own_seed(seed, sample.int(prod(counts), size)))
  } else {
    seq_len(prod(counts))
  }
  lapply(numbers, function(number) {
    at <- (number - 1) %/% cumprod(c(1, counts[-length(counts)])) %% counts + 1
    # expand.grid() turns text into factors.
    Map(function(values, k) if (is.factor(values)) as.character(values[k]) else values[[k]], as.list(grid), at)
  })
}

# The candidates' models, named by number. Training settings go with a model as `tuned`.
candidate_models <- function(make, settings, cohort, control, call) {
  if (!is.function(make)) {
    cli::cli_abort("{.arg model} must be a function that makes a model, such as {.code tf_gatenet}.", call = call)
  }
  training <- setdiff(intersect(names(settings[[1]]), tunable_settings), names(formals(make)))
  twice <- training[lengths(control[training]) > 0]
  if (length(twice) > 0) {
    cli::cli_abort("{.arg {twice}} {?is/are} in both {.arg grid} and {.arg control}.", call = call)
  }
  models <- lapply(seq_along(settings), function(k) {
    withCallingHandlers(candidate_model(make, settings[[k]], training, cohort), error = function(problem) {
      cli::cli_abort("Cannot make the candidate {describe_candidate(settings[[k]])}.", parent = problem, call = call)
    })
  })
  stats::setNames(models, seq_along(models))
}

candidate_model <- function(make, settings, training, cohort) {
  model <- rlang::exec(make, !!!settings[setdiff(names(settings), training)])
  model <- checked_model(model, cohort, "model", NULL)
  if (length(training) > 0) {
    if (!all(training %in% learner_of(model)$tunable)) {
      cli::cli_abort("A baseline takes {.arg {training}} only as an argument of {.arg model}.", call = NULL)
    }
    model$tuned <- unclass(rlang::exec(fit_control, !!!settings[training]))[training]
    model$settings <- resolve_settings(model$settings, model$tuned)
  }
  model
}

describe_candidate <- function(settings) {
  show <- function(value) if (is.atomic(value)) paste(format(value), collapse = "/") else class(value)[1]
  toString(paste(names(settings), "=", vapply(settings, show, "")))
}
