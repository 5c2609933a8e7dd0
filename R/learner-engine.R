# The classes of src/module.cpp.
core <- new.env()

.onLoad <- function(libname, pkgname) {
  module <- Module("core", PACKAGE = pkgname, where = asNamespace(pkgname), mustStart = TRUE)
  core$network <- module$Network
  core$trainer <- module$Trainer
  core$propagator <- module$Propagator
}

# `encoded` comes from encode_inputs().
core_network <- function(graph, encoded) {
  methods::new(core$network, graph, encoded)
}

# A started trainer, whose threads end with the caller, also on an interrupt.
local_trainer <- function(replicates, backend, threads, env = parent.frame()) {
  trainer <- methods::new(core$trainer)
  for (replicate in replicates) {
    trainer$add(replicate$network, replicate)
  }
  withr::defer(trainer$stop(), envir = env)
  trainer$start(backend, threads)
  trainer
}

# A replicate is a list of `network`, `labels` (0 or 1 a sample), the rows `train` and `validation`, `seed` and
# `settings`. Returns for each its `weights`, `best_epoch` and `history`, or else its `error`.
# `on_result(i, result)` is called as each one ends, and `on_progress(share)` now and then.
train_replicates <- function(replicates, control, on_result = function(i, result) NULL,
                             on_progress = function(share) NULL) {
  threads <- control$threads %||% default_threads()
  trainer <- local_trainer(replicates, training_backend(replicates, control, threads), threads)
  results <- vector("list", length(replicates))
  repeat {
    ended <- trainer$wait(0.1)
    for (i in which(lengths(results) == 0 & (ended | trainer$succeeded()))) {
      results[[i]] <- trainer$result(i)
      results[[i]]$weights <- lapply(results[[i]]$weights, pack_weights)
      on_result(i, results[[i]])
    }
    if (ended) {
      return(results)
    }
    on_progress(trainer$progress())
    # R looks for an interrupt only now and then, but always here.
    Sys.sleep(0)
  }
}

# Calls `use(weights, threads)` on a few seeds at a time, because unpacked weights are large.
in_rounds <- function(weights, use, threads = default_threads()) {
  # More would only queue for the one GPU, and fill its memory.
  threads <- if (prediction_backend() == "cuda") 1 else threads
  seeds <- max(threads, 2e7 %/% sum(lengths(weights[[1]])))
  lapply(unname(split(weights, (seq_along(weights) - 1) %/% seeds)), function(round) {
    use(lapply(round, lapply, unpack_weights), threads)
  })
}

# What the network predicts, samples by seeds. With several outputs, their samples stand one below the other.
predict_by_seed <- function(network, weights, threads = default_threads()) {
  backend <- prediction_backend()
  do.call(cbind, in_rounds(weights, function(round, threads) network$predict(round, backend, threads), threads))
}

pack_weights <- function(values) {
  writeBin(values, raw(), size = 4, endian = "little")
}

unpack_weights <- function(bytes) {
  readBin(bytes, "double", length(bytes) / 4, size = 4, endian = "little")
}
