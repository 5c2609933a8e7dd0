test_that("engines() lists all three, and says why one is missing", {
  table <- engines()
  expect_equal(table$engine, c("cpu", "torch", "cuda"))
  expect_true(table$available[1])
  expect_equal(table$available[2], is_built("torch"))
  expect_true(all(nzchar(table$detail)))
})

test_that("an engine that is missing is refused by cause, and never replaced", {
  fit <- quick_fit(epochs = 1)
  control <- fit_control()
  control$engine <- "cuda"
  record <- list(built = "cpu", torch = "no {LibTorch}", cuda = "no nvcc")
  local_engine_memory(record = record, torch = NULL, cuda = NULL)
  expect_error(fit_control(engine = "torch"), "not available: no {LibTorch}", fixed = TRUE)
  expect_error(fit_control(engine = "gpu"), "must be one of")
  expect_error(suppressMessages(fit(example_cohort(), control = control)), "no nvcc")
  withr::local_options(tfgatenet.engine = "cuda")
  expect_error(predict(fit), "no nvcc")
  withr::local_options(tfgatenet.engine = "gpu")
  expect_error(predict(fit), "tfgatenet.engine")
})

test_that("auto takes the GPU only for a long job that it does clearly faster", {
  replicates <- rep(list(list(settings = list(epochs = 250, patience = 30))), 8)
  local_engine_memory(cuda = list(available = TRUE))
  takes_gpu <- function(cpu, cuda) {
    choose <- gpu_is_faster
    trial <- function(replicates, backend, ...) if (backend == "cuda") cuda else cpu
    environment(choose) <- list2env(list(trial_seconds = trial), parent = environment(choose))
    choose(replicates, "baseline", threads = 2)
  }
  expect_true(takes_gpu(cpu = 1, cuda = 2))
  expect_false(takes_gpu(cpu = 1, cuda = 3))
  expect_false(takes_gpu(cpu = 1, cuda = Inf))
  expect_false(takes_gpu(cpu = 0.1, cuda = stop("no trial is needed")))
  local_engine_memory(cuda = list(available = FALSE))
  expect_false(takes_gpu(cpu = 1, cuda = stop("there is no GPU to try")))
})

test_that("the trial of auto leaves the result as it is", {
  plain <- quick_fit(engine = "cpu")
  local_engine_memory(record = list(built = "cpu torch cuda"), cuda = list(available = FALSE))
  expect_identical(quick_fit(engine = "auto")$weights, plain$weights)
  replicates <- replicates_of()
  expect_true(is.finite(trial_seconds(replicates, "baseline", 1, 1)))
  replicates[[1]]$settings$learning_rate <- 1e20
  expect_equal(trial_seconds(replicates[1], "baseline", 1, 3), Inf)
})

test_that("a run keeps its first choice of engine", {
  local_engine_memory(record = list(built = "cpu torch cuda"), cuda = list(available = FALSE))
  control <- with_one_choice(fit_control())
  expect_equal(training_backend(replicates_of(), control, 1), instruction_sets()[1])
  expect_equal(training_backend(stop("no second trial"), control, 1), instruction_sets()[1])
})
