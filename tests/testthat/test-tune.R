quick_tuning <- function(cohort = example_cohort(), grid = list(learning_rate = c(1e-9, 3e-3), epochs = 4), ...) {
  suppressMessages(tune_model(cohort, grid = grid, folds = 2, ...))
}

test_that("the search scores as cross_validate() does, and its choice carries its settings", {
  cohort <- split_cohort(outcome_cohort("continuous"))
  tuned <- quick_tuning(cohort)
  expect_equal(tuned$best, list(learning_rate = 3e-3, epochs = 4))
  alone <- suppressMessages(
    cross_validate(cohort[cohort$samples$split != "test", ], tuned$model, folds = 2, seeds = 1, resamples = 0)
  )
  expect_equal(tidy(tuned)$estimate[1], tidy(alone)$estimate[1])
  expect_equal(tidy(tuned)$best, c(TRUE, FALSE))
  expect_equal(suppressMessages(fit(cohort, tuned$model, seeds = 1))$settings[names(tuned$best)], tuned$best)
  expect_output(print(tuned), "Best: learning_rate = 0.003")
  expect_draws(autoplot(tuned))
})

test_that("the test split takes no part, nested or not", {
  cohort <- split_cohort(example_cohort())
  tested <- cohort$samples$split == "test"
  changed <- cohort
  changed$samples$outcome[tested] <- rev(changed$samples$outcome[tested])
  tuned <- quick_tuning(cohort, outer_folds = 2)
  expect_identical(tidy(quick_tuning(changed)), tidy(tuned))
  expect_setequal(tidy(tuned$nested, "predictions")$sample, rownames(cohort)[!tested])
  expect_length(tuned$choices, 2)
  expect_output(print(tuned), "Nested estimate")
})

test_that("a back end gives the same result", {
  skip_if_not_installed("BiocParallel")
  expect_equal(tidy(quick_tuning(BPPARAM = BiocParallel::SerialParam())), tidy(quick_tuning()))
})

test_that("grids are crossed, listed or drawn from", {
  grid <- list(a = 1:3, b = c("x", "y"))
  expect_equal(candidate_settings(grid, NULL, 1, NULL), candidate_settings(expand.grid(grid), NULL, 1, NULL))
  drawn <- candidate_settings(list(a = 1:1000, b = 1:1000, c = 1:1000), 20, 1, NULL)
  expect_length(unique(drawn), 20)
})

test_that("a bad search is refused", {
  expect_failure_naming(quick_tuning(grid = list(1:2)), "named list")
  expect_failure_naming(quick_tuning(grid = list(depth = 1:2)), "candidate depth = 1")
  expect_failure_naming(quick_tuning(grid = list(epochs = 0)), "whole number")
  expect_failure_naming(quick_tuning(grid = list(epochs = 1:2000)), "over 1000")
  expect_failure_naming(quick_tuning(model = tf_gatenet()), "function that makes")
  expect_failure_naming(quick_tuning(metric = "c_index"), "auroc")
  expect_failure_naming(quick_tuning(control = fit_control(epochs = 2)), "both")
})
