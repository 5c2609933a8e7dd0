# The sets of some priors over a study's features: `node`, `label`, `prior` and a list of `members`, as sorted positions
# among the features.
tested_sets <- function(priors, study, size, call) {
  if (inherits(priors, "tfgatenet_prior")) {
    priors <- list(priors)
  }
  if (!is.list(priors) || length(priors) == 0 || !all(vapply(priors, inherits, TRUE, set_priors))) {
    cli::cli_abort(c(
      "{.arg pathways} must be a hierarchy, a {.fn tf_prior} or a list of them.",
      i = "{.fn hierarchy_prior} makes one of your own sets."
    ), call = call)
  }
  sets <- stack_rows(lapply(unname(priors), function(prior) prior_sets(as_hierarchy(prior), study)))
  sets <- sets[lengths(sets$members) >= size[1] & lengths(sets$members) <= size[2], ]
  if (nrow(sets) == 0) {
    cli::cli_abort(c(
      "No set has {size[1]} to {size[2]} members among the {space_of(study$cohort)$noun}.",
      i = "They have names such as {.val {first_few(study$features, 3)}}."
    ), call = call)
  }
  sets
}

set_priors <- c("tfgatenet_hierarchy", "tfgatenet_regulators")

as_hierarchy <- function(prior) {
  if (inherits(prior, "tfgatenet_hierarchy")) {
    return(prior)
  }
  factors <- unique(prior$edges$tf)
  replace(hierarchy_prior(
    list2DF(list(term = prior$edges$tf, feature = prior$edges$target)), hgnc = prior$hgnc,
    labels = stats::setNames(paste(factors, "targets"), factors)
  ), "name", prior$name)
}

prior_sets <- function(prior, study) {
  own <- models_for(study$cohort)$members(prior, study$cohort)
  terms <- prior$terms$term
  feature <- match(own$feature, study$features)
  members <- inherited_members(
    seq_along(terms), match(prior$relations$parent, terms), match(prior$relations$child, terms),
    list(below = feature[!is.na(feature)], above = match(own$term[!is.na(feature)], terms))
  )
  sorted <- order(members$below)
  tibble::tibble(
    node = terms, label = prior$terms$label, prior = prior$name,
    members = group_by_code(members$below[sorted], members$above[sorted], length(terms))
  )
}

# For sets in order of strength, the first that each is a near-duplicate of, among those that are no duplicate
# themselves. Near-duplicates share at least half of their union.
group_heads <- function(members, features) {
  size <- lengths(members)
  holders <- group_by_code(rep(seq_along(members), size), unlist(members), features)
  head <- integer(length(members))
  for (set in seq_along(members)) {
    if (head[set] == 0) {
      shared <- tabulate(unlist(holders[members[[set]]]), length(members))
      head[head == 0 & 3 * shared >= size + size[set]] <- set
    }
  }
  head
}
