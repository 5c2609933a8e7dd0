simulate_metabolomic <- function(ids, features, effect, seed) {
  design <- with_own_seed(features, metabolomic_design(features))
  metabolites <- design$features
  n <- length(ids)
  with_own_seed(seed, {
    outcome <- simulated_outcome(n, c("control", "case"))
    # Members of a class rise and fall together.
    shared <- matrix(stats::rnorm(n * max(design$class)), n)[, design$class]
    own <- matrix(stats::rnorm(n * features), n)
  })
  z <- 0.4 * shared + sqrt(1 - 0.4^2) * own + outer(outcome == "case", effect * design$shift)
  abundance <- exp(0.5 * z + rep(design$level, each = n))
  colnames(abundance) <- metabolites$feature
  new_cohort(
    list(sample = ids, study = "simulated", outcome = outcome), metabolites,
    abundance_assays(abundance),
    priors = design$priors
  )
}

# The metabolites, the priors, and each metabolite's `class`, mean log `level` and `shift` in cases, in SDs.
metabolomic_design <- function(features) {
  names <- sprintf("M%0*d", nchar(as.integer(features)), seq_len(features))
  # As in real studies, more metabolites have a class than a pathway, and a few have neither.
  classified <- sample(names, 0.9 * features)
  classes <- simulated_hierarchy(classified, 6, c("Subclass", "Class", "Superclass"))
  pathways <- simulated_hierarchy(sample(classified[-(1:6)], 0.6 * features), 6, c("Pathway", "Process", "System"))
  members <- rbind(pathways$members[1:6, ], classes$members[1:6, ])
  singles <- sample(setdiff(classified, members$feature), 3)
  planted <- rep(c("pathway", "class", "metabolite"), c(6, 6, 3))[match(names, c(members$feature, singles))]
  list(
    features = tibble::tibble(
      feature = names, planted = planted, planted_in = members$term[match(names, members$feature)]
    ),
    priors = list(pathways = pathways, classes = classes),
    class = (match(names, union(classified, names)) - 1) %/% 6 + 1,
    level = stats::rnorm(features, 10, 2),
    shift = ifelse(is.na(planted), 0, c(pathway = 0.7, class = -0.8, metabolite = 1)[planted])
  )
}
