# Which priors a model uses: its own, or else the cohort's, or else the public ones.

gene_pathways <- function(model, cohort) {
  model$pathways %||% cohort$priors$pathways %||% reactome_prior(model$release)
}

gene_regulators <- function(model, cohort) {
  model$regulators %||% cohort$priors$regulators %||% tf_prior()
}

gene_aliases <- function(model, pathways, call = caller_env()) {
  if (model$aliases && pathways$hgnc) model[["alias_table"]] %||% hgnc_aliases(call) else no_aliases()
}

# A model that takes only the metabolites of both hierarchies needs both, whichever `branches` it has.
branch_priors <- function(model, cohort, branches) {
  lapply(stats::setNames(nm = if (model$dual_annotated) names(branch_levels) else branches), function(branch) {
    switch(branch,
      pathway = model$pathways %||% cohort$priors$pathways %||% reactome_prior(features = "metabolites"),
      structure = model$classes %||% cohort$priors$classes %||% chemical_prior()
    )
  })
}

# The model with the priors that it will use, so that a checkpoint can tell when they change.
with_priors <- function(model, cohort) {
  if (identical(model[["graph"]], "protein")) {
    model$proteins <- model$proteins %||% protein_prior()
  } else if (cohort$kind == "genomic" && "release" %in% names(model)) {
    model$pathways <- gene_pathways(model, cohort)
    model$alias_table <- gene_aliases(model, model$pathways)
  }
  if (isTRUE(model[["tf"]])) {
    model$regulators <- gene_regulators(model, cohort)
  }
  if ("dual_annotated" %in% names(model)) {
    priors <- branch_priors(model, cohort, model$branches %||% "pathway")
    model[c(pathway = "pathways", structure = "classes")[names(priors)]] <- priors
  }
  model
}

with_annotation <- function(cohort, models) {
  priors <- unlist(lapply(models, function(model) list(model[["pathways"]], model[["classes"]])), recursive = FALSE)
  needed <- cohort$kind == "metabolomic" && any(vapply(unique(Filter(length, priors)), needs_annotation, TRUE, cohort))
  if (needed) annotate_metabolites(cohort) else cohort
}
