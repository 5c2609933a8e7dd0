# Saves cohorts and fits of the installed version, with their predictions, for tests/testthat/test-formats.R.
# Run it once for each format, with xgboost installed. It never overwrites a fixture: every later release must open
# those as they are.
library(tfgatenet)

small <- function(kind) {
  cohort <- simulate_cohort(kind, samples = 60, features = 60)
  sample_table(cohort) <- data.frame(sample = rownames(cohort), age = 40 + 1:60 %% 37, site = c("a", "b", "b"))
  split_cohort(cohort, c(0.6, 0.2, 0.2))
}
cohorts <- list(genomic = small("genomic"), metabolomic = small("metabolomic"))
outcomes <- list(
  multiclass = factor(1:60 %% 3), continuous = 100 + sin(1:60), survival = survival::Surv(1:60, 1:60 %% 3 > 0)
)
others <- lapply(outcomes, function(outcome) split_cohort(as_cohort(cohorts$metabolomic, outcome), c(0.6, 0.2, 0.2)))
mutation <- feature_matrix(cohorts$genomic, "mutation")
expression <- withr::with_seed(1, mutation + stats::rnorm(length(mutation)))
with_expression <- as_cohort(list(mutation = mutation, expression = expression), samples = tidy(cohorts$genomic))
with_expression$priors <- cohorts$genomic$priors

brief_fit <- function(cohort, model, ...) fit(cohort, model, seeds = 1:2, control = fit_control(epochs = 5), ...)
both <- c("age", "site")
baselines <- list(
  logistic = baseline_model("logistic"), elastic_net = baseline_model("elastic_net"), svm = baseline_model("svm"),
  tree = baseline_model("tree"), forest = baseline_model("forest", trees = 5), clinical = baseline_model("clinical"),
  xgboost = baseline_model("xgboost", trees = 5), ten_dm = baseline_model("ten_dm", trees = 5)
)
fits <- c(
  lapply(baselines, brief_fit, cohort = cohorts$metabolomic, covariates = both),
  network = lapply(others, brief_fit, dual_binn(), covariates = both),
  elastic_net = lapply(others, brief_fit, baselines$elastic_net),
  genomic = lapply(
    list(
      tf_gatenet = tf_gatenet(tf = FALSE), paper = tf_gatenet("paper"), pnet = pnet(), bkgnet = bkgnet(),
      burden = baseline_model("burden"), xgboost = baseline_model("xgboost", burden = TRUE, trees = 5)
    ),
    brief_fit,
    cohort = cohorts$genomic, covariates = both
  ),
  list(
    expression = brief_fit(with_expression, tf_gatenet()),
    multiclass = brief_fit(split_cohort(as_cohort(cohorts$genomic, outcomes$multiclass), c(0.6, 0.2, 0.2)), NULL),
    unlogged = calibrate_model(brief_fit(cohorts$metabolomic, dual_binn(branches = "pathway", log = FALSE)))
  )
)

version <- fits[[1]][c("format_version", "package_version")]
file <- sprintf("tests/testthat/fixtures/format-%s.rds", paste(version, collapse = "-"))
stopifnot("This version has its fixture." = !file.exists(file))
saveRDS(list(
  cohorts = cohorts, samples = lapply(cohorts, sample_table), features = lapply(cohorts, feature_table),
  matrices = list(mutation, feature_matrix(cohorts$metabolomic)), fits = fits, predictions = lapply(fits, predict),
  curves = predict(fits$network.survival, eval_time = c(10, 30))
), file, compress = "xz")
