# Training speed beside the PyTorch yardstick, and how it scales.
source("bench/common.R")

# Through fit(): the difference between a long and a short run leaves out reading the priors and building the graph.
epoch_seconds <- function(cohort, model, epochs) {
  run <- function(n) seconds(fit(cohort, model, seeds = 1, control = fit_control(n, patience = Inf, threads = 1)))
  (run(epochs + 1) - run(1)) / epochs
}

# Ours and the yardstick take turns, so that both meet the same load.
compare_epochs <- function(name, cohort, model, epochs, layers = "sparse", rounds = 3) {
  epoch_seconds(cohort, model, 1)
  times <- replicate(rounds, {
    theirs <- vapply(layers, function(form) yardstick("time", name, "--layers", form)$seconds_per_epoch, 0)
    c(epoch_seconds(cohort, model, epochs), min(theirs))
  })
  ms <- 1000 * apply(times, 1, stats::median)
  cat(sprintf("%-10s epoch: %8.2f ms, yardstick %8.1f ms, ratio %.1f\n", name, ms[1], ms[2], ms[2] / ms[1]))
}

cat("Instruction sets:", engines()$detail[1], "\n")
prostate <- study_cohort("prostate")
gastric <- annotate_metabolites(study_cohort("gastric"), quiet = TRUE)
compare_epochs("tf_gatenet", prostate, tf_gatenet("paper"), 200)
compare_epochs("dual_binn", gastric, dual_binn("paper"), 3000, c("sparse", "dense"))
compare_epochs("dense_net", prostate, dense_net(), 5, rounds = 1)

ten_seeds <- apply(replicate(3, vapply(1:2, function(threads) {
  seconds(fit(prostate, tf_gatenet("paper"), seeds = 1:10, control = fit_control(threads = threads)))
}, 0)), 1, stats::median)
cat(sprintf(
  "Ten seeds: %.1f s on one thread, %.1f s on two, ratio %.2f\n",
  ten_seeds[1], ten_seeds[2], ten_seeds[1] / ten_seeds[2]
))

whole_job <- in_new_process(quote({
  model <- fit(study_cohort("prostate"), tf_gatenet("paper"), seeds = 1:10)
  scores <- assess(model, by_seed = TRUE)
  tapply(scores$estimate, scores$metric, mean)
}))
cat(sprintf(
  "Reading and ten seeds: peak %.0f MB; mean test AUROC %.3f, AUPRC %.3f\n",
  whole_job$peak_mb, whole_job$value[["auroc"]], whole_job$value[["auprc"]]
))

for (samples in c(1000, 10000)) {
  run <- in_new_process(bquote({
    cohort <- simulate_cohort(samples = .(samples), features = 10000)
    system.time(fit(cohort, tf_gatenet("paper"), seeds = 1:10, control = fit_control(20, patience = Inf)))[["elapsed"]]
  }))
  cat(sprintf("%5d samples, ten seeds of 20 epochs: %.1f s, peak %.0f MB\n", samples, run$value, run$peak_mb))
}
