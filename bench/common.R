library(tfgatenet)
options(cli.progress_show_after = Inf)

# Runs bench/yardstick/run.py with these arguments, and returns its last line of JSON as a list.
yardstick <- function(...) {
  output <- system2(Sys.getenv("PYTHON", "python3"), c("bench/yardstick/run.py", ...), stdout = TRUE)
  stopifnot("The yardstick failed. PYTHON must have torch, pandas and scikit-learn." = is.null(attr(output, "status")))
  jsonlite::fromJSON(output[length(output)])
}

seconds <- function(code) {
  system.time(suppressMessages(code))[["elapsed"]]
}

# Other work on the machine disturbs this less than it does the elapsed time.
cpu_seconds <- function(code) {
  sum(system.time(code, gcFirst = FALSE)[c("user.self", "sys.self")])
}

data_path <- function(...) {
  file.path(Sys.getenv("TFGATENET_DATA"), ...)
}

# The `value` of `code` and the `peak_mb` of resident memory, in a new R process with tfgatenet attached. Linux only.
in_new_process <- function(code) {
  callr::r(function(code) {
    library(tfgatenet)
    value <- suppressMessages(eval(code, globalenv()))
    peak <- grep("^VmHWM", readLines("/proc/self/status"), value = TRUE)
    list(value = value, peak_mb = as.numeric(gsub("[^0-9]", "", peak)) * 1024 / 1e6)
  }, list(code))
}

use_one_thread <- function() {
  options(mc.cores = 1)
  invisible(data.table::setDTthreads(1))
}

written <- function(table, path = tempfile(), ...) {
  data.table::fwrite(table, path, ...)
  path
}

# `table` has the columns `sample` and `group`, and then the metabolites.
written_by_feature <- function(table) {
  written(stats::setNames(data.frame(names(table)[-(1:2)], t(table[-(1:2)])), c("Samples", table$sample)), sep = "\t")
}

written_as_mwtab <- function(table) {
  path <- tempfile()
  writeLines(con = path, c(
    sprintf("SUBJECT_SAMPLE_FACTORS\t-\t%s\tGroup:%s", table$sample, table$group),
    "MS_METABOLITE_DATA_START", readLines(written_by_feature(table)), "MS_METABOLITE_DATA_END"
  ))
  path
}
