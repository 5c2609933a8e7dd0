# What a job's replicates share: the result of lay_out(), with the `settings` in force, the `rows` of the cohort
# that take part, and those rows `encoded`. The build is shown no labels, so that other labels can reuse it.
build_design <- function(job, control, call) {
  cohort <- job$cohort
  outcome <- cohort$samples$outcome
  cohort$samples$outcome <- outcome[rep(NA_integer_, nrow(cohort))]
  design <- job[["built"]] %||% build_model(job$model, cohort, family_of(outcome), levels(outcome), call)
  design$cohort <- design$cohort %||% cohort
  design$rows <- split_rows(cohort, c("train", "validation"))
  design$encoded <- encode_inputs(design$recipe, design$cohort[design$rows, ])
  given <- c(unclass(control), job$model[["tuned"]])
  design$settings <- resolve_settings(design$settings, Filter(length, given), learner_of(job$model)$tunable)
  design
}

# The model laid out on the cohort, with its covariates, and made to predict an outcome of this `family`.
build_model <- function(model, cohort, family, levels, call) {
  train <- split_rows(cohort, "train")
  design <- lay_out(model, cohort, train, call)
  design$settings <- design$settings %||% model$settings
  design$recipe$terms <- c(design$recipe$terms, covariate_terms(model[["covariates"]], cohort$samples[train, ], call))
  learner_of(model)$complete(design, term_blocks(design$recipe, length(train)), family, levels)
}
