# Sets of ten genes in order, so that "Set 1" holds G001 to G010.
in_tens <- function(genes) {
  hierarchy_prior(split(genes, paste("Set", (seq_along(genes) + 9) %/% 10)), hgnc = FALSE)
}

gene_matrix <- function(values, samples) {
  x <- matrix(1 * values, samples)
  `dimnames<-`(x, list(sprintf("S%04d", seq_len(samples)), sprintf("G%03d", seq_len(ncol(x)))))
}

noise_matrix <- function(samples, genes = 200) {
  gene_matrix(stats::rnorm(samples * genes), samples)
}

rare_matrix <- function(samples, genes = 200, rate = 0.03) {
  gene_matrix(stats::runif(samples * genes) < rate, samples)
}

# `...` are columns of the sample table.
assay_cohort <- function(assays, outcome, ...) {
  suppressMessages(as_cohort(assays, outcome, samples = data.frame(sample = rownames(assays[[1]]), ...)))
}

test_tens <- function(cohort, ...) {
  test_pathways(cohort, in_tens(colnames(cohort)), ...)
}

called <- function(result) {
  sort(result$node[result$q_value <= 0.05])
}

# An outcome of each family that follows `risk`.
outcomes_of <- function(risk) {
  noisy <- unname(risk) + stats::rlogis(length(risk))
  time <- stats::rexp(length(risk), exp(risk - mean(risk)))
  list(
    binary = factor(noisy > stats::median(noisy)), multiclass = cut(rank(noisy), 3, c("low", "middle", "high")),
    continuous = noisy, survival = survival::Surv(pmin(time, 2), time < 2)
  )
}

# At most three standard errors above the level.
expect_level <- function(p, level) {
  testthat::expect_lte(mean(p <= level), level + 3 * sqrt(level / length(p)))
}
