cohort <- example_cohort("metabolomic")
x <- feature_matrix(cohort)
with_values <- function(values) with_matrices(cohort, values)

test_that("every metabolomic network learns the planted signal", {
  models <- c(
    lapply(c("complementary", "concatenate", "scalar", "attention"), function(name) dual_binn("paper", fusion = name)),
    lapply(c("pathway", "structure"), function(branch) dual_binn(branches = branch)),
    list(dual_binn(), dual_binn(masked = FALSE), dual_binn(dual_annotated = TRUE), pideel(), dense_net())
  )
  for (model in models) {
    scores <- assess(quick_fit(cohort, model, epochs = NULL), resamples = 0)
    expect_gt(scores$estimate[1], 0.7, label = model$name)
  }
})

test_that("the fusions have matching numbers of parameters", {
  sizes <- vapply(c("complementary", "concatenate", "scalar", "attention"), function(fusion) {
    glance(quick_fit(cohort, dual_binn("paper", fusion = fusion), 1, 1))$n_parameters
  }, 0)
  expect_lt(max(abs(sizes / sizes[1] - 1)), 0.01)
})

test_that("a metabolite with no annotation reaches the default's prediction, and the paper preset names it", {
  placed <- unlist(lapply(cohort$priors, function(prior) prior$members$feature))
  orphan <- setdiff(colnames(x), placed)[1]
  changed <- x
  changed[, orphan] <- 2 * x[, orphan]
  model <- quick_fit(cohort)
  expect_gt(max(abs(predict(model, changed)$.pred_case - predict(model)$.pred_case)), 1e-4)
  expect_message(fit(cohort, dual_binn("paper"), seeds = 1, control = fit_control(1)), paste0("no\\s+place.*", orphan))
  both <- intersect(cohort$priors$pathways$members$feature, cohort$priors$classes$members$feature)
  expect_setequal(quick_fit(cohort, dual_binn(dual_annotated = TRUE), 1, 1)$recipe$features, both)
  expect_failure_naming(quick_fit(with_values(`colnames<-`(x, 1:120))), "dense_net")
})

test_that("values are logged once, whatever form they come in", {
  forms <- list(raw = x, proportions = x / rowSums(x), ratios = t(t(x) / apply(x, 2, stats::median)))
  for (name in names(forms)) {
    expect_true(looks_raw(forms[[name]]), label = name)
  }
  forms <- list(
    log2 = log2(x), log10 = log10(x), z = scale(x), z_of_log = scale(log(x)), pareto = scale(x, scale = sqrt(x[1, ])),
    range = apply(x, 2, function(v) (v - min(v)) / diff(range(v))), near_zero = t(t(log(x)) - apply(log(x), 2, min)) + 1
  )
  for (name in names(forms)) {
    expect_false(looks_raw(forms[[name]]), label = name)
  }
  expect_equal(predict(quick_fit(with_values(log2(x)), epochs = 1)), predict(quick_fit(cohort, epochs = 1)),
    tolerance = 1e-4
  )
})

test_that("zeros, gaps and flat metabolites are settled by the training rows", {
  values <- cbind(a = c(0, 200, 800, NA, 3000), b = c(100, 300, 900, 500, 0), flat = c(7, 7, 7, 7, 9))
  expect_message(inputs <- abundance_recipe(as_cohort(values), 1:4, NULL, NULL), "no variation.*flat")
  logged <- log(c(100, 200, 800))
  encoded <- encode_abundance(inputs, as_cohort(values))
  a <- encoded$feature == 1
  expect_equal(encoded$sample[a], c(1:3, 5))
  expect_equal(encoded$value[a], (c(logged, log(3000)) - mean(logged)) / stats::sd(logged))
})

test_that("data on another scale are refused", {
  model <- quick_fit(with_values(x / rowSums(x)))
  expect_failure_naming(predict(model, x), "another scale")
  expect_failure_naming(predict(model, log(x / rowSums(x))), "another scale")
  expect_failure_naming(predict(quick_fit(with_values(scale(log(x)))), x / rowSums(x)), "another scale")
  expect_warning(got <- predict(model, x / c(1, rowSums(x)[-1])), "1 sample is on another scale")
  expect_equal(which(is.na(got$.pred_case)), 1)
})

test_that("a sample's prediction does not depend on the others in the call", {
  model <- quick_fit(cohort)
  alone <- vapply(c(1, 33, 400), function(i) predict(model, cohort[i, ])$.pred_case, 0)
  expect_identical(alone, predict(model)$.pred_case[c(1, 33, 400)])
})

test_that("a last batch of one sample trains, and all-zero samples take no part", {
  train <- which(sample_table(cohort)$split == "train")
  x[train[-(1:33)], ] <- 0
  model <- quick_fit(with_values(x), dual_binn("paper"), 1, 20)
  expect_equal(glance(model)$n_train, 33)
  loss <- tidy(model, "history")$train_loss
  expect_lt(loss[20], loss[1])
})

test_that("row medians are those of median()", {
  x <- with_own_seed(1, matrix(sample(c(NA, NA, NA, Inf, 1:4), 400, TRUE), 100))
  expect_equal(row_medians(x), apply(x, 1, stats::median, na.rm = TRUE))
})
