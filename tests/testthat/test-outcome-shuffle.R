design_table <- function(patient, outcome, split = "train", ...) {
  sample <- sprintf("s%03d", seq_along(patient))
  tibble::tibble(sample, patient = as.character(patient), outcome = factor(outcome), split, ...)
}

# Samples by shuffles.
shuffles_of <- function(samples, ..., parts = split_parts) {
  vapply(lapply(1:30, outcome_shuffler(samples, parts, ...)), as.integer, integer(nrow(samples)))
}

share_changed <- function(shuffles, samples, rows = TRUE) {
  mean((shuffles != as.integer(samples$outcome))[rows, ])
}

test_that("a shuffle moves whole patients within their part, and leaves the other parts", {
  patient <- rep(1:60, rep(1:2, each = 30))
  samples <- design_table(patient, patient %% 2, split_parts[patient %% 3 + 1])
  shuffles <- shuffles_of(samples, parts = c("train", "validation"))
  expect_true(all(rowsum(shuffles, samples$split) == c(rowsum(as.integer(samples$outcome), samples$split))))
  expect_equal(shuffles, shuffles[match(patient, patient), ])
  expect_equal(share_changed(shuffles, samples, samples$split == "test"), 0)
  expect_equal(share_changed(shuffles, samples, samples$split != "test"), 0.5, tolerance = 0.1)
})

test_that("matched, mixed and unbalanced designs are shuffled", {
  matched <- design_table(rep(1:40, 2), rep(0:1, each = 40))
  expect_true(all(rowsum(shuffles_of(matched), matched$patient) == 3))
  mixed <- design_table(c(1:20, 1:20, 21:60), rep(c(0, 1, 0, 1), each = 20))
  unbalanced <- design_table(c(1:30, rep(31:60, 3)), rep(0:1, c(30, 90)))
  for (samples in list(matched, mixed, unbalanced)) {
    expect_equal(share_changed(shuffles_of(samples), samples), 0.5, tolerance = 0.1)
  }
  expect_equal(shuffles_of(unbalanced)[31:60, ], shuffles_of(unbalanced)[91:120, ])
})

test_that("covariates keep their link to the outcome", {
  withr::local_seed(1)
  stage <- sample(4, 200, TRUE)
  age <- rnorm(200)
  samples <- design_table(1:200, rbinom(200, 1, plogis(stage - 2.5 + age)), stage = letters[stage], age = age)
  by_stage <- shuffles_of(samples, "stage")
  expect_true(all(rowsum(by_stage, stage) == c(rowsum(as.integer(samples$outcome), stage))))
  by_both <- shuffles_of(samples, c("stage", "age"))
  expect_equal(mean(cor(by_both, stage + age)), cor(as.integer(samples$outcome), stage + age), tolerance = 0.03)
  expect_gt(share_changed(by_both, samples), 0.15)
})

test_that("a signal is found in a matched design, and not where the features only repeat a covariate", {
  cohort <- simulate_cohort("metabolomic", 200, 60, effect = 1.5)
  case <- cohort$samples$outcome == "case"
  p_value <- function(cohort, ...) {
    tidy(suppressMessages(permutation_test(cohort, permutations = 19, control = fit_control(epochs = 15), ...)))$p_value
  }
  matched <- cohort[c(which(case), which(!case)[1:80]), ]
  matched$samples$patient <- as.character(rep(1:80, 2))
  expect_equal(p_value(matched)[1], 0.05)
  matched$samples$patient <- as.character(c(rep(1:20, 4), 21:100))
  expect_equal(p_value(matched)[1:2], c(0.05, NA))

  withr::local_seed(2)
  sample_table(cohort) <- data.frame(sample = rownames(cohort), stage = case)
  cohort <- as_cohort(cohort, rbinom(200, 1, ifelse(case, 0.85, 0.15)))
  expect_equal(p_value(cohort)[1], 0.05)
  expect_gt(p_value(cohort, covariates = "stage")[1], 0.05)
})

test_that("both null tests serve every outcome", {
  for (kind in other_kinds) {
    cohort <- outcome_cohort(kind, "metabolomic")
    control <- fit_control(epochs = 10)
    permuted <- suppressMessages(permutation_test(cohort, permutations = 9, control = control, covariates = "age"))
    expect_equal(tidy(permuted)$p_value[1], 0.1)
    expect_output(print(permuted), "all with age")
    rewired <- suppressMessages(rewiring_test(cohort, rewirings = 2, folds = 2, control = fit_control(epochs = 1)))
    expect_equal(tidy(rewired)$metric, metric_names(family_of(cohort$samples$outcome)))
    expect_draws(autoplot(rewired))
  }
})
