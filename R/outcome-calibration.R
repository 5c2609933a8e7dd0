# A row for each `group`, with what `observe(rows, patients)` finds there. Intervals count patients, not samples.
calibration_curve <- function(predicted, group, patient, observe) {
  stack_rows(lapply(split(seq_along(predicted), group), function(rows) {
    c(list(n = length(rows), predicted = mean(predicted[rows])), observe(rows, length(unique(patient[rows]))))
  }))
}

# Clopper and Pearson's interval.
share_interval <- function(share, n) {
  limits <- stats::qbeta(c(0.025, 0.975), share * n + 0:1, (1 - share) * n + 1:0)
  list(observed = share, conf_low = limits[1], conf_high = limits[2])
}

# In groups of equal size, of at least 15 samples, with ties kept together.
calibration_by_rank <- function(predicted, patient, observe, most = 10) {
  groups <- min(max(length(predicted) %/% 15, 1), most)
  calibration_curve(predicted, ceiling(groups * rank(predicted) / length(predicted)), patient, observe)
}
