# CPU seconds, on one thread, of every exported function and S3 method at three sizes, as a Markdown table.
# Usage: Rscript bench/exports.R [regex of rows, as in "genomic.*shap"] [small] [real] [large]
# With "" as the regex it fails if one of them is not timed; `"" small` checks that in a minute.
# Training is cut to two seeds of two epochs, so these figures show what surrounds the engine; bench/train.R times that.
source("bench/common.R")
source("bench/exports/inputs.R")
source("bench/exports/calls.R")
use_one_thread()

arguments <- commandArgs(trailingOnly = TRUE)
pattern <- c(arguments, "")[1]
sizes <- if (length(arguments) > 1) arguments[-1] else c("small", "real", "large")
methods <- getNamespaceInfo("tfgatenet", "S3methods")
internal_generics <- setdiff(ls(asNamespace("tfgatenet")), getNamespaceExports("tfgatenet"))
methods <- methods[!methods[, 1] %in% internal_generics, , drop = FALSE]
reached <- character()
shown_from <- 1

quietly <- function(code) {
  utils::capture.output(value <- suppressWarnings(suppressMessages(code)))
  value
}

forget_priors <- function() {
  prepared <- utils::getFromNamespace("prepared", "tfgatenet")
  rm(list = ls(prepared), envir = prepared)
}

# A plot is also drawn. A call of about a second may have met a full garbage collection, so it gets a second try.
measure <- function(call, inputs, cold) {
  run <- function() {
    if (cold) {
      forget_priors()
    }
    seconds <- quietly(cpu_seconds({
      value <- eval(call, inputs)
      if (inherits(value, "ggplot")) print(value)
    }))
    list(value = value, seconds = seconds)
  }
  result <- run()
  if (result$seconds > 0.3 && result$seconds < 1.5) {
    result$seconds <- min(result$seconds, run()$seconds)
  }
  result
}

note_reached <- function(call, inputs) {
  name <- rlang::call_name(call)
  classes <- if (name %in% methods[, 1]) c(class(eval(call[[2]], inputs)), "default")
  reached <<- c(reached, name, intersect(paste(name, classes, sep = "."), methods[, 3])[1])
}

# `calls` that have a name are inputs of later ones, and are made when first needed if `pattern` passes them over.
time_calls <- function(calls, inputs, label) {
  define(inputs, calls[nzchar(names(calls))]) # nolint: object_usage_linter.
  rows <- paste0(label, ": ", vapply(calls, deparse1, ""))
  vapply(seq_along(calls), function(k) {
    if (!grepl(pattern, rows[k])) {
      return(NA_real_)
    }
    quietly(mget(all.vars(calls[[k]]), inputs, ifnotfound = list(NULL)))
    result <- measure(calls[[k]], inputs, cold = label == "first use")
    note_reached(calls[[k]], inputs)
    if (nzchar(names(calls)[k])) {
      assign(names(calls)[k], result$value, inputs)
    }
    result$seconds
  }, 0)
}

# Prints the calls that are slow enough to matter, and returns the number of the others.
print_rows <- function(label, calls, seconds) {
  timed <- rowSums(!is.na(seconds)) > 0
  slow <- rowSums(seconds >= shown_from, na.rm = TRUE) > 0
  cells <- cbind(label, sprintf("`%s`", vapply(calls, deparse1, "")), sub("NA", "", formatC(seconds, 2, format = "f")))
  cat(apply(cells, 1, markdown_row)[slow], sep = "")
  sum(timed & !slow)
}

markdown_row <- function(cells) {
  paste0("| ", paste(trimws(cells), collapse = " | "), " |\n")
}

grDevices::png(tempfile(), 7, 7, "in", res = 100)
cat(markdown_row(c("Input", "Call", tools::toTitleCase(sizes))), markdown_row(rep("---", length(sizes) + 2)), sep = "")
quick <- vapply(names(workloads), function(label) {
  calls <- workloads[[label]]
  # These calls take no input, so they have one size.
  timed <- if (label == "first use") intersect(c("real", sizes), sizes)[1] else sizes
  print_rows(label, calls, vapply(sizes, function(size) {
    if (size %in% timed) time_calls(calls, new_inputs(label, size), label) else rep(NA, length(calls))
  }, numeric(length(calls))))
}, 0)
cat(sprintf("\nAnother %d calls take under %g s at every size.\n", sum(quick), shown_from))
invisible(grDevices::dev.off())

if (pattern == "") {
  optional <- if (!requireNamespace("shapviz", quietly = TRUE)) "shapviz.tfgatenet_shap"
  untimed <- setdiff(c(getNamespaceExports("tfgatenet"), methods[, 3]), c(reached, optional))
  if (length(untimed) > 0) {
    stop("bench/exports/calls.R has no entry for ", toString(untimed))
  }
}
