fits <- lapply(stats::setNames(nm = other_kinds), function(kind) {
  suppressMessages(fit(outcome_cohort(kind), covariates = "age", seeds = 1:2, control = fit_control(epochs = 25)))
})
estimates <- function(table) stats::setNames(table$estimate, table$metric)

test_that("each kind of outcome is learned, and scored as by hand", {
  tested <- lapply(fits, function(model) subset(augment(model), split == "test"))
  expect_gt(estimates(assess(fits$survival))[["c_index"]], 0.6)

  error <- tested$continuous$.pred - tested$continuous$outcome
  explained <- 1 - sum(error^2) / sum(scale(tested$continuous$outcome, scale = FALSE)^2)
  expect_gt(explained, 0.3)
  expect_equal(
    estimates(assess(fits$continuous)),
    c(rmse = sqrt(mean(error^2)), mae = mean(abs(error)), r_squared = explained)
  )

  shares <- as.matrix(tested$multiclass[c(".pred_low", ".pred_middle", ".pred_high")])
  class <- as.integer(tested$multiclass$outcome)
  expect_equal(rowSums(shares), rep(1, nrow(shares)), tolerance = 1e-6)
  auroc <- mean(vapply(1:3, function(k) point_metrics(shares[, k], as.integer(class == k))[["auroc"]], 0))
  expect_gt(auroc, 0.7)
  expect_equal(estimates(assess(fits$multiclass)), c(
    macro_auroc = auroc, accuracy = mean(tested$multiclass$.pred_class == tested$multiclass$outcome),
    log_loss = -mean(log(shares[cbind(seq_along(class), class)]))
  ))
})

test_that("SHAP values add up to the prediction", {
  columns <- c(multiclass = ".pred_middle", continuous = ".pred", survival = ".pred_linear_pred")
  for (kind in other_kinds) {
    few <- fits[[kind]]$cohort[1:6, ]
    shap <- shap_values(fits[[kind]], few, background = 10, level = if (kind == "multiclass") "middle")
    expect_equal(shap$baseline + rowSums(shap$shap), predict(fits[[kind]], few)[[columns[[kind]]]], tolerance = 1e-4)
    expect_draws(autoplot(shap))
    expect_gt(max(node_importance(fits[[kind]], few, background = 5)$importance), 0)
  }
})

test_that("the tables, reports and plots serve each kind", {
  for (model in fits) {
    expect_output(print(summary(model)), "validation loss")
    expect_false("validation_auprc" %in% c(names(glance(model)), names(tidy(model, "history"))))
    expect_equal(nrow(tidy(model, seeds = 1)), sum(tensor_table(model)$size))
    scores <- assess(model, model$cohort, keep_seen = TRUE, resamples = 100)
    expect_true(all(scores$conf_low <= scores$estimate & scores$estimate <= scores$conf_high))
    expect_setequal(assess(model, by_seed = TRUE, resamples = 0)$seed, 1:2)
    expect_draws(autoplot(model))
    expect_draws(autoplot(model, "predictions"))
    expect_draws(autoplot(scores))
    expect_equal(augment(model, model$cohort[3, ]), augment(model)[3, ], tolerance = 1e-5)
  }
})

test_that("what needs two classes refuses the others", {
  for (model in fits) {
    for (use in list(calibrate_model, gate_values, faithfulness, stability, attribution_flow)) {
      expect_failure_naming(use(model), "needs an outcome of two classes")
    }
    expect_failure_naming(fit(model$cohort, baseline_model("burden")), "needs an outcome of two classes")
    expect_failure_naming(autoplot(model, "roc"), "two classes")
    expect_failure_naming(assess(model, threshold = 0.3), "two classes")
    expect_failure_naming(assess(model, example_cohort()), "The model predicts")
  }
  expect_failure_naming(predict(fits$continuous, type = "prob"), "numeric")
  expect_failure_naming(predict(fits$continuous, eval_time = 1), "survival curves")
  expect_failure_naming(shap_values(fits$survival, level = "high"), "for classes")
})

test_that("test outcomes change nothing in a fit", {
  cohort <- fits$continuous$cohort
  changed <- as_cohort(cohort, cohort$samples$outcome + 1000 * (cohort$samples$split == "test"))
  expect_identical(predict(quick_fit(changed, epochs = 2)), predict(quick_fit(cohort, epochs = 2)))
})

test_that("benchmarks compare networks with glmnet's baselines", {
  skip_if_not_installed("glmnet")
  models <- list(paper = dual_binn("paper"), net = baseline_model("elastic_net"), clinical = baseline_model("clinical"))
  for (kind in other_kinds) {
    cohort <- outcome_cohort(kind, "metabolomic")
    result <- suppressMessages(benchmark_models(
      cohort, models,
      seeds = 1:2, folds = 2, control = fit_control(epochs = 3), resamples = 50, covariates = "age"
    ))
    expect_equal(nrow(tidy(result, "failures")), 0)
    expect_output(print(result), "corrected t")
    predictions <- subset(tidy(result, "predictions"), model == "net")
    expect_equal(predictions$outcome, cohort$samples$outcome[match(predictions$sample, rownames(cohort))])
    metric <- utils::tail(family_named(kind)$headline, 1)
    scores <- result$metrics$estimate[result$metrics$metric == metric] * if (kind == "multiclass") -1 else 1
    expect_gt(scores[2], scores[3])
    expect_draws(autoplot(result))
    expect_draws(autoplot(result, "heatmap"))
  }
})

test_that("the clinical baseline's coefficients are in the outcome's units", {
  skip_if_not_installed("glmnet")
  cohort <- fits$continuous$cohort
  model <- suppressMessages(fit(cohort, baseline_model("clinical", cost = 1e4), covariates = "age", seeds = 1))
  training <- subset(augment(model), split != "test")
  term <- model$recipe$terms[[1]]
  expected <- stats::lm(training$outcome ~ term_columns(term, training$age))
  expect_equal(training$.pred, unname(stats::fitted(expected)), tolerance = 1e-4)
  expect_equal(tidy(model)$estimate, unname(stats::coef(expected)), tolerance = 1e-4)
})
