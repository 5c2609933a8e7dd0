# See models_for().
metabolomic_models <- function() {
  list(
    default = dual_binn, dense = dense_on_metabolites, columns = metabolite_columns, baselines = "ten_dm",
    papers = function(cohort) list("Dual-BINN" = dual_binn(), PiDeeL = pideel(), MLP = dense_net()),
    ablations = function() {
      list(
        "Dual-BINN" = dual_binn(), "Pathway only" = dual_binn(branches = "pathway"),
        "Structure only" = dual_binn(branches = "structure"), "Unmasked" = dual_binn(masked = FALSE),
        "Concatenation" = dual_binn(fusion = "concatenate"), "Scalar gate" = dual_binn(fusion = "scalar"),
        "Attention" = dual_binn(fusion = "attention"), "Dual-annotated only" = dual_binn(dual_annotated = TRUE)
      )
    },
    hierarchies = function(model, cohort) {
      branch_priors(replace(model, "dual_annotated", FALSE), cohort, model$branches %||% "pathway")
    },
    members = function(prior, cohort) metabolite_hierarchy(prior, cohort)$members,
    with_priors = function(model, cohort) {
      priors <- if ("dual_annotated" %in% names(model)) branch_priors(model, cohort, model$branches %||% "pathway")
      replace(model, c(pathway = "pathways", structure = "classes")[names(priors)], priors)
    },
    prepared = function(cohort, models) {
      priors <- unique(Filter(length, do.call(c, lapply(unname(models), `[`, c("pathways", "classes")))))
      if (any(vapply(priors, needs_annotation, TRUE, cohort))) annotate_metabolites(cohort) else cohort
    }
  )
}

dense_on_metabolites <- function(model, cohort, train, call) {
  recipe <- abundance_recipe(cohort, train, model$log, call)
  bottom <- feature_block(recipe)
  list(recipe = recipe, graph = new_graph(c(list(bottom), relu_blocks(bottom, c(128, 64), dropout = 0.1))))
}

metabolite_columns <- function(model, cohort, train, call) {
  recipe <- abundance_recipe(cohort, train, model$log, call)
  features <- if (model$uses_features) seq_along(recipe$features) else integer()
  list(recipe = recipe, columns = list(feature = features, channel = rep(1L, length(features))))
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
