test_that("DeLong's statistic agrees with pROC, ties included", {
  skip_if_not_installed("pROC")
  withr::local_seed(1)
  for (digits in c(1, 2, 8)) {
    pair <- null_pair(61, digits = digits)
    curves <- lapply(pair[5:6], function(p) pROC::roc(pair$label, p, direction = "<", quiet = TRUE))
    theirs <- pROC::roc.test(curves[[1]], curves[[2]], method = "delong", paired = TRUE)
    ours <- tests_of_pair(pair)[1, ]
    expect_equal(ours$difference, unname(-diff(theirs$estimate)))
    expect_equal(ours$p_value, 2 * pt(-abs(unname(theirs$statistic)), 58), tolerance = 0.003)
  }
})

test_that("patient-level intervals hold their level under the null, with several samples a patient too", {
  withr::local_seed(2)
  for (copies in c(1, 3)) {
    missed <- rowMeans(replicate(150, {
      tests <- tests_of_pair(null_pair(100, copies), 200)[1:3, ]
      tests$conf_low > 0 | tests$conf_high < 0
    }))
    # Three standard errors of a rate of 0.05 in 150 trials.
    expect_lt(max(missed), 0.05 + 0.053)
  }
})

test_that("the tests of a benchmark agree with stats", {
  result <- quick_benchmark(seeds = 1:6, folds = 3, repeats = 2, seed_test = TRUE)
  tests <- tidy(result, "differences")
  tests <- tests[tests$metric == "auprc", ]
  of <- function(what, name) estimate_of(tidy(result, what)[tidy(result, what)$model == name, ], "auprc")
  by_seed <- function(name) rowMeans(matrix(of("seeds", name), 6))
  wilcoxon <- tests[tests$test == "seed_wilcoxon", ]
  p <- vapply(wilcoxon$model, function(name) wilcox.test(by_seed(name), by_seed("network"), paired = TRUE)$p.value, 0)
  expect_equal(wilcoxon$p_value, unname(p))
  expect_equal(wilcoxon$q_value, unname(p.adjust(p, "BH")))

  plain <- t.test(of("folds", "burden"), of("folds", "network"), paired = TRUE)
  corrected <- unname(plain$statistic) * sqrt((1 / 6) / (1 / 3 + 1))
  expect_equal(tests$p_value[tests$test == "corrected_t" & tests$model == "burden"], 2 * pt(-abs(corrected), 5))
  tied <- c(1, 1, 2, -1, 0, 3, 3) / 10
  expect_equal(wilcoxon_test(tied)$p_value, suppressWarnings(wilcox.test(tied)$p.value))
  expect_equal(wilcoxon_test(numeric(5))$p_value, 1)
})

test_that("permutation p-values are uniform where the labels are noise", {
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

test_that("samples are compared only within their fold", {
  withr::local_seed(5)
  fold <- rep(1:3, each = 400)
  label <- rbinom(1200, 1, c(0.2, 0.5, 0.8)[fold])
  probability <- c(0.65, 0.5, 0.35)[fold] + rnorm(1200, sd = 0.02)
  pooled <- point_metrics(probability, label, fold = fold)
  expect_lt(max(abs(pooled[c("auroc", "balanced_accuracy", "mcc")] - c(0.5, 0.5, 0))), 0.05)
  each <- sapply(1:3, function(k) point_metrics(probability[fold == k], label[fold == k]))
  cases <- tapply(label, fold, sum)
  expect_equal(pooled[["auroc"]], weighted.mean(each["auroc", ], cases * (400 - cases)))
  expect_equal(pooled[["auprc"]], weighted.mean(each["auprc", ], cases))
  times <- as_survival(rexp(1200, fold^2), rep(1, 1200), NULL)
  expect_lt(abs(point_metrics(probability, times, "survival", fold) - 0.5), 0.03)
  expect_lt(abs(point_metrics(3 * fold, 3 * fold + rnorm(1200), "continuous", fold)[["r_squared"]]), 0.02)

  # Each fold's own scale makes no difference between two models.
  pair <- null_pair(90)
  pair$fold <- rep(1:3, each = 30)
  rescaled <- replace(pair, "prediction", list(pair$prediction^pair$fold))
  expect_equal(tests_of_pair(rescaled, 50)[1:3, ], tests_of_pair(pair, 50)[1:3, ])
  area <- with(mean_curve(split(pair, pair$fold), "roc"), mean(y))
  expect_equal(area, point_metrics(pair$prediction, pair$label, fold = pair$fold)[["auroc"]], tolerance = 0.005)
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
