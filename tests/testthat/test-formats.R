test_that("cohorts and fits of every format version open whole, and predict as they did", {
  local_empty_data_folder()
  fixtures <- lapply(list.files(test_path("fixtures"), "^format-", full.names = TRUE), readRDS)
  expect_setequal(vapply(fixtures, function(saved) saved$fits[[1]]$format_version, 0L), seq_len(fit_format_version))
  for (saved in fixtures) {
    expect_equal(lapply(saved$cohorts, sample_table), saved$samples)
    expect_equal(lapply(saved$cohorts, feature_table), saved$features)
    expect_equal(feature_matrix(saved$cohorts$genomic, "mutation"), saved$matrices[[1]])
    expect_equal(feature_matrix(saved$cohorts$metabolomic), saved$matrices[[2]])
    # Instruction sets round differently.
    expect_equal(lapply(saved$fits, predict), saved$predictions, tolerance = 1e-5)
    for (model in saved$fits) {
      expect_output(print(summary(model)), model$name, fixed = TRUE)
      expect_identical(checked_fit(model)$model$name, model$name)
    }
    if (!is.null(saved$curves)) {
      expect_equal(predict(saved$fits$network.survival, eval_time = c(10, 30)), saved$curves, tolerance = 1e-5)
    }
  }
})

test_that("an old fit serves every tool, and its damage is still noticed", {
  saved <- readRDS(test_path("fixtures", "format-1.rds"))
  old <- saved$fits$survival
  expect_equal(unclass(augment(old)$outcome)[, "time"], 1:60)
  expect_s3_class(sample_table(bind_cohorts(old$cohort[1:5, ], old$cohort[6:9, ]))$outcome, "Surv")
  old <- saved$fits$tf_gatenet
  expect_identical(node_importance(old), node_importance(checked_fit(old)))
  expect_identical(tidy(shap_values(old, saved$cohorts$genomic[1:2, ])), tidy(shap_values(old, old$cohort[1:2, ])))
  expect_true(file.exists(suppressMessages(write_report(old, withr::local_tempfile(fileext = ".html")))))
  expect_s3_class(quick_fit(saved$cohorts$metabolomic, seeds = 1, epochs = 1), "tfgatenet_fit")
  old$weights[[1]][[1]][1] <- !old$weights[[1]][[1]][1]
  expect_failure_naming(predict(old), "damaged")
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

test_that("a model that was saved in format 1 is fitted as today's", {
  for (model in list(tf_gatenet(gate = FALSE), baseline_model("burden"))) {
    old <- model
    old[c("type", "learner", "masked", "uses_features")] <- NULL
    names(old)[names(old) == "spaces"] <- "kinds"
    predicted <- function(model) predict(fit(example_cohort(), model, seeds = 1, control = fit_control(epochs = 1)))
    expect_identical(predicted(old), predicted(model))
  }
  expect_error(rewiring_test(example_cohort(), old), "no prior to rewire")
})

test_that("an old calibration is still drawn", {
  fits <- unlist(lapply(list.files(test_path("fixtures"), "^format-1", full.names = TRUE), function(file) {
    Filter(function(model) inherits(model, "tfgatenet_calibrated"), readRDS(file)$fits)
  }), recursive = FALSE)
  expect_gt(length(fits), 0)
  for (model in fits) {
    expect_silent(ggplot2::ggplot_build(autoplot(model)))
  }
})
