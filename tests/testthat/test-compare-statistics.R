test_that("DeLong's test agrees with pROC, ties included", {
  skip_if_not_installed("pROC")
  withr::local_seed(1)
  for (digits in c(1, 2, 8)) {
    pair <- null_pair(61, digits = digits)
    curves <- lapply(pair[5:6], function(p) pROC::roc(pair$label, p, direction = "<", quiet = TRUE))
    theirs <- pROC::roc.test(curves[[1]], curves[[2]], method = "delong", paired = TRUE)
    ours <- delong_test(list(pair), 0.95)
    expect_equal(ours$difference, unname(-diff(theirs$estimate)))
    expect_equal(ours$p_value, theirs$p.value)
    expect_equal(c(ours$conf_low, ours$conf_high), as.vector(theirs$conf.int))
  }
})

test_that("patient-level intervals hold their level under the null, with several samples a patient too", {
  withr::local_seed(2)
  for (copies in c(1, 3)) {
    missed <- rowMeans(replicate(400, {
      pair <- null_pair(100, copies)
      draws <- pooled_resamples(pair, 400, 1) - pooled_resamples(replace(pair, 5, pair[6]), 400, 1)
      tests <- rbind(delong_test(list(pair), 0.95), bootstrap_test(draws[, 1], 0.95), bootstrap_test(draws[, 2], 0.95))
      tests$conf_low > 0 | tests$conf_high < 0
    }))
    # Three standard errors of a rate of 0.05 in 400 trials.
    expect_true(all(abs(missed - 0.05) < 0.033))
  }
})

test_that("the tests of a benchmark agree with stats", {
  result <- quick_benchmark(seeds = 1:6, folds = 3, repeats = 2)
  tests <- tidy(result, "differences")
  tests <- tests[tests$metric == "auprc", ]
  of <- function(what, name) estimate_of(tidy(result, what)[tidy(result, what)$model == name, ], "auprc")
  by_seed <- function(name) rowMeans(matrix(of("seeds", name), 6))
  wilcoxon <- tests[tests$test == "seed_wilcoxon", ]
  p <- vapply(wilcoxon$model, function(name) wilcox.test(by_seed(name), by_seed("network"), paired = TRUE)$p.value, 0)
  expect_equal(wilcoxon$p_value, unname(p))
  expect_equal(wilcoxon$q_value, unname(p.adjust(p, "BH")))

  plain <- t.test(of("folds", "burden"), of("folds", "network"), paired = TRUE)
  corrected <- unname(plain$statistic) * sqrt((1 / 6) / (1 / 6 + 1 / 2))
  expect_equal(tests$p_value[tests$test == "corrected_t" & tests$model == "burden"], 2 * pt(-abs(corrected), 5))
  tied <- c(1, 1, 2, -1, 0, 3, 3) / 10
  expect_equal(seed_test(tied)$p_value, suppressWarnings(wilcox.test(tied)$p.value))
  expect_equal(seed_test(numeric(5))$p_value, 1)
})

test_that("permutation p-values are uniform where the labels are noise", {
  skip_if_not_installed("Matrix")
  cohort <- example_cohort()[1:80, 1:40]
  cohort$samples$split <- rep(c("train", "train", "validation", "test"), 20)
  withr::local_seed(3)
  p <- vapply(1:60, function(seed) {
    cohort$samples$outcome <- factor(ave(rep(0:1, each = 40), cohort$samples$split, FUN = sample))
    tidy(suppressMessages(permutation_test(cohort, baseline_model("burden"), 9, seed = seed)))$p_value[1]
  }, 0)
  expect_lt(abs(mean(p) - 0.55), 3 * 0.29 / sqrt(60))
  expect_lt(mean(p <= 0.1), 0.1 + 3 * 0.3 / sqrt(60))
})

test_that("a shuffle moves whole patients within their part, and leaves the test labels", {
  cohort <- example_cohort()
  samples <- cohort$samples
  twins <- order(samples$split, samples$outcome)[1:20]
  cohort$samples$patient[twins] <- paste0("twin", rep(1:10, each = 2))
  cohort$samples$split[twins] <- "train"
  cohort$samples$outcome[twins] <- rep(levels(samples$outcome), each = 10)
  shuffled <- with_own_seed(1, shuffled_outcome(cohort))
  samples <- cohort$samples
  expect_equal(table(shuffled, samples$split), table(shuffled = samples$outcome, samples$split))
  expect_equal(shuffled[samples$split == "test"], samples$outcome[samples$split == "test"])
  expect_gt(mean(shuffled != samples$outcome), 0.2)
  expect_equal(shuffled[twins[c(TRUE, FALSE)]], shuffled[twins[c(FALSE, TRUE)]])
})

test_that("a real signal stands outside the permutation null", {
  cohort <- example_cohort("metabolomic")
  result <- suppressMessages(permutation_test(cohort, permutations = 19))
  expect_equal(tidy(result)$p_value[1], 0.05)
  expect_equal(tidy(result)$estimate, assess(suppressMessages(fit(cohort, seeds = 1)), resamples = 0)$estimate)
  expect_equal(nrow(tidy(result, "null")), 19 * 10)
  expect_output(print(result), "permutation test")
  expect_silent(ggplot2::ggplot_build(autoplot(result)))
})

test_that("external validation gives calibration and the correct rate by source", {
  model <- quick_fit(epochs = 30)
  other <- model$cohort[model$cohort$samples$split == "test", ]
  sample_table(other) <- data.frame(sample = rownames(other), study = c("A", "B"))
  scores <- assess(model, other)
  table <- augment(model, other)
  odds <- qlogis(table$.pred_metastatic)
  slope <- coef(glm(table$outcome ~ odds, binomial))[[2]]
  expect_equal(estimate_of(scores, "calibration_slope"), slope, tolerance = 1e-5)
  expect_equal(estimate_of(scores, "calibration_intercept"), coef(glm(table$outcome ~ offset(odds), binomial))[[1]])
  rates <- tapply(table$.pred_class == table$outcome, table$study, mean)
  expect_equal(estimate_of(scores, "correct_rate"), as.vector(rates))
  expect_silent(ggplot2::ggplot_build(autoplot(scores)))
  one_class <- assess(model, other[other$samples$outcome == "primary", ])
  expect_setequal(one_class$metric[!is.na(one_class$estimate)], c("accuracy", "specificity", "brier", "correct_rate"))
})

test_that("calibration is learned without the test rows, keeps the ranking and lowers the error", {
  model <- quick_fit(model = tf_gatenet("paper"), epochs = 40)
  tuned <- calibrate_model(model)
  expect_equal(assess(tuned)$estimate[1:2], assess(model)$estimate[1:2])
  expect_lt(diff(estimate_of(tidy(tuned), "ece")), 0)
  expect_equal(estimate_of(tidy(tuned), "brier")[2], estimate_of(assess(tuned), "brier"))
  changed <- with_changed_rows(model$cohort, split_rows(model$cohort, "test"))
  changed <- quick_fit(changed, tf_gatenet("paper"), epochs = 40)
  expect_identical(calibrate_model(changed)$calibration, tuned$calibration)
  expect_identical(predict(calibrate_model(tuned)), predict(tuned))
  expect_identical(tidy(tuned, "layers"), tidy(model, "layers"))
  expect_failure_naming(calibrate_model(model, model$cohort), "Every labelled sample")
  for (type in c("calibration", "decision", "roc")) expect_silent(ggplot2::ggplot_build(autoplot(tuned, type = type)))
})

test_that("Platt's line recovers a known distortion, and net benefit follows its definition", {
  withr::local_seed(4)
  score <- rnorm(20000, sd = 3)
  label <- rbinom(20000, 1, plogis(0.5 * score - 1))
  expect_equal(unlist(platt_line(score, label)), c(intercept = -1, slope = 0.5), tolerance = 0.05)
  expect_equal(decision_curve(c(0.9, 0.8, 0.3, 0.1), c(1, 0, 1, 0))$net_benefit[20], 2 / 4 - 1 / 4 * 0.2 / 0.8)
})
