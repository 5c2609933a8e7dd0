# What a job's replicates share: the result of build_network(), with the `settings` in force, the `rows` of the cohort
# that take part, and those rows `encoded`. The build is shown no labels, so that other labels can reuse it.
build_design <- function(job, control, call) {
  cohort <- job$cohort
  cohort$samples$outcome[] <- NA
  design <- job[["built"]] %||% build_model(job$model, cohort, job$cohort$samples$outcome, call)
  design$cohort <- design$cohort %||% cohort
  design$rows <- split_rows(cohort, c("train", "validation"))
  design$encoded <- encode_inputs(design$inputs, design$cohort[design$rows, ])
  if (!is_baseline(design)) {
    design$settings <- resolve_settings(resolve_settings(design$settings, job$model[["tuned"]] %||% list()), control)
  }
  design
}

# The `outcome` only says what kind of head a network needs.
build_model <- function(model, cohort, outcome, call) {
  train <- split_rows(cohort, "train")
  design <- build_network(model, cohort, train, call)
  design$settings <- design$settings %||% model$settings
  design <- with_terms(design, model[["covariates"]], cohort$samples[train, ], call)
  if (is_baseline(design)) design else with_weighed_terms(with_outcome_head(design, outcome))
}

# Separate heads multiply the loss by their weights, and the penalty on a term that they all share must keep pace.
with_weighed_terms <- function(design) {
  blocks <- design$graph$blocks
  shared <- !design$graph$summed & vapply(blocks, `[[`, "", "kind") == "direct"
  weight <- sum(vapply(blocks[!shared], `[[`, 0, "head_weight"))
  design$graph$blocks[shared] <- lapply(blocks[shared], function(block) {
    replace(block, "head_decay", weight * block$head_decay)
  })
  design
}

# Adds the `covariates` to the design's terms, and gives the terms their place in its graph or among its columns.
# `training` is the sample table of the training samples.
with_terms <- function(design, covariates, training, call) {
  design$inputs$terms <- c(design$inputs$terms, covariate_terms(covariates, training, call))
  blocks <- term_blocks(design$inputs, nrow(training))
  if (is_baseline(design)) {
    added <- length(design$inputs$features) + seq_along(unlist(lapply(blocks, `[[`, "units")))
    design$columns <- Map(c, design$columns, list(added, rep(1L, length(added))))
    design$columns$is_term <- design$columns$feature %in% added
  } else if (length(blocks) > 0) {
    design$graph <- with_blocks(design$graph, blocks)
  }
  design
}

# The values that are not 0, as `sample`, `feature`, `channel` and `value`; the number of `samples`; and for each
# sample its `coverage`, the share of the model's inputs that were measured, and perhaps whether it is `off_scale`.
encode_inputs <- function(inputs, cohort, call = NULL) {
  encoded <- if (inputs$kind == "genomic") encode_genes(inputs, cohort) else encode_abundance(inputs, cohort)
  with_term_columns(encoded, inputs, cohort, call)
}
