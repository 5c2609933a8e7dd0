expect_adds_up <- function(model, cohort, level = model$levels[2], ...) {
  shap <- shap_values(model, cohort, level = level, ...)
  table <- tidy(shap)
  totals <- glance(shap)$baseline + tapply(table$shap, table$sample, sum)[rownames(cohort)]
  testthat::expect_lt(max(abs(totals - predict(model, cohort)[[paste0(".pred_", level)]])), 1e-5)
}

test_that("every network's values add up, and every explanation and plot works on it", {
  models <- list(
    genomic = list(tf_gatenet(), tf_gatenet("paper", tf = FALSE), tf_gatenet(gate = FALSE), pnet(), dense_net()),
    metabolomic = list(
      dual_binn(), dual_binn(fusion = "scalar"), dual_binn(fusion = "attention"), dual_binn(fusion = "concatenate"),
      dual_binn(branches = "structure"), dual_binn(masked = FALSE), pideel(), dense_net()
    )
  )
  for (kind in names(models)) {
    cohort <- example_cohort(kind)
    for (model in models[[kind]]) {
      fitted <- quick_fit(cohort, model, epochs = 10)
      some <- cohort[1:40, ]
      expect_adds_up(fitted, some, background = 33)
      for (method in c("shap", "propagation")) {
        expect_true(all(node_importance(fitted, some, 5, method)$importance >= 0))
      }
      flow <- attribution_flow(fitted, some, rownames(some)[1], background = 5)
      expect_equal(
        sum(tidy(flow)$flow[tidy(flow)$to == "prediction"]), sum(tidy(shap_values(fitted, some[1, ], 5))$shap),
        tolerance = 1e-4
      )
      expect_s3_class(ggplot2::ggplot_build(autoplot(flow))$plot, "ggplot")
      expect_true(all(tidy(stability(fitted, some, resamples = 2, background = 5))$jaccard <= 1))
    }
  }
})

test_that("values add up for the first level, a calibrated fit, one sample and a background cohort", {
  model <- example_fit()
  cohort <- example_cohort()
  expect_adds_up(model, cohort[1:5, ], "primary")
  expect_adds_up(model, cohort[7, ], background = cohort[7, ])
  shap <- shap_values(model, cohort[1, ], cohort[2:4, ])
  expect_equal(glance(shap)$baseline, mean(predict(model, cohort[2:4, ])$.pred_metastatic))
  model$calibration <- list(intercept = -1, slope = 2.5)
  expect_adds_up(seal_fit(model), cohort[1:20, ])
})

test_that("values are close to exact Shapley values", {
  # Burden would be a further input that depends on the others.
  models <- list(genomic = tf_gatenet(burden = FALSE), metabolomic = dual_binn())
  for (kind in c("genomic", "metabolomic")) {
    table <- shapley_comparison(quick_fit(dozen_inputs(kind), models[[kind]], seeds = 1, epochs = 60), 4, 3)
    expect_equal(nrow(table), 4 * 12)
    expect_gt(stats::cor(table$shap, table$exact), 0.97)
    expect_lt(sum(abs(table$shap - table$exact)) / sum(abs(table$exact)), 0.25)
  }
})

test_that("a sample's values do not depend on its company, and R's random state is left alone", {
  model <- example_fit()
  withr::local_seed(3)
  before <- .Random.seed
  together <- tidy(shap_values(model, example_cohort()[1:70, ]))
  alone <- tidy(shap_values(model, example_cohort()[70, ]))
  expect_identical(together$shap[together$sample == alone$sample[1]], alone$shap)
  expect_identical(.Random.seed, before)
  mutated <- alone[alone$channel == "mutation", ]
  expect_equal(mutated$value, unname(feature_matrix(example_cohort(), "mutation")[70, mutated$feature]))
})

test_that("the branches, and the layers within one, account for the inputs", {
  model <- quick_fit(example_cohort("metabolomic"), dual_binn("paper"), epochs = 20)
  values <- function(layer) tidy(shap_values(model, background = 10, layer = layer))$shap
  expect_equal(values("metabolite_pathway") + values("metabolite_structure"), values("input"), tolerance = 1e-5)
  expect_equal(sum(values("structure_2")), sum(values("metabolite_structure")), tolerance = 1e-4)
})

test_that("shapviz takes the values", {
  skip_if_not_installed("shapviz")
  shap <- shap_values(example_fit("metabolomic"))
  handed <- shapviz::shapviz(shap)
  expect_equal(shapviz::get_baseline(handed), glance(shap)$baseline)
  expect_equal(as.vector(t(shapviz::get_shap_values(handed))), tidy(shap)$shap)
})

test_that("bad input is named", {
  model <- example_fit()
  expect_failure_naming(shap_values(example_cohort()), "must be a fit")
  expect_failure_naming(shap_values(model, level = "case"), "primary.*metastatic")
  expect_failure_naming(shap_values(model, layer = "genes"), "`layer` must be among")
  expect_failure_naming(shap_values(model, background = 0), "`background` must be one whole number")
  expect_failure_naming(shap_values(model, example_cohort("metabolomic")), "needs a genomic cohort")
  expect_failure_naming(attribution_flow(model, sample = "nobody"), "no sample")
  expect_failure_naming(gate_values(quick_fit(model = pnet())), "has no gates")
  expect_failure_naming(faithfulness(model, example_cohort()[1, ]), "both outcomes")
  expect_failure_naming(stability(model, k = 0), "whole numbers")
  skip_if_not_installed("rpart")
  expect_failure_naming(node_importance(quick_fit(model = baseline_model("tree"))), "not of a baseline")
})
