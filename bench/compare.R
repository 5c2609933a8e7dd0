# The cost of orchestration, label permutations beside the yardstick, and the papers' tables.
source("bench/common.R")
prostate <- study_cohort("prostate")
gastric <- suppressMessages(annotate_metabolites(study_cohort("gastric")))

# The time outside the engine's training loop, over the time within it.
overhead <- function(label, code) {
  training <- 0
  started <- NULL
  suppressMessages(trace(
    "train_replicates",
    tracer = function() started <<- Sys.time(),
    exit = function() training <<- training + as.numeric(Sys.time() - started, units = "secs"),
    where = asNamespace("tfgatenet"), print = FALSE
  ))
  on.exit(suppressMessages(untrace("train_replicates", where = asNamespace("tfgatenet"))))
  total <- seconds(code)
  cat(sprintf("%-45s %6.1f s, %4.1f%% over training\n", label, total, 100 * (total / training - 1)))
  invisible(total)
}

overhead("Prostate, 5 folds of 5 seeds", cross_validate(prostate))
overhead("Gastric ablations, 10 seeds", benchmark_models(gastric, "ablation"))
ours <- overhead("Gastric, 100 permutations", permutation_test(gastric, dual_binn("paper")))

# The difference between two runs leaves out Python's start and its reading of the data.
fits <- function(count) seconds(yardstick("score", "dual_binn", "--layers", "dense", "--seeds", count))
cat(sprintf("100 permutations: %.1f s. Two yardstick fits: %.1f s\n", ours, fits(3) - fits(1)))

models <- list(
  "TF-GateNet" = tf_gatenet("paper"), "P-NET" = pnet(), "BKGNet-Pathway" = bkgnet(),
  "BKGNet-Protein" = bkgnet("protein"), Logistic = baseline_model("logistic"), SVM = baseline_model("svm"),
  Tree = baseline_model("tree"), Burden = baseline_model("burden")
)
print(suppressMessages(benchmark_models(prostate, models)))
