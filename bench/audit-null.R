# How audit_cohort() behaves when nothing predicts the outcome: 150 cohorts of each size, of 300 metabolites.
library(tfgatenet)

null_checks <- function(n) {
  values <- matrix(rlnorm(n * 300), n, dimnames = list(seq_len(n), paste0("m", 1:300)))
  values[sample(length(values), n * 10)] <- NA
  samples <- data.frame(sample = seq_len(n), study = sample(4, n, TRUE), plate = paste0("p", sample(n / 2, n, TRUE)))
  tidy(audit_cohort(as_cohort(values, rep_len(0:1, n), samples = samples)))
}

set.seed(79)
print(row.names = FALSE, digits = 2, do.call(rbind, lapply(c(20, 80, 400), function(n) {
  checks <- do.call(rbind, replicate(150, null_checks(n), simplify = FALSE))
  covered <- checks$conf_low <= 0.5 & checks$conf_high >= 0.5
  data.frame(samples = n, mean_auroc = mean(checks$auroc), covered = mean(covered), flagged = mean(checks$flagged))
})))
