noise_abundances <- function(people, features = 60) {
  matrix(exp(10 + stats::rnorm(people * features, sd = 0.5)), people, dimnames = list(NULL, paste0("m", 1:features)))
}

# Each of `who` is a row of `x`, measured again with technical noise and at another dilution.
measured_again <- function(x, who, sd = 0.1) {
  again <- x[who, ] * exp(stats::rnorm(length(who) * ncol(x), sd = sd)) * stats::runif(length(who), 0.5, 2)
  structure(again, dimnames = list(paste0("run", sample(length(who))), colnames(x)))
}

grouping <- function(ids) match(ids, ids)

patients_of <- function(cohort) sample_table(split_cohort(cohort))$patient

test_that("technical replicates are one patient, and strangers are not", {
  withr::local_seed(1)
  for (who in list(rep(1:40, 2), rep(1:40, 3), c(1:60, 7), 1:60, rep(1:30, 1 + 1:30 %% 4))) {
    cohort <- as_cohort(measured_again(noise_abundances(60), who), who %% 2)
    expect_identical(grouping(patients_of(cohort)), grouping(who))
    expect_setequal(provenance(cohort)$id, rownames(cohort)[who %in% who[duplicated(who)]])
    expect_identical(rev(patients_of(cohort[rev(seq_along(who)), ])), patients_of(cohort))
  }
})

test_that("the arms of a small experiment are not people", {
  withr::local_seed(2)
  arm <- rep(1:2, 8)
  cohort <- as_cohort(measured_again(noise_abundances(2), arm, sd = 0.05), arm - 1)
  expect_identical(patients_of(cohort), rownames(cohort))
})

test_that("barcodes and repeated exomes join samples, and a few common mutations do not", {
  withr::local_seed(3)
  x <- matrix(stats::rbinom(40 * 2000, 1, 0.015), 40, dimnames = list(paste0("s", 1:40), paste0("G", 1:2000)))
  x[2, ] <- replace(x[1, ], which(x[1, ] > 0)[1:4], 0)
  x[3:4, ] <- rep(1:2000 <= 2, each = 2)
  rownames(x)[5:7] <- c("TCGA-AB-0001-01A", "TCGA.AB.0001.06B.11D", "TCGA-AB-0002-01A")
  cohort <- as_cohort(list(mutation = x), rep(0:1, 20))
  expect_identical(grouping(patients_of(cohort)), c(1L, 1L, 3:5, 5L, 7:40))
  expect_match(provenance(cohort)$reason, "barcode|profile")
  expect_identical(provenance(split_cohort(cohort)), provenance(cohort))
})

test_that("no patients of the real cohorts are merged", {
  for (name in c("prostate", "gastric", "breast_metabolomics")) {
    expect_identical(with_people_joined(real_cohort(name))$samples, real_cohort(name)$samples)
  }
  panels <- read_cbioportal(data_path("cbioportal", "breast_msk_2018"))
  expect_identical(with_people_joined(panels)$samples, panels$samples)
})

test_that("replicates share a fold, and one of a test sample is not learned from", {
  withr::local_seed(4)
  who <- rep(1:40, 2)
  cohort <- as_cohort(measured_again(noise_abundances(40), who), who %% 2)
  folds <- suppressMessages(cross_validate(cohort, dense_net(), seeds = 1, control = fit_control(epochs = 1)))
  folds <- tidy(folds, "predictions")
  expect_identical(nrow(unique(data.frame(who[match(folds$sample, rownames(cohort))], folds$fold))), 40L)

  sample_table(cohort) <- data.frame(sample = rownames(cohort), split = rep(c("test", "train"), c(10, 70)))
  split <- augment(quick_fit(cohort, dense_net(), 1, 1))$split
  expect_identical(which(split == "test"), 1:10)
  expect_identical(which(is.na(split)), 41:50)
  expect_setequal(find_overlap(cohort[1:30, ], cohort[41:80, ])$sample_b, rownames(cohort)[41:70])
})

test_that("a split that is given in part loses no sample, and keeps the test samples", {
  cohort <- example_cohort()
  parts_with <- function(split) {
    sample_table(cohort) <- data.frame(sample = rownames(cohort), split = c(split, rep(NA, 400 - length(split))))
    augment(quick_fit(cohort, seeds = 1, epochs = 1))$split
  }
  for (given in list(rep("test", 50), rep(c("test", "train", "validation"), c(50, 20, 20)))) {
    parts <- parts_with(given)
    expect_identical(parts[seq_along(given)], given)
    expect_setequal(parts[-seq_along(given)], c("train", "validation"))
  }
  expect_identical(which(parts_with(rep("train", 300)) == "test"), 301:400)
  expect_setequal(parts_with(rep("validation", 50))[-(1:50)], c("train", "test"))
})

test_that("follow-up that is missing by status is refused", {
  cohort <- example_cohort()
  dead <- rep(0:1, 200)
  read <- function(days, dead) {
    sample_table(cohort) <- data.frame(sample = rownames(cohort), days, dead)
    as_cohort(cohort, c(time = "days", event = "dead"))
  }
  expect_failure_naming(read(ifelse(dead == 1, 1:400, NA), dead), "missing for 200 of 200 censored")
  expect_failure_naming(read(ifelse(dead == 1 | 1:400 > 200, 1:400, NA), dead), "missing for 100 of 200 censored")
  expect_failure_naming(read(1:400, ifelse(dead == 1, 1, NA)), "a time but no status")
  expect_identical(sum(is.na(sample_table(read(replace(1:400, 1:20, NA), dead))$outcome)), 20L)
})

test_that("an audit and an external validation count people, not their replicates", {
  withr::local_seed(8)
  people <- noise_abundances(40)
  who <- rep(1:40, 3)
  x <- measured_again(people, who)
  found <- as_cohort(x, who %% 2)
  known <- as_cohort(x, who %% 2, samples = data.frame(sample = rownames(x), patient = patients_of(found)))
  expect_identical(unique(provenance(found)$action), "grouped")
  expect_identical(tidy(audit_cohort(found)), tidy(audit_cohort(known)))
  learned <- as_cohort(noise_abundances(60), rep(0:1, 30))
  model <- baseline_model("logistic")
  trained <- fit(learned, model)
  expect_identical(assess(trained, found)$conf_low, assess(trained, known)$conf_low)
  scores <- function(external) tidy(cross_validate(learned, model, 2, external = external, seeds = 1, resamples = 100))
  expect_identical(scores(found), scores(known))
})
