# How often the test of gate_values(by = "outcome") rejects at 5% on noise, and how often it would if it took every
# sample for a patient. Each cohort has 10 gates, of whose variance 80% is the patient's.
# Usage: Rscript bench/level-gates.R [cohorts] [seed]
internal <- asNamespace("tfgatenet")
arguments <- as.integer(replace(c(400, 1), seq_along(commandArgs(TRUE)), commandArgs(TRUE)))

# The `patient` of each sample, and the `unit` that has one outcome. Units later in order have the higher outcomes.
design <- function(sizes, unit = rep(seq_along(sizes), sizes)) {
  list(patient = rep(seq_along(sizes), sizes), unit = unit)
}
designs <- list(
  "1 sample each" = function() design(rep(1, 40)),
  "4 samples each" = function() design(rep(4, 40)),
  "4 each, 12 patients" = function() design(rep(4, 12)),
  "1 to 10 samples" = function() design(sample.int(10, 40, TRUE)),
  "more samples with the outcome" = function() design(rep(c(1, 6), c(12, 28))),
  "an outcome for each sample" = function() design(rep(3, 30), sample.int(90))
)
outcomes <- list(
  binary = function(n) factor(seq_len(n) > 0.3 * n),
  continuous = function(n) sort(stats::rlnorm(n)),
  survival = function(n) survival::Surv(sort(stats::rexp(n)), stats::runif(n) < 0.6)
)

rejected <- function(design, kind) {
  patient <- design$patient
  outcome <- outcomes[[kind]](max(design$unit))[design$unit]
  scores <- internal$family_named(kind)$rank_scores(outcome, outcome == "TRUE")
  gates <- matrix(stats::rnorm(10 * max(patient), sd = 2), ncol = 10)[patient, ] + stats::rnorm(10 * length(patient))
  share <- function(patient) mean(internal$rank_test(apply(gates, 2, rank), scores, patient) <= 0.05)
  c(by_patient = share(patient), by_sample = share(seq_along(patient)))
}

set.seed(arguments[2])
for (kind in names(outcomes)) {
  cat("\nPer cent rejected,", kind, "\n")
  shares <- lapply(designs, function(design) rowMeans(replicate(arguments[1], rejected(design(), kind))))
  print(round(100 * do.call(rbind, shares), 1))
}
