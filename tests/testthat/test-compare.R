test_that("a benchmark has the scores of the same fits made one by one", {
  result <- quick_benchmark()
  alone <- quick_fit(epochs = 3)
  metrics <- tidy(result)[tidy(result)$model == "network", ]
  expect_equal(estimate_of(metrics, "auprc"), mean_seed_score(alone, "auprc"))
  expect_equal(metrics$pooled_low, assess(alone, resamples = 50)$conf_low)
  printed <- capture.output(print(result))
  expect_lt(grep("over patients", printed), grep("Mean \\(SD\\)", printed))
  expect_false(any(grepl("Wilcoxon", printed)) || "seed_wilcoxon" %in% tidy(result, type = "differences")$test)
  for (type in c("differences", "distribution", "heatmap", "roc", "pr")) {
    expect_silent(ggplot2::ggplot_build(autoplot(result, type = type)))
  }
})

test_that("the line-up and the ablations come from one call", {
  control <- fit_control(epochs = 1)
  for (kind in c("genomic", "metabolomic")) {
    for (models in list(NULL, "ablation")) {
      result <- suppressMessages(benchmark_models(example_cohort(kind), models, 1, control = control, resamples = 0))
      expect_gte(length(unique(tidy(result)$model)), 3)
      expect_equal(nrow(tidy(result, "failures")), 0)
      expect_equal("Elastic net" %in% result$models, is.null(models) && length(absent_packages("glmnet")) == 0)
    }
  }
})

test_that("folds are stratified, keep patients whole, and score each sample once a repeat", {
  cohort <- example_cohort()
  cohort$samples$patient[1:100] <- rep(paste0("twin", 1:50), 2)
  plan <- suppressMessages(new_plan(cohort, 4, 2, NULL, 1, NULL))
  tested <- sapply(plan$splits, function(split) split$part == "test")
  expect_true(all(rowSums(tested[, 1:4]) == 1 & rowSums(tested[, 5:8]) == 1))
  expect_false(any(duplicated(t(tested))))
  for (split in plan$splits) {
    expect_equal(split$part[1:50], split$part[51:100])
    share <- function(rows) mean(cohort$samples$outcome[rows] == "primary")
    expect_lt(abs(share(split$part == "test") - share(TRUE)), 0.02)
  }
})

test_that("nothing of a held-out fold reaches its fit", {
  for (kind in c("genomic", "metabolomic")) {
    cohort <- example_cohort(kind)
    cohort$samples$study <- rep_len(c("A", "B", "C"), nrow(cohort))
    held <- which(cohort$samples$study == "A")
    witness <- function(cohort) {
      result <- suppressMessages(cross_validate(cohort, folds = "study", seeds = 1, control = fit_control(epochs = 4)))
      with(tidy(result, "predictions"), probability[sample %in% rownames(cohort)[held[1:5]]])
    }
    expect_identical(witness(with_changed_rows(cohort, held[-(1:5)])), witness(with_changed_rows(cohort, integer())))
  }
})

test_that("a left-out study takes its patients with it, and one-class studies are not ranked", {
  cohort <- example_cohort()
  cohort$samples$study <- paste(cohort$samples$outcome, rep_len(1:2, nrow(cohort)))
  shared <- match(c("primary 1", "primary 2"), cohort$samples$study)
  cohort$samples$patient[shared] <- "shared"
  plan <- suppressMessages(new_plan(cohort, "study", 1, NULL, 1, NULL))
  expect_equal(plan$splits[[3]]$part[shared], c("test", NA))
  result <- suppressMessages(cross_validate(cohort, folds = "study", seeds = 1, control = fit_control(epochs = 2)))
  expect_named(tidy(result), c("metric", "estimate", "sd", "n", "pooled", "pooled_low", "pooled_high"))
  expect_equal(tidy(result)$metric[is.na(tidy(result)$pooled)], c("auroc", "auprc", "balanced_accuracy", "mcc"))
  expect_output(print(result), "each study")
  expect_silent(ggplot2::ggplot_build(autoplot(result)))
})

test_that("every fold can be scored on one external set, less the patients that it saw", {
  cohort <- example_cohort("metabolomic")
  tested <- cohort$samples$split == "test"
  run <- function(...) cross_validate(..., folds = 3, seeds = 1, control = fit_control(epochs = 2))
  own <- run(cohort, external = "test")
  expect_equal(as.vector(table(tidy(own, "predictions")$sample)), rep(3, sum(tested)))
  expect_message(other <- run(cohort[!tested, ], external = cohort), paste("Left out", sum(!tested)))
  expect_equal(tidy(other), tidy(own))
})

test_that("threads and BiocParallel give identical results", {
  skip_if_not_installed("BiocParallel")
  expected <- quick_benchmark(folds = 2, control = fit_control(epochs = 3, threads = 1))
  expect_identical(quick_benchmark(folds = 2, control = fit_control(epochs = 3, threads = 3)), expected)
  snow <- BiocParallel::SnowParam(2, manager.hostname = "127.0.0.1")
  expect_identical(quick_benchmark(folds = 2, BPPARAM = snow), expected)
})

test_that("a run that is killed resumes, and keeps every finished replicate", {
  skip_if_not_installed("callr")
  folder <- withr::local_tempdir()
  run <- function(folder) {
    control <- tfgatenet::fit_control(epochs = 60, patience = Inf, threads = 1)
    cohort <- tfgatenet::example_cohort()
    tfgatenet::cross_validate(cohort, folds = 3, seeds = 1:12, control = control, checkpoint = folder)
  }
  saved <- function() list.files(folder, "^replicate", full.names = TRUE)
  process <- callr::r_bg(run, list(folder))
  while (process$is_alive() && length(saved()) < 2) Sys.sleep(0.005)
  process$kill()
  finished <- saved()
  expect_true(length(finished) %in% 2:35)
  writeLines("damaged", finished[1])
  written <- file.mtime(finished[-1])
  expect_identical(run(folder), run(NULL))
  expect_identical(file.mtime(finished[-1]), written)
})

test_that("a checkpoint of other data or settings is refused", {
  folder <- withr::local_tempdir()
  first <- quick_benchmark(checkpoint = folder)
  expect_identical(quick_benchmark(checkpoint = folder, control = fit_control(epochs = 3, threads = 1)), first)
  expect_failure_naming(quick_benchmark(checkpoint = folder, seeds = 2:3), "other seeds")
  expect_failure_naming(quick_benchmark(checkpoint = folder, control = fit_control(epochs = 4)), "other settings")
  expect_failure_naming(quick_benchmark(checkpoint = folder, folds = 2), "other .*splits")
  expect_failure_naming(quick_benchmark(with_changed_rows(example_cohort(), 1:9), checkpoint = folder), "other data")
})

test_that("a failure is reported and discards nothing else", {
  cohort <- example_cohort()
  control <- fit_control(epochs = 2)
  models <- list(good = pnet(), unfit = pnet(hierarchy_prior(list(a = "NO_GENE"), hgnc = FALSE)), also = tf_gatenet())
  expect_warning(result <- benchmark_models(cohort, models, 1:2, control = control), "No gene")
  expect_equal(unique(tidy(result)$model), c("good", "also"))
  expect_equal(tidy(result, "failures")$model, "unfit")

  job <- new_job(prepare_split(cohort, NULL), pnet(), 1:3)
  staged <- job_stager(control, NULL)(job, 1)
  staged$replicates[[2]]$validation <- integer()
  trained <- train_wave(list(staged), control, NULL, NULL, function(share) NULL)[[1]]
  done <- finish_job(staged, trained, function(fit, job, memo) fit)
  expect_named(done$errors, "2")
  expect_identical(done$value$weights, quick_fit(cohort, pnet(), c(1, 3), 2)$weights)
})

test_that("bad arguments are named", {
  cohort <- example_cohort()
  expect_failure_naming(cross_validate(cohort, folds = 1), "folds")
  expect_failure_naming(cross_validate(cohort, folds = NULL), "folds")
  expect_failure_naming(cross_validate(cohort, folds = "study"), "at least two")
  expect_failure_naming(cross_validate(cohort, folds = "outcome"), "without fold")
  expect_failure_naming(cross_validate(cohort, BPPARAM = 4), "BPPARAM")
  expect_failure_naming(benchmark_models(cohort, list(a = pnet(), a = pnet())), "Repeated model")
  expect_failure_naming(benchmark_models(cohort, list(a = pnet), 1), "models\\[\\[1\\]\\]")
  expect_failure_naming(benchmark_models(split_cohort(cohort, c(0.8, 0.2, 0)), pnet()), "no test samples")
  expect_failure_naming(rewiring_test(cohort, dense_net()), "no prior")
})

test_that("with only the training samples marked, the others are the test split of the folds too", {
  cohort <- example_cohort()
  sample_table(cohort) <- data.frame(sample = rownames(cohort), split = rep(c("train", NA), c(300, 100)))
  result <- cross_validate(cohort, baseline_model("burden"), folds = 2, external = "test", seeds = 1, resamples = 0)
  expect_setequal(tidy(result, "predictions")$sample, rownames(cohort)[301:400])
})
