test_that("the engines agree on outputs, gradients, SHAP values and Adam for every model", {
  skip_without_torch()
  genes <- colnames(example_cohort())
  partners <- protein_prior(withr::with_seed(1, data.frame(a = sample(genes, 900, TRUE), b = sample(genes, 900, TRUE))))
  genomic <- list(
    tf_gatenet(), tf_gatenet("paper"), tf_gatenet("paper", tf = FALSE), tf_gatenet("paper", gate = FALSE), pnet(),
    bkgnet(), bkgnet("protein", proteins = partners), dense_net()
  )
  for (model in genomic) {
    expect_parity(example_cohort(), model)
  }
  metabolomic <- c(
    lapply(c("complementary", "concatenate", "scalar", "attention"), function(x) dual_binn("paper", fusion = x)),
    list(dual_binn(), dual_binn("paper", "pathway"), dual_binn("paper", masked = FALSE), pideel(), dense_net())
  )
  for (model in metabolomic) {
    expect_parity(example_cohort("metabolomic"), model)
  }
})

test_that("they agree for every outcome, with a covariate", {
  skip_without_torch()
  for (kind in other_kinds) {
    expect_parity(outcome_cohort(kind), tf_gatenet(), covariates = "age")
    expect_parity(outcome_cohort(kind, "metabolomic"), dual_binn(), covariates = "age")
  }
})

test_that("they agree on the papers' cohorts", {
  skip_without_torch()
  skip_without_data()
  expect_parity(study_cohort("prostate"), tf_gatenet("paper"))
  expect_parity(suppressMessages(study_cohort("gastric")), dual_binn("paper"))
})

test_that("a fit from either engine predicts and explains alike on the other", {
  skip_without_torch()
  fits <- lapply(c(cpu = "cpu", torch = "torch"), function(engine) quick_fit(epochs = 3, engine = engine))
  expect_equal(predict(fits$torch), predict(fits$cpu), tolerance = 1e-4)
  uses <- function(fit) list(predict(fit), shap_values(fit, fit$cohort[1:40, ], background = 10), gate_values(fit))
  for (fit in fits) {
    on_torch <- withr::with_options(list(tfgatenet.engine = "torch"), uses(fit))
    expect_equal(on_torch, uses(fit), tolerance = 1e-4)
    expect_false(identical(on_torch, uses(fit)))
  }
})

test_that("folds and rewirings train side by side as they do alone", {
  skip_without_torch()
  cohort <- example_cohort()
  run <- function(engine) {
    control <- fit_control(epochs = 2, engine = engine)
    suppressMessages(list(
      tidy(cross_validate(cohort, folds = 3, seeds = 1, control = control, resamples = 0)),
      tidy(rewiring_test(cohort, rewirings = 3, control = control))
    ))
  }
  expect_equal(run("torch"), run("cpu"), tolerance = 1e-3)
})

test_that("a replicate that diverges spares the others of its group", {
  skip_without_torch()
  replicates <- replicates_of()
  control <- fit_control(engine = "torch")
  alone <- train_replicates(replicates[2], control)[[1]]
  replicates[[1]]$settings$learning_rate <- 1e20
  together <- train_replicates(replicates, control)
  expect_match(together[[1]]$error, "diverged")
  expect_equal(together[[2]]$history, alone$history, tolerance = 1e-4)
})

test_that("the torch engine is as accurate as the CPU engine on the gastric cohort", {
  skip_without_torch()
  skip_without_data()
  cohort <- annotate_metabolites(suppressMessages(study_cohort("gastric")), quiet = TRUE)
  scores <- lapply(c("cpu", "torch"), function(engine) {
    fit <- quick_fit(cohort, dual_binn("paper"), seeds = 1:8, epochs = NULL, engine = engine)
    estimate_of(assess(fit, by_seed = TRUE, resamples = 0), "auroc")
  })
  expect_lt(abs(mean(scores[[2]]) - mean(scores[[1]])), 2 * stats::sd(scores[[1]]) * sqrt(2 / 8))
})

test_that("the package loads and fits when LibTorch's library does not load", {
  skip_without_torch()
  skip_if_not_installed("callr")
  library <- withr::local_tempdir()
  file.copy(system.file(package = "tfgatenet"), library, recursive = TRUE)
  writeLines("damaged", file.path(library, "tfgatenet", "libs", "tfgatenet_torch.so"))
  found <- callr::r(libpath = c(library, .libPaths()), function() {
    fit <- tfgatenet::fit(tfgatenet::example_cohort(), seeds = 1, control = tfgatenet::fit_control(epochs = 1))
    list(seeds = fit$seeds, engines = tfgatenet::engines())
  })
  expect_equal(found$seeds, 1)
  expect_equal(found$engines$available, c(TRUE, FALSE, FALSE))
  expect_match(found$engines$detail[2], "no longer loads")
})
