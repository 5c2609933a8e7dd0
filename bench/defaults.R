# The default presets beside the papers' and the strongest baselines. XGBoost takes part where it is installed.
source("bench/common.R")
workbench <- function(file, ...) {
  cohort <- suppressWarnings(read_workbench(data_path("workbench", "datatable", file), levels = c(...)))
  annotate_metabolites(cohort, quiet = TRUE)
}

# The defaults were chosen on these rows, and never on a test split.
development <- function(cohort) {
  if (all(is.na(sample_table(cohort)$split))) {
    cohort <- split_cohort(cohort)
  }
  cohort[sample_table(cohort)$split %in% c("train", "validation"), ]
}

line_up <- function(genomic) {
  baseline <- function(...) baseline_model(..., burden = genomic)
  network <- if (genomic) tf_gatenet else dual_binn
  Filter(length, list(
    default = network(), paper = network("paper"), elastic_net = baseline("elastic_net"),
    xgboost = if (requireNamespace("xgboost", quietly = TRUE)) {
      baseline("xgboost", trees = 200, max_depth = 3, learning_rate = 0.05)
    },
    ridge = if (!genomic) baseline("logistic"), forest = if (!genomic) baseline("forest")
  ))
}

calibration_slope <- function(predictions) {
  predictions$log_odds <- stats::qlogis(pmin(pmax(predictions$probability, 1e-9), 1 - 1e-9))
  unname(stats::coef(suppressWarnings(stats::glm(outcome ~ log_odds, "binomial", predictions)))[2])
}

prostate <- study_cohort("prostate")
gastric <- annotate_metabolites(study_cohort("gastric"), quiet = TRUE)
cohorts <- list(
  prostate = prostate,
  breast_msk_2018 = read_cbioportal(data_path("cbioportal", "breast_msk_2018")),
  prad_mskcc_2017 = read_cbioportal(data_path("cbioportal", "prad_mskcc_2017.tar.gz")),
  gastric = gastric,
  "ST001412, neuropathy" = workbench("ST001412_AN002362.csv.gz", "Obese non neuropathy", "Obese neuropathy"),
  "ST000899, Crohn" = workbench("ST000899_AN001464.csv.gz", "Control", "Crohn disease"),
  "ST000899, colitis" = workbench("ST000899_AN001464.csv.gz", "Control", "Ulcerative Colitis")
)
for (name in names(cohorts)) {
  cohort <- development(cohorts[[name]])
  # Seed 7 gives other folds than those on which the settings were tried.
  result <- suppressMessages(benchmark_models(
    cohort, line_up("mutation" %in% names(cohort$assays)),
    seeds = 1:5, folds = 5, repeats = 2, seed = 7
  ))
  predictions <- tidy(result, "predictions")
  cat(sprintf(
    "\n== %s, %d samples; the default's calibration slope is %.2f\n",
    name, sum(!is.na(sample_table(cohort)$outcome)), calibration_slope(predictions[predictions$model == "default", ])
  ))
  print(result)
}

cat("\n== Held out\n")
report <- function(label, scores) {
  cat(sprintf("%-34s %.3f / %.3f\n", label, scores$estimate[1], scores$estimate[2]))
}
suppressMessages({
  report("Prostate, 5 folds of all samples", tidy(cross_validate(prostate, folds = 5)))
  model <- fit(prostate)
  report("Prostate, published split", assess(model))
  report("Independent external samples", assess(model, study_cohort("prostate_external")))
  report("Gastric cohort 2", assess(fit(gastric)))
})
