# CPU seconds of whole runs on one thread, and the share of them that is spent outside the engine's training loop.
source("bench/common.R")
use_one_thread()

training <- 0
train <- utils::getFromNamespace("train_replicates", "tfgatenet")
utils::assignInNamespace("train_replicates", function(...) {
  training <<- training + cpu_seconds(result <- train(...))
  result
}, "tfgatenet")

# A short run is repeated, after one that reads the priors.
overhead <- function(label, run, repeats = 1) {
  if (repeats > 1) {
    suppressMessages(run())
  }
  training <<- 0
  total <- cpu_seconds(suppressMessages(replicate(repeats, run(), simplify = FALSE)))
  cat(sprintf("| %s | %.2f | %.0f%% |\n", label, total / repeats, 100 * (1 - training / total)))
}

example <- example_cohort()
overhead("`fit(example_cohort())`", function() fit(example), 10)
prostate <- study_cohort("prostate")
overhead("Prostate, `fit()`", function() fit(prostate), 2)
overhead("Prostate, 5 folds of 5 seeds", function() cross_validate(prostate))
gastric <- annotate_metabolites(study_cohort("gastric"), quiet = TRUE)
overhead("Gastric, `fit()`", function() fit(gastric), 10)
overhead("Gastric, 8 ablations of 10 seeds", function() benchmark_models(gastric, "ablation"))
overhead("Gastric, 100 permutations of the paper preset", function() permutation_test(gastric, dual_binn("paper")))

# The yardstick prints a line as each fit ends. Timing from the first leaves out Python's start and its reading.
command <- paste(shQuote(Sys.getenv("PYTHON", "python3")), "bench/yardstick/run.py score dual_binn --layers dense")
output <- pipe(paste(command, "--seeds 3"), "r")
stopifnot(length(readLines(output, 1)) == 1)
theirs <- seconds(readLines(output, 2))
invisible(readLines(output))
close(output)
cat(sprintf("| Gastric, two fits of the PyTorch yardstick, elapsed | %.2f | |\n", theirs))
