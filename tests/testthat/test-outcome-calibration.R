test_that("each calibration recovers a known distortion", {
  withr::local_seed(1)
  score <- rnorm(5000)
  line <- linear_calibrator()$learn(score, 3 + 0.5 * score + rnorm(5000))
  expect_equal(unlist(line), c(intercept = 3, slope = 0.5), tolerance = 0.03)

  line <- hazard_calibrator()$learn(score, new_survival(rexp(5000, 2 * exp(0.5 * score)), rep(TRUE, 5000)))
  expect_equal(c(line$slope, hazard_at(line$baseline, 0.5)), c(0.5, 1), tolerance = 0.05)

  shares <- proportions(exp(matrix(rnorm(15000, sd = 2), 5000)), 1)
  truth <- list(intercept = c(0, 1, -1), slope = 0.5)
  label <- max.col(0.5 * log(shares) + rep(truth$intercept, each = 5000) - log(rexp(15000))) - 1
  expect_equal(unlist(softmax_line(split(shares, row(shares)), label)), unlist(truth), tolerance = 0.08)
})

test_that("perfect, reversed and constant predictions give a finite and positive slope", {
  in_order <- new_survival(12:1, rep(TRUE, 12))
  for (score in list(1:12, 12:1, rep(1, 12))) {
    shares <- proportions(exp(-outer(score, c(2.5, 6.5, 10.5), "-")^2), 1)
    slopes <- c(
      linear_calibrator()$learn(score, 1:12)$slope, hazard_calibrator()$learn(score, in_order)$slope,
      softmax_line(split(shares, row(shares)), rep(0:2, each = 4))$slope
    )
    expect_true(all(slopes > 0 & slopes < 20))
  }
})

test_that("baselines are calibrated for each kind", {
  skip_if_not_installed("glmnet")
  for (kind in other_kinds) {
    model <- suppressMessages(fit(outcome_cohort(kind, "metabolomic"), baseline_model("elastic_net"), seeds = 1))
    expect_true(all(is.finite(tidy(calibrate_model(model))$estimate)))
  }
})
