# Metabolites that have nothing to do with the outcome.
noise_cohort <- function(n = 200, features = 20, change = identity, outcome = rep_len(c("control", "case"), n), ...) {
  values <- matrix(stats::rlnorm(n * features), n, dimnames = list(seq_len(n), paste0("m", seq_len(features))))
  as_cohort(change(values), outcome, samples = tibble::tibble(sample = seq_len(n), ...))
}

checked <- function(cohort, check, ...) {
  checks <- tidy(audit_cohort(cohort, ...))
  checks[checks$check == check, ]
}

is_case <- rep_len(c(FALSE, TRUE), 200)

test_that("neither many batches nor many features look like signal", {
  withr::local_seed(1)
  checks <- do.call(rbind, replicate(12, simplify = FALSE, {
    tidy(audit_cohort(noise_cohort(80, 2000, plate = paste0("p", sample(40, 80, TRUE)))))
  }))
  expect_true(all(abs(tapply(checks$auroc, checks$check, mean) - 0.5) < 0.06))
  expect_lte(sum(checks$flagged), 2)
})

test_that("a patient's repeated samples do not vouch for each other", {
  withr::local_seed(2)
  patient <- rep(1:50, each = 4)
  cohort <- noise_cohort(outcome = patient %% 2, patient = patient, batch = paste0("b", patient))
  expect_equal(checked(cohort, "batch")$auroc, 0.5)
})

test_that("each planted shortcut is flagged", {
  withr::local_seed(3)
  planted <- function(change) noise_cohort(change = function(x) replace(x, is_case, change(x[is_case, ])))
  expect_true(checked(planted(function(x) x^2), "spread")$flagged)
  expect_true(checked(planted(function(x) x * 2), "burden")$flagged)
  expect_true(checked(planted(function(x) replace(x, sample(2000, 200), NA)), "missingness")$flagged)
  feature <- checked(planted(function(x) cbind(x[, 1:6], -x[, 7], x[, 8:20])), "feature")
  expect_identical(as.list(feature[c("variable", "auroc")]), list(variable = "m7", auroc = 1))
  cohort <- noise_cohort(RunOrder = rank(is_case, ties.method = "first"), day = is_case, grade = ifelse(is_case, NA, 1))
  expect_identical(checked(cohort, "batch")[c("variable", "auroc")], tibble::tibble(variable = "RunOrder", auroc = 1))
  expect_identical(checked(cohort, "batch", batch = "day")$variable, "day")
  expect_true(checked(cohort, "clinical_missingness")$flagged)
})

test_that("rank sums agree with rank()", {
  withr::local_seed(4)
  x <- matrix(sample(c(-2, -1, 0, 0, 1, 1, 2.5, NA), 300, TRUE), 30, dimnames = list(NULL, letters[1:10]))
  group <- sample(0:3, 30, TRUE)
  ranks <- apply(replace(x, is.na(x), 0)[group > 0, ], 2, function(v) rank(v) - sum(v < 0) - (sum(v == 0) + 1) / 2)
  expected <- unname(t(rowsum(ranks, group[group > 0]))) / sum(group > 0)
  expect_equal(summarise_channel(cell_table(as_cohort(x))$cells$abundance, group, 3, 10)$rank_sum, expected)
})

test_that("every kind of outcome is audited, on the samples that a model would see", {
  withr::local_seed(5)
  three <- factor(rep_len(c("a", "b", "c"), 200))
  study <- checked(noise_cohort(outcome = three, study = ifelse(three == "c", "x", "y")), "study")
  expect_identical(study$level[study$auroc == 1], "c")
  expect_equal(checked(noise_cohort(outcome = 1:200 / 7, study = rep(1:2, each = 100)), "study")$auroc, 1)
  cohort <- noise_cohort(
    change = function(x) x * (1:200 > 3), outcome = replace(is_case, 200, NA),
    split = rep(c(NA, "test"), c(150, 50)), study = replace(rep("a", 200), which(is_case[1:150])[10:11], "b")
  )
  expect_output(print(audit_cohort(cohort)), "194 samples.*2 outside the split, 1 with no outcome, 3 with no signal")
  expect_s3_class(ggplot2::ggplot_build(autoplot(audit_cohort(cohort))), "ggplot_built")
  expect_error(audit_cohort(cohort[4:6, ]), "two or more patients")
  expect_error(audit_cohort(cohort, batch = "day"), "no column \"day\"")
})

test_that("survival is audited by its times, and not by the length of follow-up", {
  withr::local_seed(7)
  followed <- function(time, end) as_survival(pmin(time, end), time <= end, NULL)
  early <- checked(noise_cohort(outcome = followed(rexp(200, 1 + 9 * is_case), Inf), study = is_case), "study")
  expect_true(early$flagged)
  short <- checked(noise_cohort(outcome = followed(rexp(200), ifelse(is_case, 0.3, 3)), study = is_case), "study")
  expect_lt(abs(short$auroc - 0.5), 0.08)
})

test_that("the note speaks only of the given rows, and only of what nearly fixes their outcome", {
  withr::local_seed(6)
  cohort <- noise_cohort(study = ifelse(is_case & 1:200 <= 100, "a", "b"), grade = ifelse(is_case, NA, 1))
  expect_message(inform_confounding(cohort, 1:100), "The outcome is nearly fixed by study alone \\(AUROC 1.00\\)")
  expect_silent(inform_confounding(cohort, 1:200))
  expect_silent(inform_confounding(cohort, 1:3))
  expect_true(tidy(audit_cohort(cohort))$flagged[tidy(audit_cohort(cohort))$variable == "grade"])
})

test_that("the known traps of public cohorts are flagged", {
  skip_without_data()
  expect_gt(checked(study_cohort("prostate"), "study")$conf_low, 0.95)
  expect_identical(checked(study_cohort("gastric"), "batch")$flagged, c(TRUE, TRUE))
  expect_identical(checked(study_cohort("breast_metabolomics"), "feature")$variable, "Glycerolphosphate")
  expect_true(checked(read_workbench("ST001420", levels = c("Angina-free", "Angina")), "spread")$flagged)
  expect_true(all(checked(read_cbioportal(data_path("cbioportal", "breast_msk_2018")), "panel")$flagged))
})
