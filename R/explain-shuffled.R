# `score(fit)` for fits of the same graph to shuffled labels: nodes by shuffles.
shuffled_scores <- function(fit, score, shuffles, seed, control, call) {
  check_run(fit$seeds, control, call)
  job <- built_job(fit, fit$seeds, design = "shuffled")
  seeds <- with_own_seed(seed, sample.int(.Machine$integer.max, shuffles))
  jobs <- shuffled_jobs(job, seeds, c("train", "validation"), term_names(fit$recipe, "covariate"))
  do.call(cbind, refit_values(jobs, function(fit, job, memo) score(fit), control, call))
}

correct_importance <- function(table, shuffled) {
  table[c("expected", "p_value", "q_value")] <- NA_real_
  for (rows in split(seq_len(nrow(table)), table$layer)) {
    # How long a fit trained sets the size of all its importances, so fits are compared by their shares.
    scores <- cbind(table$importance[rows], shuffled[rows, , drop = FALSE])
    shares <- scores / rep(pmax(colSums(scores), .Machine$double.xmin), each = length(rows))
    table$expected[rows] <- rowMeans(shares[, -1, drop = FALSE]) * sum(scores[, 1])
    table$p_value[rows] <- pooled_p_values(shares)
    table$q_value[rows] <- stats::p.adjust(table$p_value[rows], "BH")
  }
  for (column in c("importance", "conf_low", "conf_high")) {
    table[[column]] <- table[[column]] - table$expected
  }
  table
}

# For the first column of `shares`, nodes by fits. Every fit is treated alike, so with no signal the first is as likely
# as any other to hold the largest statistic.
pooled_p_values <- function(shares) {
  others <- ncol(shares) - 1
  centre <- (rowSums(shares) - shares) / others
  spread <- sqrt(pmax((rowSums(shares^2) - shares^2) / others - centre^2, 0))
  # A node that hardly varies would otherwise stand out by a trifle.
  excess <- (shares - centre) / (spread + mean(spread) + .Machine$double.eps)
  rank(-excess, ties.method = "max")[seq_len(nrow(shares))] / length(excess)
}
