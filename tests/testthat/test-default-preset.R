cohort <- example_cohort()
model <- quick_fit(cohort, seeds = 1:5, epochs = NULL)

test_that("five seeds hold out each patient once, and a seed's fold does not depend on the others", {
  samples <- sample_table(cohort)
  samples$patient <- as.character(rep(1:200, 2))
  held <- validation_folds(samples, 1:10)
  expect_true(all(rowSums(held[, 1:5]) == 1 & rowSums(held[, 6:10]) == 1))
  expect_identical(held[1:200, ], held[201:400, ])
  expect_identical(quick_fit(cohort, seeds = 4, epochs = NULL)$weights[[1]], model$weights[[4]])
})

test_that("default probabilities are calibrated on new patients", {
  for (kind in c("genomic", "metabolomic")) {
    fitted <- quick_fit(simulate_cohort(kind, 1000, effect = 0.6), seeds = 1:5, epochs = NULL)
    scores <- assess(fitted, simulate_cohort(kind, 4000, effect = 0.6, seed = 2), resamples = 0)
    estimate <- stats::setNames(scores$estimate, scores$metric)
    expect_gt(estimate[["calibration_slope"]], 0.8)
    expect_lt(estimate[["calibration_slope"]], 1.25)
    expect_lt(abs(estimate[["calibration_intercept"]]), 0.25)
  }
})

test_that("the pathways still carry the signal, and burden has its own share", {
  importance <- node_importance(model)
  pathways <- importance[importance$layer == "pathway_1", ]
  expect_setequal(pathways$node[1:2], c("Pathway 1", "Pathway 4"))
  expect_gt(pathways$importance[2], 0.01)
  expect_setequal(importance$node[importance$layer == "burden"], paste(alteration_names, "burden"))
  expect_lt(shap_gap(model, cohort[1:40, ]), 1e-4)
})

test_that("burden is scaled up to the genes that were not covered", {
  other <- simulate_cohort(samples = 2000, seed = 2)
  burden <- function(x) colMeans(expm1(encode_inputs(model$recipe, x)$burden))
  unplanted <- which(is.na(feature_table(other)$planted))
  expect_equal(burden(other[, unplanted[1:170]]), burden(other[, unplanted]), tolerance = 0.05)
})

test_that("a cohort with other event rates is refused, and one of a single class is not", {
  other <- simulate_cohort(seed = 2)
  expect_equal(nrow(predict(model, other[sample_table(other)$outcome == "metastatic", ])), 160)
  matrices <- channel_matrices(other)
  matrices$deletion[] <- pmax(matrices$deletion, withr::with_seed(1, stats::rbinom(400 * 300, 1, 0.03)))
  expect_failure_naming(predict(model, matrices), "deletion burden is unlike")
  expect_equal(nrow(predict(model, matrices, check_burden = FALSE)), 400)
})

test_that("a channel of measurements is standardised, learned from and explained", {
  metastatic <- sample_table(cohort)$outcome == "metastatic"
  expression <- withr::with_seed(1, matrix(stats::rnorm(400 * 300), 400, dimnames = dimnames(cohort)))
  expression[, 1:3] <- expression[, 1:3] + 2 * metastatic
  null <- channel_matrices(simulate_cohort(effect = 0))
  with_expression <- function(x) with_matrices(cohort, c(null, list(expression = x)))
  fitted <- quick_fit(with_expression(expression), epochs = NULL)
  expect_gt(assess(fitted, resamples = 0)$estimate[1], 0.9)
  expect_lt(shap_gap(fitted, with_expression(expression)[1:20, ]), 1e-4)
  short <- function(x) predict(quick_fit(with_expression(x), seeds = 1, epochs = 1))
  expect_equal(short(100 * expression + 7), short(expression), tolerance = 1e-4)
  expect_failure_naming(predict(fitted, with_expression(expression + 50)), "another scale.*expression")
  expect_failure_naming(as_cohort(list(mutations = expression)), "Did you mean \"mutation\"")
})

test_that("calibrating a default fit uses each sample only where it was held out", {
  seen <- held_out_samples(model, NULL)
  development <- model$cohort[seen$samples$sample, ]
  held <- validation_folds(sample_table(development), 2)[, 1]
  own <- predict(quick_fit(cohort, seeds = 2, epochs = NULL), development)$.pred_metastatic
  expect_equal(seen$prediction[held], own[held])
})

clinical <- function(cohort) {
  positive <- as.integer(sample_table(cohort)$outcome) == 2
  sample_table(cohort) <- withr::with_seed(1, data.frame(
    sample = rownames(cohort), age = as.character(round(60 + 10 * positive + stats::rnorm(400, 0, 7))),
    site = ifelse(stats::runif(400) < 0.2 + 0.6 * positive, "Liver", "Bone"), grade = ifelse(positive, NA, 7:8)
  ))
  cohort
}

test_that("covariates inform every network, and have SHAP values of their own", {
  models <- list(genomic = list(tf_gatenet(), tf_gatenet("paper")), metabolomic = list(dual_binn(), dense_net()))
  for (kind in names(models)) {
    data <- clinical(split_cohort(simulate_cohort(kind, effect = 0), c(0.6, 0.2, 0.2)))
    for (network in models[[kind]]) {
      fitted <- suppressMessages(fit(data, network, covariates = c("AGE", "site"), seeds = 1:2))
      expect_gt(assess(fitted, resamples = 0)$estimate[1], 0.75, label = network$name)
      expect_lt(shap_gap(fitted, data[1:20, ]), 1e-4)
      expect_setequal(with(tidy(shap_values(fitted, data[1, ])), feature[channel == "covariate"]), c("age", "site"))
    }
  }
})

test_that("the clinical baseline uses the covariates and nothing else", {
  skip_if_not_installed("glmnet")
  fitted <- fit(clinical(cohort), baseline_model("clinical"), covariates = c("age", "site"), seeds = 1)
  expect_equal(tidy(fitted)$feature, c("(intercept)", "age", "site: bone", "site: liver"))
  expect_gt(assess(fitted, resamples = 0)$estimate[1], 0.75)
  expect_failure_naming(fit(cohort, baseline_model("clinical")), "needs .covariates")
})

test_that("a covariate that leaks, or that new data lack, is an error", {
  data <- clinical(cohort)
  sample_table(data) <- data.frame(sample = rownames(data), type = toupper(sample_table(data)$outcome))
  expect_failure_naming(fit(data, covariates = "grade"), "missing gives the outcome away.*100% of metastatic")
  expect_failure_naming(fit(data, covariates = "type"), "the outcome itself")
  expect_failure_naming(fit(data, covariates = "weight"), "no clinical column .weight")
  fitted <- fit(data, covariates = "site", seeds = 1)
  other <- simulate_cohort(seed = 2)
  expect_failure_naming(predict(fitted, other), "needs the covariate .site")
  sample_table(other) <- data.frame(sample = rownames(other), site = "Lung")
  expect_warning(predict(fitted, other), "never .Lung")
})

test_that("Gleason's missingness stops a fit of prad_mskcc_2017", {
  skip_without_data()
  study <- read_cbioportal(data_path("cbioportal", "prad_mskcc_2017.tar.gz"))
  expect_failure_naming(fit(study, covariates = "CLINICAL_GLEASON"), "gives the outcome away")
})
