# Saves cohorts and fits of the current format version, with their predictions, for tests/testthat/test-formats.R.
# Run it once for each new version. It never overwrites a fixture: every later release must open those as they are.
library(tfgatenet)

small <- function(kind) {
  cohort <- simulate_cohort(kind, samples = 60, features = 60)
  sample_table(cohort) <- data.frame(sample = rownames(cohort), age = 40 + 1:60 %% 37, site = c("a", "b", "b"))
  split_cohort(cohort, c(0.6, 0.2, 0.2))
}
cohorts <- list(genomic = small("genomic"), metabolomic = small("metabolomic"))
brief_fit <- function(cohort, model, ...) fit(cohort, model, seeds = 1:2, control = fit_control(epochs = 5), ...)
with_outcome <- function(outcome) split_cohort(as_cohort(cohorts$genomic, outcome), c(0.6, 0.2, 0.2))
fits <- list(
  tf_gatenet = brief_fit(cohorts$genomic, tf_gatenet(), covariates = c("age", "site")),
  tf_gatenet_paper = calibrate_model(brief_fit(cohorts$genomic, tf_gatenet("paper"))),
  dual_binn = brief_fit(cohorts$metabolomic, dual_binn()),
  attention = brief_fit(cohorts$metabolomic, dual_binn("paper", fusion = "attention")),
  logistic = brief_fit(cohorts$metabolomic, baseline_model("logistic")),
  tree = brief_fit(cohorts$genomic, baseline_model("tree")),
  multiclass = brief_fit(with_outcome(factor(1:60 %% 3)), tf_gatenet()),
  continuous = brief_fit(with_outcome("age"), tf_gatenet()),
  survival = brief_fit(with_outcome(survival::Surv(1:60, 1:60 %% 3 > 0)), tf_gatenet())
)

file <- sprintf("tests/testthat/fixtures/format-%d.rds", fits[[1]]$format_version)
stopifnot("This version has its fixture." = !file.exists(file))
dir.create(dirname(file), showWarnings = FALSE)
saveRDS(list(
  cohorts = cohorts, samples = lapply(cohorts, sample_table), features = lapply(cohorts, feature_table),
  matrices = list(feature_matrix(cohorts$genomic, "mutation"), feature_matrix(cohorts$metabolomic)),
  fits = fits, predictions = lapply(fits, predict)
), file, compress = "xz")
