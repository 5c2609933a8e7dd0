quick_fit <- function(cohort = example_cohort(), model = NULL, seeds = 1:2, epochs = 5, ...) {
  suppressMessages(fit(cohort, model, seeds = seeds, control = fit_control(epochs = epochs, ...)))
}

mean_seed_score <- function(fit, metric) {
  scores <- assess(fit, by_seed = TRUE, resamples = 0)
  mean(scores$estimate[scores$metric == metric])
}

channel_matrices <- function(cohort) {
  lapply(stats::setNames(nm = names(cohort$assays)), feature_matrix, cohort = cohort)
}

# A cohort with the samples and priors of `cohort`, and other values.
with_matrices <- function(cohort, matrices, ...) {
  changed <- as_cohort(matrices, samples = sample_table(cohort), ...)
  changed$priors <- cohort$priors
  changed
}

# cli breaks long messages into lines, so patterns are matched against the message as one line.
expect_failure_naming <- function(code, pattern) {
  error <- testthat::expect_error(suppressMessages(code))
  testthat::expect_match(gsub("\\s+", " ", conditionMessage(error)), pattern)
}

# The real cohorts are read once for all tests.
real_cohort <- local({
  read <- list()
  function(name) {
    skip_without_data()
    read[[name]] <<- if (is.null(read[[name]])) study_cohort(name) else read[[name]]
    read[[name]]
  }
})

shap_gap <- function(fit, new_data, column = 3) {
  shap <- shap_values(fit, new_data)
  sums <- with(tidy(shap), tapply(shap, sample, sum))[rownames(new_data)]
  max(abs(glance(shap)$baseline + sums - predict(fit, new_data)[[column]]))
}
