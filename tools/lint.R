# Lints the files that are named on the command line.

# Tests see testthat and their helpers, so the check for unknown names must too.
library(testthat)
invisible(source_test_helpers("tests/testthat", attach(NULL, name = "helpers")))

lints <- Filter(length, lapply(commandArgs(trailingOnly = TRUE), lintr::lint))
invisible(lapply(lints, print))
quit(status = as.integer(length(lints) > 0))
