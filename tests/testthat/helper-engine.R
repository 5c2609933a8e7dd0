skip_without_torch <- function() {
  testthat::skip_if_not(is_built("torch"), "the torch engine is not built")
  check_engine("torch")
}

# Makes this process believe these things of its engines for a while.
local_engine_memory <- function(..., env = parent.frame()) {
  before <- as.list(engine_memory)
  list2env(list(...), engine_memory)
  withr::defer(envir = env, {
    rm(list = ls(engine_memory), envir = engine_memory)
    list2env(before, engine_memory)
  })
}

# The replicates of a fit, as train_replicates() takes them.
replicates_of <- function(fit) {
  job <- new_job(fit$cohort, with_priors(fit$model, fit$cohort, read = new.env()), fit$seeds)
  design <- suppressMessages(build_design(job, fit_control(), NULL))
  lapply(job_replicates(job, design), c, list(network = core_network(design$graph, design$encoded)))
}

expect_parity <- function(cohort, model, ...) {
  fit <- suppressMessages(fit(cohort, model, seeds = 1, control = fit_control(epochs = 3), ...))
  replicate <- replicates_of(fit)[[1]]
  weights <- lapply(fit$weights[[1]], unpack_weights)
  for (backend in c("torch", "cuda_on_host")) {
    gaps <- replicate$network$disagreement(replicate, weights, backend, instruction_sets()[1])
    testthat::expect_lt(max(gaps), 1e-4, label = paste(class(model)[1], "on", backend, toString(signif(gaps, 2))))
  }
}
