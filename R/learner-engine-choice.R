# A backend is what the core runs: an instruction set of the CPU engine, or another engine.
engine_backend <- function(engine, instruction_set = NULL) {
  check_engine(engine, call = NULL)
  if (engine == "cpu") instruction_set %||% instruction_sets()[1] else engine
}

prediction_backend <- function() {
  engine <- getOption("tfgatenet.engine", "cpu")
  rlang::arg_match(engine, engine_names, error_arg = "options(tfgatenet.engine)", error_call = NULL)
  engine_backend(engine)
}

training_backend <- function(replicates, control, threads) {
  if (control$engine != "auto") {
    return(engine_backend(control$engine, control$instruction_set))
  }
  cpu <- engine_backend("cpu", control$instruction_set)
  # Whoever fixes the instruction set wants the same numbers every time.
  may_choose <- is.null(control$instruction_set) && is_built("cuda")
  if (!may_choose) {
    return(cpu)
  }
  rlang::env_cache(control[["decisions"]] %||% new.env(), "backend", faster_backend(replicates, cpu, threads))
}

# A `control` whose first choice of engine holds for the whole run, so that all its fits round alike.
with_one_choice <- function(control) {
  control$decisions <- new.env()
  control
}

faster_backend <- function(replicates, cpu, threads) {
  if (!gpu_is_faster(replicates, cpu, threads)) {
    return(cpu)
  }
  cli::cli_inform("Training on the GPU, which is the faster here; see {.arg engine} in {.fn fit_control}.")
  "cuda"
}

# By a trial of a few epochs, which is spared where even the best GPU could save little. The margin allows for the
# replicates that go on after most have stopped, and leave the GPU half empty.
gpu_is_faster <- function(replicates, cpu, threads, epochs = 3, least_seconds = 5, margin = 1.5) {
  some <- replicates[round(seq(1, length(replicates), length.out = min(length(replicates), threads)))]
  on_cpu <- trial_seconds(some, cpu, threads, epochs) * ceiling(length(replicates) / length(some))
  least_epochs <- mean(vapply(replicates, function(it) min(it$settings$epochs, it$settings$patience), 0))
  is.finite(on_cpu) && on_cpu / epochs * least_epochs > least_seconds && engine_state("cuda")$available &&
    margin * trial_seconds(replicates, "cuda", threads, epochs) < on_cpu
}

# Inf if no replicate gets through.
trial_seconds <- function(replicates, backend, threads, epochs) {
  short <- lapply(replicates, utils::modifyList, list(settings = list(epochs = epochs, patience = epochs)))
  started <- Sys.time()
  trainer <- local_trainer(short, backend, threads)
  while (!trainer$wait(0.1)) {
    Sys.sleep(0)
  }
  if (any(trainer$succeeded())) as.numeric(Sys.time() - started, units = "secs") else Inf
}
