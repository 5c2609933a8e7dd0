test_that("a checkpoint knows its covariates, and trains a damaged or misplaced replicate again", {
  cohort <- example_cohort()
  folder <- withr::local_tempdir()
  run <- function(score) {
    sample_table(cohort) <- data.frame(sample = rownames(cohort), score)
    tidy(suppressMessages(cross_validate(
      cohort, folds = 3, seeds = 1, control = fit_control(epochs = 2), checkpoint = folder, resamples = 0,
      covariates = "score"
    )), "predictions")
  }
  first <- run(1:400 %% 7)
  expect_failure_naming(run(1:400 %% 5), "other covariates")
  files <- list.files(folder, "^replicate", full.names = TRUE)
  bytes <- readBin(files[1], "raw", file.size(files[1]))
  middle <- length(bytes) %/% 2 + 0:99
  writeBin(replace(bytes, middle, !bytes[middle]), files[1])
  file.copy(files[3], files[2], overwrite = TRUE)
  expect_identical(run(1:400 %% 7), first)
  expect_identical(readBin(files[1], "raw", length(bytes)), bytes)
})

test_that("a write that is cut short is called a full disk, and replaces nothing", {
  skip_on_os("windows")
  file <- withr::local_tempfile(lines = "before")
  script <- withr::local_tempfile(lines = "tfgatenet:::write_whole(raw(1e6), commandArgs(TRUE))")
  command <- paste(shQuote(c(file.path(R.home("bin"), "Rscript"), script, file)), collapse = " ")
  said <- suppressWarnings(system(paste("trap '' XFSZ; ulimit -f 200;", command, "2>&1"), intern = TRUE))
  expect_match(gsub("\\s+", " ", paste(said, collapse = " ")), "disk is full")
  expect_identical(readLines(file), "before")
})

test_that("a permutation test does not resume with other shuffles", {
  folder <- withr::local_tempdir()
  run <- function(...) permutation_test(example_cohort(), baseline_model("burden"), 2, checkpoint = folder, ...)
  run()
  expect_error(run(shuffle_test = FALSE), "other design")
})
