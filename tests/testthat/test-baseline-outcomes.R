# A baseline's fit, its predictions of the test samples, and its data as a library takes them.
baseline_case <- function(outcome, kind, ..., data = "metabolomic") {
  skip_without_baseline(kind)
  model <- quick_fit(outcome_cohort(outcome, data), rlang::exec(baseline_model, kind, ...), seeds = 7)
  train <- training_matrix(model)
  test <- training_matrix(model, "test")
  y <- train$cohort$samples$outcome
  list(
    model = model, x = train$x, new = test$x, table = data.frame(as.matrix(train$x)),
    new_table = data.frame(as.matrix(test$x)), y = if (outcome == "continuous") (y - mean(y)) / sd(y) else y,
    ours = (unname(as.matrix(predict(model, test$cohort)[-1])) - model$outcome$centre) / model$outcome$spread
  )
}

# A survival score is the library's times a positive slope.
expect_as_library <- function(case, theirs, tolerance = 1e-6) {
  slope <- case$model$learners[[1]]$slope %||% 1
  testthat::expect_gt(slope, 0)
  testthat::expect_equal(c(case$ours), slope * as.vector(theirs), tolerance = tolerance)
}

for (outcome in other_kinds) {
  test_that(paste("a stored tree predicts as rpart does:", outcome), {
    case <- baseline_case(outcome, "tree", max_depth = 4, min_split = 30)
    grown <- rpart::rpart(case$y ~ ., case$table, minsplit = 30, minbucket = 1, cp = -1, maxdepth = 4, xval = 0)
    theirs <- predict(grown, case$new_table)
    # rpart spreads the hazard between events by the times, and the baseline gives it their ranks.
    if (outcome == "survival") {
      ranks <- survival::Surv(rank(case$y[, 1], ties.method = "min"), case$y[, 2])
      theirs <- log(predict(update(grown, ranks ~ .), case$new_table))
    }
    expect_as_library(case, theirs)
  })

  test_that(paste("a stored forest predicts as ranger does:", outcome), {
    case <- baseline_case(outcome, "forest", trees = 5)
    y <- if (outcome == "survival") survival_classical()$ranger$response(case$y) else case$y
    grown <- ranger::ranger(
      x = case$table, y = y, probability = is.factor(y), num.trees = 5, min.node.size = 1,
      seed = with_own_seed(7, sample.int(.Machine$integer.max, 1))
    )
    theirs <- predict(grown, case$new_table)
    expect_as_library(case, theirs$predictions %||% log(rowMeans(theirs$chf) + 0.5 / length(y)))
  })

  test_that(paste("stored boosted trees predict as xgboost does:", outcome), {
    case <- baseline_case(outcome, "xgboost", trees = 10, burden = TRUE, data = "genomic")
    settings <- switch(outcome,
      multiclass = list(objective = "multi:softprob", num_class = 3, base_score = 0.5),
      continuous = list(objective = "reg:squarederror", base_score = 0),
      survival = list(objective = "survival:cox", base_score = 1)
    )
    label <- switch(outcome,
      multiclass = as.integer(case$y) - 1,
      continuous = case$y,
      survival = (case$y[, 1] + 1) * ifelse(case$y[, 2] == 1, 1, -1)
    )
    grown <- xgboost::xgb.train(c(settings, nthread = 1), xgboost::xgb.DMatrix(case$x, label = label), 10, verbose = 0)
    expect_as_library(case, predict(grown, xgboost::xgb.DMatrix(case$new), outputmargin = outcome == "survival"), 1e-5)
  })
}

for (outcome in other_kinds) {
  test_that(paste("ridge regression predicts as glmnet does:", outcome), {
    case <- baseline_case(outcome, "logistic", cost = 0.01)
    problem <- fit_family(case$model)$classical$glmnet(as.matrix(case$x), case$y)$arguments
    path <- do.call(glmnet::glmnet, c(problem, alpha = 0, lambda = 100 / length(case$y), standardize = FALSE))
    theirs <- predict(path, as.matrix(case$new), type = if (outcome == "survival") "link" else "response")
    slope <- if (outcome == "survival") sd(case$ours) / sd(theirs) else 1
    expect_equal(c(case$ours), slope * c(theirs), tolerance = 0.01)
    expect_identical(case$model$name, "Ridge regression")
  })

  test_that(paste("every baseline is plain data, has its tables and ignores the test rows:", outcome), {
    for (kind in setdiff(names(baseline_methods()), c("clinical", "elastic_net", if (outcome == "survival") "svm"))) {
      if (length(absent_packages(baseline_model(kind)$packages)) > 0) next
      few <- if ("trees" %in% names(baseline_model(kind)$settings)) list(trees = 10)
      model <- baseline_case(outcome, kind, !!!few, data = "genomic")$model
      expect_true(all(rapply(model$learners, is.atomic)))
      expect_true(all(is.finite(tidy(model)$estimate)))
      expect_output(print(summary(model)), fit_family(model)$headline[1])
      changed <- quick_fit(with_changed_rows(model$cohort, split_rows(model$cohort, "test")), model$model, seeds = 7)
      expect_identical(changed[c("learners", "outcome")], model[c("learners", "outcome")])
    }
  })
}

test_that("the SVM predicts as e1071 does, and refuses survival", {
  machine <- function(case, y) e1071::svm(case$x, y, kernel = "linear", scale = FALSE)
  case <- baseline_case("continuous", "svm")
  expect_as_library(case, predict(machine(case, case$y), case$new))
  case <- baseline_case("multiclass", "svm")
  shares <- plogis(linear_link(case$model$learners[[1]], case$new))
  expect_as_library(case, shares / rowSums(shares))
  for (k in 1:3) {
    theirs <- predict(machine(case, factor(as.integer(case$y) == k)), case$new, decision.values = TRUE)
    margin <- attr(theirs, "decision.values")
    expect_equal(cor(qlogis(shares[, k]), c(margin)), if (colnames(margin) == "TRUE/FALSE") 1 else -1)
  }
  expect_failure_naming(fit(outcome_cohort("survival"), baseline_model("svm")), "SVM cannot learn a survival outcome")
  expect_false("Linear SVM" %in% names(paper_models(outcome_cohort("survival"))))
})

test_that("the burden's regressions have the greatest likelihood", {
  case <- baseline_case("continuous", "burden", data = "genomic")
  expect_as_library(case, predict(lm(case$y ~ ., case$table), case$new_table))
  case <- baseline_case("survival", "burden", data = "genomic")
  expect_as_library(case, predict(survival::coxph(case$y ~ ., case$table), case$new_table, reference = "zero"))
  case <- baseline_case("multiclass", "burden", data = "genomic")
  residual <- outer(case$y, levels(case$y), "==") - softmax(linear_link(case$model$learners[[1]], case$x))
  expect_lt(max(abs(crossprod(cbind(1, as.matrix(case$x)), residual))), 0.01)
})

test_that("on noise, a baseline that overfits gives curves near Kaplan and Meier's", {
  withr::local_seed(1)
  x <- matrix(rexp(300 * 20), 300, dimnames = list(paste0("s", 1:300), paste0("m", 1:20)))
  cohort <- as_cohort(x, survival::Surv(rexp(300), runif(300) < 0.8))
  for (kind in c("tree", "forest")) {
    skip_without_baseline(kind)
    model <- quick_fit(cohort, baseline_model(kind), seeds = 1)
    curves <- predict(model, training_matrix(model, "test")$cohort, eval_time = c(0.3, 1.5))$.pred
    expect_lt(mean(abs(sapply(curves, `[[`, ".pred_survival") - exp(-0.8 * c(0.3, 1.5)))), 0.06)
  }
})
