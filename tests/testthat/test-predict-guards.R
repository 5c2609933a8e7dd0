risk_of <- function(...) suppressMessages(predict(...))[[3]]

test_that("a value below detection is a low one", {
  withr::local_seed(1)
  group <- rep(0:1, 60)
  for (logged in c(FALSE, TRUE)) {
    x <- matrix(stats::rnorm(120 * 12, 10, 0.5), 120, dimnames = list(NULL, paste0("m", 1:12)))
    table <- data.frame(sample = paste0("s", 1:120), group, if (logged) x else exp(x))
    table$m1[group == 1] <- "<LOD"
    model <- quick_fit(as_cohort(table, "group"), dense_net(), seeds = 1, epochs = 1)
    cells <- encode_inputs(model$recipe, model$cohort)
    marker <- cells$value[cells$feature == 1][order(cells$sample[cells$feature == 1])]
    expect_lt(max(marker[group == 1]), min(marker[group == 0]))
  }
})

test_that("one value in another unit counts as missing, and a failed run gets no prediction", {
  cohort <- example_cohort("metabolomic")
  model <- quick_fit(cohort)
  x <- feature_matrix(cohort)[1:20, ]
  right <- risk_of(model, x)
  with_first <- function(values) replace(x, col(x) == 1, values)
  for (factor in c(1e-4, 1e4)) {
    expect_warning(wrong <- risk_of(model, with_first(x[, 1] * factor)), "another unit")
    expect_identical(wrong, risk_of(model, with_first(NA)))
  }
  x[1, -1] <- 0
  x[2, 1:(ncol(x) / 2)] <- 0
  expect_warning(risks <- risk_of(model, x), "failed run")
  expect_identical(risks, c(NA, NA, right[-(1:2)]))
  expect_failure_naming(predict(model, x[1, , drop = FALSE]), "failed run")
})

test_that("a failed run is not learned from", {
  cohort <- example_cohort("metabolomic")
  x <- feature_matrix(cohort)
  first <- match("train", sample_table(cohort)$split)
  x[first, -1] <- 0
  expect_identical(which(is.na(quick_fit(with_matrices(cohort, x))$cohort$samples$split)), first)
})

test_that("a covariate gives one answer alone and in company, and none in another unit", {
  cohort <- example_cohort()
  with_values <- function(cohort, ...) `sample_table<-`(cohort, data.frame(sample = rownames(cohort), ...))
  model <- suppressMessages(fit(with_values(cohort, age = 41:80, site = c("A", "B")), NULL, c("age", "site"), 1))
  new <- with_values(cohort[1:4, ], age = c(NA, 50, 95, 50 * 365), site = c("A", "C", NA, "A"))
  new$samples$sample <- paste0("new", 1:4)
  expect_warning(together <- risk_of(model, new), "another unit")
  expect_identical(together, c(vapply(1:3, function(row) risk_of(model, new[row, ]), 0), NA))
  expect_false(anyNA(together[1:3]))
  expect_failure_naming(predict(model, new[4, ]), "age ran from 41 to 80")
})

test_that("a shifted cohort is refused by every model and route, whatever its ids", {
  cohort <- example_cohort()
  withr::local_seed(1)
  matrices <- lapply(channel_matrices(cohort), function(x) pmax(x, stats::rbinom(length(x), 1, 0.2)))
  shifted <- with_matrices(cohort, matrices)
  for (model in list(tf_gatenet(), tf_gatenet("paper"), baseline_model("burden"))) {
    fitted <- quick_fit(cohort, model, seeds = 1, epochs = 1)
    expect_failure_naming(predict(fitted, shifted), "burden is unlike")
    expect_length(risk_of(fitted, cohort[order(-rowSums(feature_matrix(cohort, "mutation")))[1:20], ]), 20)
  }
  expect_failure_naming(shap_values(quick_fit(cohort, seeds = 1, epochs = 1), shifted), "burden is unlike")
  shifted$samples[c("sample", "patient")] <- paste0("new", 1:400)
  expect_failure_naming(
    cross_validate(cohort[1:200, ], folds = 2, external = shifted[201:400, ], control = fit_control(epochs = 1)),
    "burden is unlike"
  )
})

test_that("covariates leave a paper preset's loss as it is", {
  cohort <- simulate_cohort(samples = 400, effect = 0, seed = 1)
  sample_table(cohort) <- data.frame(sample = rownames(cohort), score = 1:400 %% 7)
  cohort <- as_cohort(cohort, as.integer(1:400 %% 8 == 0))
  model <- suppressMessages(
    fit(cohort, tf_gatenet("paper"), "score", seeds = 1, control = fit_control(epochs = 3, learning_rate = 0.01))
  )
  plain <- quick_fit(cohort, tf_gatenet("paper"), 1, 3, learning_rate = 0.01)
  expect_identical(model$graph[c("summed", "gate")], plain$graph[c("summed", "gate")])
  expect_equal(mean(risk_of(model)), mean(risk_of(plain)), tolerance = 0.15)
  shap <- shap_values(model, model$cohort[1:3, ])
  added <- unname(c(rowsum(tidy(shap)$shap, tidy(shap)$sample))) + glance(shap)$baseline
  expect_equal(added, risk_of(model, model$cohort[1:3, ]), tolerance = 1e-4)
})

test_that("a marker that is undetected in some cases ranks first among noise", {
  for (seed in 1:3) {
    cohort <- simulate_cohort("metabolomic", 300, effect = 0, seed = seed)
    depleted <- sample_table(cohort)$outcome == "case" & 1:300 %% 5 < 2
    cohort$assays$abundance$values[depleted, 1] <- -Inf
    importance <- node_importance(suppressMessages(fit(cohort)))
    expect_identical(importance$node[importance$layer == "metabolite"][1], colnames(cohort)[1])
  }
})

test_that("one patient's text for a number does not stop the others' predictions", {
  cohort <- example_cohort()
  age <- c(NA, 41:79)[1 + (seq_len(nrow(cohort)) - 1) %% 40]
  sample_table(cohort) <- data.frame(sample = rownames(cohort), age)
  model <- fit(cohort, baseline_model("clinical"), covariates = "age")
  new <- cohort[1:3, ]
  right <- suppressMessages(predict(model, new))[[3]]
  sample_table(new) <- data.frame(sample = rownames(new), age = c("Unknown", ">89", "42"))
  expect_warning(found <- suppressMessages(predict(model, new))[[3]], ">89")
  expect_identical(found, replace(right, 2, NA))
})

test_that("a cohort with no alterations has no burden, and is still fitted", {
  withr::local_seed(1)
  cohort <- example_cohort()
  expression <- matrix(stats::rnorm(prod(dim(cohort))), nrow(cohort), dimnames = dimnames(cohort))
  model <- fit(as_cohort(list(expression = expression), sample_table(cohort)$outcome), baseline_model("logistic"))
  expect_false(anyNA(predict(model, list(expression = expression[1:20, ] + 0.1))))
})

test_that("a flag is the same covariate as TRUE and as 1", {
  flagged <- function(as_type) {
    cohort <- example_cohort()
    sample_table(cohort) <- data.frame(sample = rownames(cohort), smoker = as_type(seq_len(nrow(cohort)) %% 3 == 0))
    cohort
  }
  for (as_type in list(as.logical, as.double)) {
    model <- fit(flagged(as_type), baseline_model("clinical"), covariates = "smoker")
    expect_identical(predict(model, flagged(as.logical)), predict(model, flagged(as.double)))
  }
})
