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
    expect_failure_naming(tidy(calibrate_model(model), "decision"), "two classes")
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

test_that("gates are summarised and tested for each kind", {
  withr::local_pdf(NULL)
  for (model in fits) {
    for (by in c("sample", "risk", "outcome", "overlap")) {
      gates <- gate_values(model, by = by)
      expect_identical(class(tidy(gates)), class(tibble::tibble()))
      expect_output(print(gates), "tibble")
      expect_silent(print(autoplot(gates)))
    }
  }
  first_gate <- function(model, ...) {
    tested <- gate_values(model, by = "outcome")[1, ]
    gates <- gate_values(model, ...)
    list(test = tested, gates = gates[gates$layer == tested$layer & gates$node == tested$node, ])
  }
  one <- first_gate(fits$multiclass, level = "low")
  expected <- stats::wilcox.test(gate ~ outcome == one$test$class, one$gates, exact = FALSE)
  expect_equal(one$test$p_value, expected$p.value)
  expect_equal(one$gates$risk, subset(augment(fits$multiclass), split == "test")$.pred_low, tolerance = 1e-5)
  one <- first_gate(fits$continuous)
  rho <- stats::cor(one$gates$gate, one$gates$outcome, method = "spearman")
  expect_equal(-stats::qnorm(one$test$p_value / 2), abs(rho) * sqrt(nrow(one$gates) - 1), tolerance = 1e-3)
  expect_equal(one$gates$risk, subset(augment(fits$continuous), split == "test")$.pred, tolerance = 1e-5)
  one <- first_gate(fits$survival)
  cox <- summary(survival::coxph(outcome ~ rank(gate), one$gates))
  expect_equal(stats::qnorm(one$test$p_value / 2)^2, cox$sctest[["test"]], tolerance = 0.25)
  expect_equal(sign(one$test$difference), sign(cox$coefficients[[1]]))
  expect_failure_naming(gate_values(fits$survival, fits$continuous$cohort, "outcome"), "a survival outcome")
})

test_that("flows, faithfulness and stability serve each kind", {
  withr::local_pdf(NULL)
  for (model in fits) {
    level <- model$levels[1]
    flow <- attribution_flow(model, background = 5, level = level)
    shap <- shap_values(model, background = 5, level = level)
    arriving <- tidy(flow)$flow[tidy(flow)$to == "prediction"]
    expect_equal(sum(arriving), mean(shap$prediction) - shap$baseline, tolerance = 1e-3)
    expect_output(print(flow), shap$explained, ignore.case = TRUE)

    metric <- fit_family(model)$headline[1]
    faithful <- faithfulness(model, k = 10, draws = 2, background = 5)
    expect_equal(tidy(faithful)[[metric]][1], estimates(assess(model, resamples = 0))[[metric]], tolerance = 1e-5)
    at_ten <- split(faithful$change[faithful$k == 10], c("top", "bottom", "random"))
    expect_gt(at_ten$top, at_ten$bottom)

    stable <- stability(model, k = 10, resamples = 5, background = 5)
    expect_setequal(subset(tidy(stable), signal == "gate")$across, c("seeds", "bootstrap"))
    for (plot in list(autoplot(flow, "genes"), autoplot(faithful), autoplot(stable))) expect_draws(plot)
  }
})

test_that("a calibration is followed by predictions, SHAP values and scores", {
  columns <- c(multiclass = ".pred_middle", continuous = ".pred", survival = ".pred_linear_pred")
  for (kind in other_kinds) {
    tuned <- calibrate_model(fits[[kind]])
    few <- tuned$cohort[1:6, ]
    predicted <- predict(tuned, few)[[columns[[kind]]]]
    expect_gt(max(abs(predicted - predict(fits[[kind]], few)[[columns[[kind]]]])), 1e-3)
    shap <- shap_values(tuned, few, background = 10, level = if (kind == "multiclass") "middle")
    expect_equal(shap$baseline + rowSums(shap$shap), predicted, tolerance = 1e-4)
    scores <- assess(tuned, calibration = TRUE, resamples = 0)
    after <- subset(tidy(tuned), stage == "after" & metric != "ece")
    expect_equal(sort(after$estimate), sort(scores$estimate[scores$metric %in% after$metric]))
    expect_identical(predict(calibrate_model(tuned), few), predict(tuned, few))
    expect_output(print(tuned), "Calibrated: .*calibration_slope")
    expect_draws(autoplot(tuned))
    expect_draws(autoplot(assess(tuned, tuned$cohort, keep_seen = TRUE, by_seed = TRUE, resamples = 0)))
  }
})

test_that("calibrating on a site mends its hazard", {
  site <- fits$survival$cohort
  samples <- sample_table(site)
  sample_table(site) <- data.frame(sample = samples$sample, months = samples$months / 4)
  site <- as_cohort(site, c(time = "months", event = "died"))
  scored <- scored_samples(fits$survival, site, keep_seen = TRUE)
  excess <- function(model) {
    calibration_metrics(calibrated(scored$prediction, model), scored$label, scored$patient, model)$estimate
  }
  mended <- fits$survival
  mended$calibration <- hazard_calibrator()$learn(scored$prediction, scored$label)
  expect_gt(excess(fits$survival)[1], 0.5)
  expect_equal(excess(mended), c(0, 1), tolerance = 0.01)
  curves <- function(model) predict(model, site[1, ], eval_time = 5)$.pred[[1]]$.pred_survival
  expect_lt(curves(seal_fit(mended)), curves(fits$survival))
})

test_that("a line is not calibrated on a handful of patients", {
  model <- quick_fit(outcome_cohort("continuous"), seeds = 1, epochs = 1)
  few <- as_cohort(simulate_cohort(samples = 5, seed = 9), c(101, 120, 135, 118, 126))
  expect_failure_naming(calibrate_model(model, few), "fewer than 10 patients")
})
