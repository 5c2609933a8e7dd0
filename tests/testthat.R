library(testthat)
library(tfgatenet)

test_check("tfgatenet")
