test_that("cohorts and fits of every format version open whole, and predict as they did", {
  skip_if_not_installed("Matrix")
  local_empty_data_folder()
  for (version in seq_len(max(fit_format_version, cohort_format_version))) {
    saved <- readRDS(test_path("fixtures", sprintf("format-%d.rds", version)))
    expect_equal(lapply(saved$cohorts, sample_table), saved$samples)
    expect_equal(lapply(saved$cohorts, feature_table), saved$features)
    expect_equal(feature_matrix(saved$cohorts$genomic, "mutation"), saved$matrices[[1]])
    expect_equal(feature_matrix(saved$cohorts$metabolomic), saved$matrices[[2]])
    # Instruction sets round differently.
    expect_equal(lapply(saved$fits, predict), saved$predictions, tolerance = 1e-5)
    for (model in saved$fits) {
      expect_output(print(summary(model)), model$name, fixed = TRUE)
    }
  }
})

test_that("a saved fit predicts identically in a new process with an empty data folder", {
  skip_if_not_installed("callr")
  fits <- list(quick_fit(), quick_fit(example_cohort("metabolomic")), quick_fit(real_cohort("prostate"), epochs = 1))
  file <- withr::local_tempfile()
  saveRDS(fits, file)
  folder <- local_empty_data_folder()
  there <- callr::r(function(file, mirror) {
    library(tfgatenet)
    options(tfgatenet.mirror = mirror)
    lapply(readRDS(file), predict)
  }, list(file, getOption("tfgatenet.mirror")))
  expect_identical(there, lapply(fits, predict))
  expect_length(list.files(folder, all.files = TRUE, no.. = TRUE), 0)
})
