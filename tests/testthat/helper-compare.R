skip_without_baseline <- function(kind) {
  for (package in baseline_model(kind)$packages) testthat::skip_if_not_installed(package)
}

quick_benchmark <- function(cohort = example_cohort(), ..., seeds = 1:2, control = fit_control(epochs = 3)) {
  models <- list(network = tf_gatenet(), plain = tf_gatenet(gate = FALSE), burden = baseline_model("burden"))
  suppressMessages(benchmark_models(cohort, models, seeds = seeds, control = control, resamples = 50, ...))
}

estimate_of <- function(table, metric) {
  table$estimate[table$metric == metric]
}

# Two models' predictions for `patients` with `copies` similar samples each. The models are equally good.
null_pair <- function(patients, copies = 1, digits = 8) {
  patient <- rep(seq_len(patients), copies)
  label <- rep_len(0:1, patients)[patient]
  shared <- 1.2 * label + stats::rnorm(patients)[patient]
  predict <- function() {
    round(stats::plogis(shared + stats::rnorm(patients)[patient] + 0.2 * stats::rnorm(label)), digits)
  }
  tibble::tibble(
    round = 1L, sample = as.character(seq_along(label)), patient = patient, label = label, prediction = predict(),
    prediction_reference = predict(), fold = "1"
  )
}

tests_of_pair <- function(pair, resamples = 0) {
  patient_tests(pair, list(family = "binary", inflation = 1, conf_level = 0.95), resamples, 1)
}

# The cohort with other values and labels in these rows.
with_changed_rows <- function(cohort, rows, labels = TRUE) {
  matrices <- lapply(channel_matrices(cohort), function(x) {
    x[rows, ] <- if (space_of(cohort)$name == "genomic") x[rows, rev(seq_len(ncol(x)))] else 1.5 * x[rev(rows), ]
    x
  })
  if (labels) {
    cohort$samples$outcome <- cohort$samples$outcome[replace(seq_len(nrow(cohort)), rows, rev(rows))]
  }
  with_matrices(cohort, matrices)
}

training_matrix <- function(fit, part = c("train", "validation")) {
  cohort <- fit$cohort[split_rows(fit$cohort, part), ]
  list(
    cohort = cohort, x = baseline_matrix(encode_inputs(fit$recipe, cohort), fit$columns),
    y = fit_family(fit)$targets(cohort$samples$outcome)$labels
  )
}
