branch_levels <- c(pathway = 4, structure = 3)

# What the metabolomic networks share. Returns the `cohort`, annotated if it had to be; the `recipe`; and the
# `layers` and the names of the `priors` of those `branches` that hold a metabolite.
place_metabolites <- function(model, cohort, train, branches, call) {
  priors <- branch_priors(model, cohort, branches)
  if (any(vapply(priors, needs_annotation, TRUE, cohort))) {
    cohort <- annotate_metabolites(cohort)
  }
  hierarchies <- lapply(priors, metabolite_hierarchy, cohort)
  recipe <- abundance_recipe(cohort, train, model$log, call, function(features) {
    used_metabolites(model, hierarchies, features, call)
  })
  layers <- Filter(length, branch_layers(hierarchies[branches], recipe$features))
  names <- vapply(priors[names(layers)], `[[`, "", "name", USE.NAMES = FALSE)
  list(cohort = cohort, recipe = recipe, layers = layers, priors = names)
}

# For each branch its layers over `features`, without the root; none if it has no metabolite.
branch_layers <- function(hierarchies, features) {
  Map(function(hierarchy, levels) {
    utils::head(prior_layers(hierarchy, features, levels), -1)
  }, hierarchies, branch_levels[names(hierarchies)])
}

# Which of `count` metabolites have an edge into these layers.
is_placed <- function(layers, count) {
  seq_len(count) %in% if (length(layers) > 0) layers[[1]]$from
}

abort_unannotated <- function(features, call) {
  cli::cli_abort(c(
    "No metabolite could be placed in a pathway or a chemical class.",
    x = "The features have names such as {.val {first_few(features, 3)}}.",
    i = "{.code fit(cohort, dense_net())} needs no annotation, and suits spectral bins and unidentified peaks.",
    i = "Or name the compounds with {.code annotate_metabolites(cohort, corrections = )}."
  ), call = call)
}

# Which of the `features` the network takes. It says which it does not.
used_metabolites <- function(model, hierarchies, features, call) {
  placed <- lapply(branch_layers(hierarchies, features), is_placed, length(features))
  used <- Reduce(if (model$dual_annotated) `&` else `|`, placed)
  if (!any(used) && any(unlist(placed))) {
    cli::cli_abort("No metabolite is in both hierarchies, as {.code dual_annotated = TRUE} needs.", call = call)
  }
  if (!any(used)) {
    abort_unannotated(features, call)
  }
  if (!model$dual_annotated && (model$keep_unannotated || !model$masked)) {
    return(seq_along(features))
  }
  if (!all(used)) {
    cli::cli_inform(c(
      "!" = "{sum(!used)} metabolite{?s} {?has/have} no place in this network: {.val {first_few(features[!used])}}.",
      i = "{.code dual_binn()} with its defaults uses every metabolite."
    ))
  }
  which(used)
}

# Adds a chain of units through all the layers that takes the inputs `from`.
with_unannotated_chain <- function(layers, from) {
  for (k in seq_along(layers)) {
    layer <- layers[[k]]
    unit <- length(layer$terms) + 1L
    layers[[k]] <- list(
      terms = c(layer$terms, "unannotated"), labels = c(layer$labels, "Unannotated"),
      from = c(layer$from, from), to = c(layer$to, rep(unit, length(from)))
    )
    from <- unit
  }
  layers
}

feature_block <- function(recipe) {
  new_block("metabolite", "features", recipe$features)
}

# For each layer a masked linear block with Xavier's weights, then batch normalisation, tanh and dropout.
branch_blocks <- function(branch, layers, input, masked) {
  blocks <- list()
  for (k in seq_along(layers)) {
    name <- paste0(branch, "_", k)
    linear <- layer_block(
      paste0(name, "_sum"), layers[[k]], input, masked,
      biased = FALSE, weight_bound = sqrt(6 / (length(input$units) + length(layers[[k]]$terms)))
    )
    input <- new_block(name, "normalise", linear$units, linear$name, linear$labels, activation = "tanh", dropout = 0.1)
    blocks <- c(blocks, list(linear, input))
  }
  blocks
}
