# The figures of docs/outcomes.md. Arguments choose among the cases; by default all run.
source("bench/common.R")
options(width = 120)

in_data <- function(...) file.path(Sys.getenv("TFGATENET_DATA"), ...)
breast <- function(outcome) read_cbioportal(in_data("cbioportal", "breast_msk_2018"), outcome)
line_up <- function(network, ...) {
  list(..., default = network(), paper = network("paper"), "elastic net" = baseline_model("elastic_net"))
}
compare <- function(cohort, models, repeats, ...) {
  benchmark_models(cohort, models, seeds = 1:5, folds = 5, repeats = repeats, ...)
}

cases <- list(
  gastric = function() compare(study_cohort("gastric_survival"), line_up(dual_binn), 4),
  gastric_stage = function() {
    models <- line_up(dual_binn, "stage alone" = baseline_model("clinical"))
    compare(study_cohort("gastric_survival"), models, 4, covariates = "stage")
  },
  multiclass = function() {
    cohort <- read_workbench(
      in_data("workbench", "datatable", "ST001412_AN002362.csv.gz"),
      levels = c("Lean", "Obese non neuropathy", "Obese neuropathy")
    )
    compare(cohort, line_up(dual_binn), 2)
  },
  breast_survival = function() compare(breast(c(time = "OS_MONTHS", event = "OS_STATUS")), line_up(tf_gatenet)[-2], 1),
  breast_age = function() compare(breast("INVASIVE_CARCINOMA_DX_AGE"), line_up(tf_gatenet)[-2], 1)
)
chosen <- commandArgs(trailingOnly = TRUE)
for (name in if (length(chosen) > 0) chosen else names(cases)) {
  elapsed <- seconds(result <- cases[[name]]())
  cat(sprintf("\n== %s, %.0f s\n", name, elapsed))
  print(result)
}
