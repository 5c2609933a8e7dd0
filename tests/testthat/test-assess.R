model <- quick_fit(simulate_cohort(effect = 0.4), tf_gatenet("paper"), epochs = 30)

test_that("metrics follow their definitions, ties included", {
  withr::local_seed(1)
  for (trial in 1:20) {
    y <- sample(rep(0:1, c(25, 15)))
    p <- round(stats::plogis(y + stats::rnorm(40)), 1)
    call <- p >= 0.5
    recall <- mean(call[y == 1])
    specificity <- mean(!call[y == 0])
    precision <- mean(y[call])
    expect_equal(point_metrics(p, y), c(
      auroc = mean(sign(outer(p[y == 1], p[y == 0], "-")) + 1) / 2,
      auprc = mean(sapply(p[y == 1], function(cut) mean(y[p >= cut]))),
      f1 = 2 / (1 / precision + 1 / recall), accuracy = mean(call == y), balanced_accuracy = (recall + specificity) / 2,
      mcc = stats::cor(call, y), precision = precision, recall = recall, specificity = specificity,
      brier = mean((p - y)^2)
    ))
  }
})

test_that("intervals resample patients, not samples", {
  withr::local_seed(2)
  y <- rep(0:1, 50)
  p <- stats::plogis(y + stats::rnorm(100))
  spread <- function(copies, patients) {
    scored <- list(prediction = rep(p, copies), label = rep(y, copies), patient = patients)
    stats::sd(outcome_metrics("binary", scored, 1000)[-1, "accuracy"])
  }
  accuracy <- mean((p >= 0.5) == y)
  expect_equal(spread(1, 1:100) / sqrt(accuracy * (1 - accuracy) / 100), 1, tolerance = 0.1)
  expect_equal(spread(4, rep(1:100, 4)) / spread(1, 1:100), 1, tolerance = 0.1)
})

test_that("a proportion has the mid-p interval, and no interval collapses on a perfect test set", {
  y <- rep(0:1, c(6, 4))
  perfect <- list(prediction = 0.1 + 0.8 * y + 1:10 / 1000, label = y)
  table <- summarise_resamples(outcome_metrics("binary", perfect, 20000), 0.95)
  expect_equal(table$conf_low[table$metric %in% c("recall", "specificity")], 0.05^(1 / c(4, 6)), tolerance = 0.03)
  expect_true(all(table$conf_high - table$conf_low > 0.2))
  ordered <- list(prediction = 10:1, label = as_survival(1:10, rep(1, 10), NULL))
  expect_lt(summarise_resamples(outcome_metrics("survival", ordered, 500), 0.95)$conf_low, 0.9)
  expect_true(all(is.na(summarise_resamples(outcome_metrics("binary", perfect), 0.95)$conf_low)))
})

test_that("a method takes `type` for `what`, and refuses what it does not know", {
  expect_identical(tidy(model, type = "layers"), tidy(model, "layers"))
  expect_failure_naming(tidy(model, type = "layer"), "`type` must be one of")
  expect_failure_naming(tidy(model, table = "layers"), "table = ")
  expect_failure_naming(glance(model, "layers"), "must be empty")
  methods <- grep("^(tidy|glance|summary|augment|predict|autoplot)[.]", ls(asNamespace("tfgatenet")), value = TRUE)
  checks_dots <- function(name) any(c("check_dots_empty", "chosen_table") %in% all.names(body(get(name))))
  expect_equal(Filter(Negate(checks_dots), methods), character())
})

test_that("any name serves for a class", {
  cohort <- example_cohort("metabolomic")
  named <- function(levels) {
    cohort$samples$outcome <- factor(cohort$samples$outcome, labels = levels)
    quick_fit(cohort, seeds = 1, epochs = 2)
  }
  plain <- named(c("a", "b"))
  for (levels in list(c("other", "class"), c("class", "class_1"), c("a", "A"), c("{x}", "linear_pred"))) {
    odd <- named(levels)
    expect_equal(predict(odd), stats::setNames(predict(plain), c("sample", paste0(".pred_", levels))))
    expect_equal(as.integer(augment(odd)$.pred_class), as.integer(predict(plain, type = "class")$.pred_class))
    expect_equal(assess(odd, resamples = 0)$estimate, assess(plain, resamples = 0)$estimate)
  }
})

test_that("assess() scores the test split's mean prediction, or each seed", {
  scores <- assess(model)
  test <- subset(augment(model), split == "test")
  expect_equal(scores$estimate[scores$metric == "accuracy"], mean(test$.pred_class == test$outcome))
  expect_true(all(scores$conf_low <= scores$estimate & scores$estimate <= scores$conf_high))
  expect_equal(assess(model, by_seed = TRUE)$seed, rep(1:2, each = nrow(scores)))
})

test_that("another cohort's levels are matched by name", {
  other <- simulate_cohort(effect = 0.4, seed = 2)
  expect_equal(assess(model, as_cohort(other, levels = c("Metastatic", "Primary"))), assess(model, other))
  expect_failure_naming(assess(model, as_cohort(other, rep(0:1, 200))), "predicts .primary")
})

test_that("a fit prints, summarises and plots", {
  expect_output(print(model), "metastatic against primary")
  expect_output(print(summary(model)), "pathway_6.*auroc")
  expect_equal(nrow(tidy(model)), 2 * glance(model)$n_parameters)
  expect_equal(nrow(ggplot2::layer_data(autoplot(model), 2)), 2 * 3)
  scores <- assess(model)
  expect_equal(sort(ggplot2::layer_data(autoplot(scores))$x), sort(scores$estimate))
  area <- function(type) {
    curve <- autoplot(model, type = type)$data
    sum(diff(curve$x) * (curve$y[-1] + curve$y[-nrow(curve)]) / 2)
  }
  expect_equal(c(area("roc"), area("pr")), scores$estimate[1:2])
})
