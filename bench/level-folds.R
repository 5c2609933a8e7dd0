# The tests and the pooled interval with folds, in their worst case: on noise, with a learner that keeps every chance
# association (the difference of the class means). The two models have 20 features each of their own.
# Usage: Rscript bench/level-folds.R [cohorts]
internal <- asNamespace("tfgatenet")
cohorts <- as.integer(c(commandArgs(TRUE), 300)[1])

out_of_fold <- function(x, label, fold) {
  scores <- numeric(length(label))
  for (held in split(seq_along(fold), fold)) {
    scores[held] <- x[held, ] %*% crossprod(x[-held, ], label[-held] - mean(label[-held])) / sqrt(length(label))
  }
  stats::plogis(scores)
}

wrong <- function(seed, n, folds, repeats, inflation) {
  label <- rep(0:1, each = n / 2)
  x <- replicate(2, matrix(stats::rnorm(n * 20), n), simplify = FALSE)
  paired <- internal$stack_rows(lapply(seq_len(repeats), function(round) {
    fold <- c(replicate(2, sample(rep_len(seq_len(folds), n / 2))))
    list(
      round = rep(round, n), sample = seq_len(n), patient = seq_len(n), label = label, fold = fold,
      prediction = out_of_fold(x[[1]], label, fold), prediction_reference = out_of_fold(x[[2]], label, fold)
    )
  }))
  scores <- list(family = "binary", inflation = inflation, conf_level = 0.95)
  tests <- internal$patient_tests(paired, scores, 400, seed)
  gains <- vapply(split(seq_len(nrow(paired)), paste(paired$round, paired$fold)), function(rows) {
    auroc <- function(column) internal$point_metrics(paired[[column]][rows], paired$label[rows])[[1]]
    auroc("probability") - auroc("probability_reference")
  }, 0)
  pooled <- internal$percentile_interval(internal$pooled_resamples(paired, scores, 400, seed)[, "auroc"], 0.95)
  p_values <- c(
    delong = tests$p_value[1], bootstrap_auprc = tests$p_value[3],
    corrected_t = internal$corrected_t_test(gains, 1 / (folds - 1), 0.95)$p_value
  )
  c(p_values <= 0.05, pooled_misses = pooled[1] > 0.5 || pooled[2] < 0.5)
}

# The first shows what doubling the variance is for.
designs <- data.frame(
  n = c(100, 100, 40, 100), folds = 5, repeats = c(1, 1, 1, 5), inflation = c(1, rep(internal$fold_inflation, 3))
)
set.seed(3)
for (k in seq_len(nrow(designs))) {
  found <- do.call(sapply, c(list(seq_len(cohorts), wrong), designs[k, ]))
  print(cbind(designs[k, ], t(round(100 * rowMeans(found, na.rm = TRUE), 1))), row.names = FALSE)
}
