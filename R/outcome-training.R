# A fit's `outcome`: its `kind`, and the `centre` and `spread` that turn what was learned into what is predicted.
outcome_scale <- function(outcome) {
  kind <- outcome_kind(outcome)
  if (kind == "continuous") {
    return(list(kind = kind, centre = mean(outcome), spread = stats::sd(outcome)))
  }
  list(kind = kind, centre = 0, spread = 1)
}

# The fields of a replicate that hold the outcome.
training_labels <- function(outcome) {
  scale <- outcome_scale(outcome)
  c(list(kind = scale$kind), switch(scale$kind,
    continuous = list(labels = (outcome - scale$centre) / scale$spread),
    survival = list(labels = event_times(outcome), events = event_flags(outcome)),
    list(labels = as.integer(outcome) - 1L)
  ))
}

# A network's design, made to predict this kind of outcome.
with_outcome_head <- function(design, outcome) {
  kind <- outcome_kind(outcome)
  if (kind == "binary") {
    return(design)
  }
  design$graph <- with_summed_heads(design$graph)
  # These outcomes are overfitted within a few epochs, so covariates must learn faster and the direct path be sparser.
  if ("covariate" %in% names(design$graph$blocks)) {
    design$graph$blocks$covariate$head_pace <- 30
  }
  if ("direct" %in% names(design$graph$blocks)) {
    design$graph$blocks$direct$head_sparsity <- 8 * design$graph$blocks$direct$head_sparsity
  }
  design$graph$link <- outcome_kinds[[kind]]$link
  design$settings$follow_loss <- TRUE
  if (kind == "multiclass") {
    design$graph$outputs <- nlevels(outcome)
    # The engines give the gene layer a head for one output only.
    if (design$graph$blocks[[1]]$kind == "genes") {
      design$graph$blocks[[1]]$head_weight <- 0
    }
  }
  design
}

# Cox's likelihood leaves the level of the log hazard open, so each seed's is centred on the samples that it learned
# from. They also give the baseline hazard.
with_baseline_hazard <- function(fit, design) {
  if (fit$outcome$kind != "survival") {
    return(fit)
  }
  by_seed <- query_probabilities(fit, list(inputs = design$encoded, refused = FALSE), 1, NULL)
  fit$outcome$centre <- -unname(colMeans(by_seed))
  fit$outcome$baseline <- breslow_baseline(fit$cohort$samples$outcome[design$rows], rowMeans(by_seed) - mean(by_seed))
  fit
}
