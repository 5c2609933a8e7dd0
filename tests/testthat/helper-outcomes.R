# The example cohort with another kind of outcome, which follows its classes and a covariate `age`.
outcome_cohort <- function(kind, data = "genomic") {
  cohort <- example_cohort(data)
  samples <- sample_table(cohort)
  withr::local_seed(1)
  age <- round(stats::rnorm(nrow(samples), 60, 10))
  risk <- 2 * as.integer(samples$outcome) + (age - 60) / 20
  times <- ceiling(stats::rexp(length(risk), exp(risk) / 500))
  followed <- ceiling(stats::runif(length(risk), 10, 100))
  sample_table(cohort) <- data.frame(
    sample = samples$sample, age = age, months = pmin(times, followed), died = times <= followed
  )
  as_cohort(cohort, switch(kind,
    multiclass = cut(risk + stats::rnorm(length(risk), sd = 0.2), c(-Inf, 2, 3, Inf), c("low", "middle", "high")),
    continuous = 100 + 10 * risk + stats::rnorm(length(risk)),
    survival = c(time = "months", event = "died")
  ))
}

other_kinds <- c("multiclass", "continuous", "survival")

expect_draws <- function(plot) {
  testthat::expect_gt(nrow(ggplot2::ggplot_build(plot)$data[[1]]), 0)
}
