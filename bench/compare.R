# The cost of orchestration, label permutations beside the yardstick, and the papers' tables.
source("bench/common.R")
prostate <- study_cohort("prostate")
gastric <- suppressMessages(annotate_metabolites(study_cohort("gastric")))

# The time outside the engine's training loop, over the time within it.
overhead <- function(label, code) {
  training <- 0
  train <- utils::getFromNamespace("train_replicates", "tfgatenet")
  utils::assignInNamespace("train_replicates", function(...) {
    training <<- training + system.time(result <- train(...), gcFirst = FALSE)[["elapsed"]]
    result
  }, "tfgatenet")
  on.exit(utils::assignInNamespace("train_replicates", train, "tfgatenet"))
  total <- seconds(code)
  cat(sprintf("%-45s %6.1f s, %4.1f%% over training\n", label, total, 100 * (total / training - 1)))
  invisible(total)
}

# A benchmark, statistics and all, against bare calls of fit() for the same models and seeds.
beside_fits <- function(label, cohort, models) {
  apart <- seconds(for (model in models) fit(cohort, model, seeds = 1:10))
  together <- seconds(benchmark_models(cohort, models, seeds = 1:10))
  cat(sprintf("%-45s %6.1f s, %+4.1f%% on %.1f s of fit()\n", label, together, 100 * (together / apart - 1), apart))
}

beside_fits("Prostate, three networks", prostate, list(a = tf_gatenet(), b = tf_gatenet("paper"), c = pnet()))
fusions <- stats::setNames(nm = c("complementary", "concatenate", "scalar", "attention"))
beside_fits("Gastric, four fusions", gastric, lapply(fusions, function(name) dual_binn(fusion = name)))
overhead("Prostate, 5 folds of 5 seeds", cross_validate(prostate))
overhead("Gastric ablations, 10 seeds", benchmark_models(gastric, "ablation"))
ours <- overhead("Gastric, 100 permutations", permutation_test(gastric, dual_binn("paper")))

# The yardstick prints a line as each fit ends. Timing from the first leaves out Python's start and its reading.
command <- paste(shQuote(Sys.getenv("PYTHON", "python3")), "bench/yardstick/run.py score dual_binn --layers dense")
output <- pipe(paste(command, "--seeds 3"), "r")
stopifnot(length(readLines(output, 1)) == 1)
theirs <- seconds(readLines(output, 2))
invisible(readLines(output))
close(output)
cat(sprintf("100 permutations: %.1f s. Two yardstick fits: %.1f s\n", ours, theirs))

models <- list(
  "TF-GateNet" = tf_gatenet("paper"), "P-NET" = pnet(), "BKGNet-Pathway" = bkgnet(),
  "BKGNet-Protein" = bkgnet("protein"), Logistic = baseline_model("logistic"), SVM = baseline_model("svm"),
  Tree = baseline_model("tree"), Burden = baseline_model("burden")
)
print(suppressMessages(benchmark_models(prostate, models)))
