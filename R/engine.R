#' The engines of this installation
#'
#' @return A tibble of `engine`, `available` and `detail`. The detail of the CPU engine lists the instruction sets
#'   that this processor has, the one in use first.
#' @examples
#' engines()
#' @export
engines <- function() {
  tibble::tibble(
    engine = c("cpu", "torch", "cuda"),
    available = c(TRUE, FALSE, FALSE),
    detail = c(toString(instruction_sets()), rep("not part of this version of tfgatenet", 2))
  )
}

default_threads <- function() {
  unname(parallelly::availableCores())
}

# The classes of src/module.cpp.
core <- new.env()

.onLoad <- function(libname, pkgname) {
  module <- Module("core", PACKAGE = pkgname, where = asNamespace(pkgname), mustStart = TRUE)
  core$network <- module$Network
  core$trainer <- module$Trainer
  core$propagator <- module$Propagator
}

# `inputs` come from encode_inputs().
core_network <- function(graph, inputs) {
  methods::new(core$network, graph, inputs)
}

# A replicate is a list of `network`, `labels` (0 or 1 a sample), the rows `train` and `validation`, `seed` and
# `settings`. Returns for each its `weights`, `best_epoch` and `history`, or else its `error`.
# `on_result(i, result)` is called as each one ends, and `on_progress(share)` now and then.
train_replicates <- function(replicates, control, on_result = function(i, result) NULL,
                             on_progress = function(share) NULL) {
  trainer <- methods::new(core$trainer)
  for (replicate in replicates) {
    trainer$add(replicate$network, replicate)
  }
  # An interrupt unwinds through here, and ends the threads.
  on.exit(trainer$stop())
  trainer$start(control$instruction_set %||% instruction_sets()[1], control$threads %||% default_threads())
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

pack_weights <- function(values) {
  writeBin(values, raw(), size = 4, endian = "little")
}

unpack_weights <- function(bytes) {
  readBin(bytes, "double", length(bytes) / 4, size = 4, endian = "little")
}
