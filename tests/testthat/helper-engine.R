skip_without_torch <- function() {
  testthat::skip_if_not(is_built("torch"), "the torch engine is not built")
  check_engine("torch")
}

# Makes this process believe these things of its engines for a while. NULL makes it forget one.
local_engine_memory <- function(..., env = parent.frame()) {
  before <- as.list(engine_memory)
  believed <- list(...)
  list2env(believed, engine_memory)
  rm(list = names(Filter(is.null, believed)), envir = engine_memory)
  withr::defer(envir = env, {
    rm(list = ls(engine_memory), envir = engine_memory)
    list2env(before, engine_memory)
  })
}

# The replicates of a fit, as train_replicates() takes them.
replicates_of <- function(cohort = example_cohort(), model = tf_gatenet(), covariates = NULL) {
  job <- new_job(cohort, with_covariates(model, covariates, cohort, NULL), 1:2)
  design <- suppressMessages(build_design(job, fit_control(epochs = 3), NULL))
  lapply(job_replicates(job, design), c, list(network = core_network(design$graph, design$encoded)))
}

expect_parity <- function(cohort, model, ...) {
  replicate <- replicates_of(cohort, model, ...)[[1]]
  weights <- lapply(train_replicates(list(replicate), fit_control(engine = "cpu"))[[1]]$weights, unpack_weights)
  for (backend in c("torch", "cuda_on_host")) {
    gaps <- replicate$network$disagreement(replicate, weights, backend, instruction_sets()[1])
    testthat::expect_lt(max(gaps), 1e-4, label = paste(class(model)[1], "on", backend, toString(signif(gaps, 2))))
  }
}
