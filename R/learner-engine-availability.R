#' The engines of this installation
#'
#' Three engines run the same networks, and a fit made on one predicts and explains on any other.
#'
#' * `"cpu"` is always there, and is the fastest without a GPU.
#' * `"cuda"` trains up to 256 replicates at once on an NVIDIA GPU: seeds, folds, permutations or rewirings. It is
#'   compiled, and its kernels' code is tested on the host, but it has not run on a device.
#' * `"torch"` is that engine on LibTorch's CPU device, with autograd in place of the kernels. It is slow, and serves as
#'   an independent check.
#'
#' `fit_control(engine = )` picks the engine for training, and `options(tfgatenet.engine = )` the one for predicting and
#' explaining, which is otherwise `"cpu"`. On first use, an engine other than `"cpu"` is compared with that on a small
#' problem, and is refused if they differ by more than a relative 1e-4.
#'
#' @section Installation:
#' On Linux, `R CMD INSTALL` looks for LibTorch in `LIBTORCH_HOME`, or else in the torch package, and then in conda and
#' Python's torch. It looks for nvcc in `CUDA_HOME`, on the `PATH`, beside LibTorch and in `/usr/local/cuda`. It builds
#' what these allow, and says so. `LIBTORCH_HOME=none` builds the CPU engine alone. `"cuda"` needs nvcc, a LibTorch
#' built with CUDA, and a GPU that both of them support; it takes the first of `CUDA_VISIBLE_DEVICES`.
#'
#' @return A tibble of `engine`, `available` and `detail`, which says why an engine is not available. The detail of the
#'   CPU engine lists the instruction sets that this processor has, the one in use first.
#' @examples
#' engines()
#' @export
engines <- function() {
  states <- lapply(engine_names, engine_state)
  tibble::tibble(
    engine = engine_names,
    available = vapply(states, `[[`, TRUE, "available"),
    detail = vapply(states, `[[`, "", "detail")
  )
}

engine_names <- c("cpu", "torch", "cuda")

# What this R process has learned of its engines.
engine_memory <- new.env()

# What configure wrote: the engines `built`, and for `torch` and `cuda` the path in use, or why there is none. If that
# LibTorch belongs to an R package, `package` names it.
build_record <- function() {
  rlang::env_cache(engine_memory, "record", as.list(read.dcf(system.file("engines.dcf", package = "tfgatenet"))[1, ]))
}

is_built <- function(engine) {
  engine %in% strsplit(build_record()$built, " ", fixed = TRUE)[[1]]
}

# The `backends` of the LibTorch library, or the `error` of loading it.
libtorch_offer <- function() {
  rlang::env_cache(engine_memory, "offer", tryCatch(
    {
      # The package that owns this LibTorch goes first, and loads the libraries that it needs.
      lapply(build_record()$package, loadNamespace)
      folder <- dirname(getLoadedDLLs()[["tfgatenet"]][["path"]])
      library <- dyn.load(file.path(folder, "tfgatenet_torch.so"))
      take_offer(getNativeSymbolInfo("tfgatenet_offer", library)$address)
    },
    error = function(condition) list(error = gsub("[[:space:]]+", " ", conditionMessage(condition)))
  ))
}

engine_state <- function(engine) {
  rlang::env_cache(engine_memory, engine, probe_engine(engine))
}

probe_engine <- function(engine) {
  state <- function(available, ...) list(available = available, detail = paste0(...))
  if (engine == "cpu") {
    return(state(TRUE, toString(instruction_sets())))
  }
  record <- build_record()
  if (!is_built(engine)) {
    return(state(FALSE, record[[engine]]))
  }
  offer <- libtorch_offer()
  if (!is.null(offer$error)) {
    return(state(FALSE, "the LibTorch in ", record$torch, " no longer loads, so reinstall tfgatenet: ", offer$error))
  }
  if (!engine %in% offer$backends) {
    return(state(FALSE, "compiled by ", record$cuda, ", but ", offer$why_not_cuda))
  }
  refusal <- self_check(engine)
  if (nzchar(refusal)) {
    return(state(FALSE, "refused, because ", refusal))
  }
  state(TRUE, "LibTorch ", offer$version, " in ", record$torch, if (engine == "cuda") paste(" and", record$cuda))
}

check_engine <- function(engine, call = caller_env()) {
  state <- engine_state(engine)
  if (!state$available) {
    cli::cli_abort("The {.val {engine}} engine is not available: {state$detail}", call = call)
  }
}
