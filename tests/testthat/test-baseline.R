omics_kinds <- setdiff(names(baseline_methods()), "clinical")

for (kind in omics_kinds) {
  test_that(paste("the", kind, "baseline learns, is plain data, and ignores the test rows"), {
    skip_without_baseline(kind)
    for (cohort in c(list(example_cohort()), if (kind != "burden") list(example_cohort("metabolomic")))) {
      model <- quick_fit(cohort, baseline_model(kind))
      expect_gt(estimate_of(assess(model, resamples = 0), "auroc"), 0.6)
      expect_true(all(rapply(unclass(model), function(x) is.atomic(x) || inherits(x, "dgCMatrix"))))
      expect_named(tidy(model), c("seed", "feature", "channel", "estimate"))
      expect_output(print(summary(model)), baseline_model(kind)$name)
      changed <- quick_fit(with_changed_rows(model$cohort, split_rows(model$cohort, "test")), baseline_model(kind))
      expect_identical(changed[c("recipe", "columns", "learners")], model[c("recipe", "columns", "learners")])
    }
  })
}

test_that("stored trees predict as the packages that grew them", {
  skip_without_baseline("tree")
  skip_without_baseline("forest")
  for (kind in c("genomic", "metabolomic")) {
    tree <- quick_fit(example_cohort(kind), baseline_model("tree", max_depth = 4))
    train <- training_matrix(tree)
    test <- training_matrix(tree, "test")
    table <- function(part) data.frame(as.matrix(part$x))
    grown <- rpart::rpart(
      factor(train$y) ~ ., table(train),
      minsplit = 2, minbucket = 1, cp = -1, maxdepth = 4, xval = 0
    )
    expect_equal(predict(tree, test$cohort)[[3]], unname(predict(grown, table(test))[, 2]))

    forest <- quick_fit(example_cohort(kind), baseline_model("forest"), seeds = 7)
    grown <- ranger::ranger(
      x = table(train), y = factor(train$y), probability = TRUE, num.trees = 100, min.node.size = 1,
      seed = with_own_seed(7, sample.int(.Machine$integer.max, 1))
    )
    expect_equal(predict(forest, test$cohort)[[3]], predict(grown, table(test))$predictions[, "1"])
  }
})

test_that("a tree grows past rpart's depth of 30", {
  skip_without_baseline("tree")
  x <- Matrix::sparseMatrix(1:80, 1:80, x = 1, dims = c(200, 80))
  y <- rep(1:0, c(80, 120))
  grow <- function(y, classical) {
    learner <- learn_tree(list(x = x, y = y, classical = classical), baseline_model("tree")$settings)
    learner_outputs(learner, x, classical)
  }
  expect_equal(grow(factor(y), binary_classical()), y)
  expect_equal(grow(y * 1:200, continuous_classical()), y * 1:200)
  # The last class is split off first, so the deep branches lack it.
  classes <- replace(y, 1:10, 2)
  expect_equal(grow(factor(classes), multiclass_classical()), c(1 * outer(classes, 0:2, "==")))
})

test_that("stored boosted trees predict as xgboost does", {
  skip_without_baseline("xgboost")
  for (kind in c("genomic", "metabolomic")) {
    model <- quick_fit(example_cohort(kind), baseline_model("xgboost", burden = kind == "genomic"))
    train <- training_matrix(model)
    test <- training_matrix(model, "test")
    settings <- list(objective = "binary:logistic", base_score = mean(train$y), nthread = 1)
    grown <- xgboost::xgb.train(settings, xgboost::xgb.DMatrix(train$x, label = train$y), 100, verbose = 0)
    expect_equal(predict(model, test$cohort)[[3]], predict(grown, xgboost::xgb.DMatrix(test$x)), tolerance = 1e-5)
  }
})

test_that("logistic regression is at the optimum of the ridge objective with C = 1", {
  skip_without_baseline("logistic")
  model <- quick_fit(model = baseline_model("logistic"))
  train <- training_matrix(model)
  residual <- train$y - predict(model, train$cohort)[[3]]
  expect_equal(as.vector(residual %*% train$x), model$learners[[1]]$coefficients, tolerance = 0.005)
})

test_that("the ridge path reaches the small penalty that a strong signal wants", {
  skip_without_baseline("elastic_net")
  model <- quick_fit(simulate_cohort("metabolomic", 150, effect = 2), baseline_model("elastic_net", alpha = 0))
  train <- training_matrix(model)
  # A path that ends where the lasso's would leaves it above 0.05.
  expect_lt(mean((predict(model, train$cohort)[[3]] - train$y)^2), 0.005)
})

test_that("useless features cost the elastic net's covariate nothing", {
  skip_without_baseline("elastic_net")
  withr::local_seed(1)
  cohort <- simulate_cohort("metabolomic", 300, effect = 0)
  case <- sample_table(cohort)$outcome == "case"
  stage <- letters[findInterval(2 * case + rnorm(300), 0:2) + 1]
  sample_table(cohort) <- data.frame(sample = rownames(cohort), stage)
  risk <- function(kind) predict(suppressMessages(fit(cohort, baseline_model(kind), "stage", seeds = 1)))[[3]]
  expect_lt(mean(abs(risk("elastic_net") - risk("clinical"))), 0.03)
})

test_that("a baseline that learned from its validation samples is calibrated on refits", {
  skip_without_baseline("logistic")
  model <- quick_fit(simulate_cohort("metabolomic", effect = 0.3), baseline_model("logistic"))
  tuned <- calibrate_model(model)
  expect_lt(tuned$calibration$slope, 0.5)
  expect_equal(nrow(tuned$calibrated_on), sum(model$cohort$samples$split != "test"))
  expect_identical(tidy(tuned, type = "curve"), tidy(tuned, "curve"))
})

test_that("burden is the log count of each channel, and can join the genes", {
  skip_without_baseline("elastic_net")
  model <- quick_fit(model = baseline_model("burden"), seeds = 1)
  rows <- sample_table(model$cohort)$split != "test"
  counts <- sapply(channel_matrices(model$cohort), rowSums)[rows, ]
  reference <- glm(sample_table(model$cohort)$outcome[rows] ~ log1p(counts), binomial)
  expect_equal(tidy(model)$estimate, unname(coef(reference)), tolerance = 1e-5)
  both <- tidy(quick_fit(model = baseline_model("elastic_net", burden = TRUE), seeds = 1))
  expect_equal(sum(both$estimate[both$feature == "(burden)"] != 0), 3)
})

test_that("saved baselines predict in a new process without the packages that trained them", {
  skip_if_not_installed("callr")
  kinds <- Filter(function(kind) length(absent_packages(baseline_model(kind)$packages)) == 0, omics_kinds)
  fits <- lapply(kinds, function(kind) quick_fit(model = baseline_model(kind)))
  file <- withr::local_tempfile()
  saveRDS(fits, file)
  there <- callr::r(function(file) {
    library(tfgatenet)
    list(predictions = lapply(readRDS(file), predict), loaded = loadedNamespaces())
  }, list(file))
  expect_identical(there$predictions, lapply(fits, predict))
  expect_false(any(c("glmnet", "ranger", "rpart", "e1071", "xgboost") %in% there$loaded))
})

test_that("bad baselines are refused before any work", {
  expect_failure_naming(baseline_model("forest", depth = 3), "takes only .*trees")
  expect_failure_naming(baseline_model("elastic_net", alpha = 2), "alpha")
  expect_failure_naming(fit(example_cohort("metabolomic"), baseline_model("burden")), "needs a genomic cohort")
  lacking <- baseline_model("tree")
  lacking$packages <- "not.a.package"
  expect_failure_naming(benchmark_models(example_cohort(), list(a = pnet(), b = lacking)), "install.packages")
})

test_that("logistic regression reproduces the paper on the prostate split", {
  skip_without_baseline("logistic")
  paper_way <- baseline_model("logistic", with_validation = FALSE)
  scores <- assess(quick_fit(real_cohort("prostate"), paper_way), resamples = 0)
  expect_lt(max(abs(scores$estimate[1:2] - c(0.910, 0.877))), 0.015)
})
