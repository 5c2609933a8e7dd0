# Lints the files that are named on the command line.

# Tests and benchmarks see their helpers, so the check for unknown names must too.
library(testthat)
invisible(source_test_helpers("tests/testthat", attach(NULL, name = "helpers")))
sys.source("bench/common.R", attach(NULL, name = "benchmarks"))

lints <- Filter(length, lapply(commandArgs(trailingOnly = TRUE), lintr::lint))
invisible(lapply(lints, print))
quit(status = as.integer(length(lints) > 0))
