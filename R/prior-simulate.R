#' Simulated cohorts with a planted signal
#'
#' A simulated cohort carries small priors of its own, which the models use unless they are given others, so nothing is
#' downloaded. `example_cohort()` is `simulate_cohort()` with its defaults and a split of 60, 20 and 20%.
#'
#' A genomic cohort has 3% of its genes altered in a sample. Metastatic samples have more alterations in six genes, in
#' two TFs and in the members of two pathways. A metabolomic cohort has log-normal abundances, and its cases differ in
#' three metabolites, in one pathway and in one chemical subclass.
#'
#' @param kind `"genomic"` or `"metabolomic"`.
#' @param samples,features How many of each. By default 300 genes or 120 metabolites.
#' @param effect The strength of the signal. With 0 the outcome is independent of the features.
#' @param seed A whole number. R's own random state is left alone. Cohorts that differ only in `seed` or `samples` have
#'   the same priors and planted features, and different patients, so that one can validate a model of another.
#' @return A cohort. Its [feature_table()] has the columns `planted`, which says why a feature carries signal, and
#'   `planted_in`, the planted term that it belongs to.
#' @examples
#' example_cohort()
#' simulate_cohort(samples = 100, features = 200, seed = 2)
#' @export
simulate_cohort <- function(kind = c("genomic", "metabolomic"), samples = 400, features = NULL, effect = 1, seed = 1) {
  simulator <- list(
    genomic = list(run = simulate_genomic, features = 300, most = 2e9),
    metabolomic = list(run = simulate_metabolomic, features = 120, most = 1e8)
  )[[rlang::arg_match(kind)]]
  features <- features %||% simulator$features
  check_count(samples, min = 2, max = 1e6)
  check_count(features, min = 60, max = 1e5)
  check_number(effect, 0, 3)
  check_seed(seed)
  if (as.numeric(samples) * features > simulator$most) {
    cli::cli_abort("{.arg samples} times {.arg features} may be at most 2e9, or 1e8 for metabolites.")
  }
  ids <- sprintf("S%d-%0*d", as.integer(seed), max(4, nchar(as.integer(samples))), seq_len(samples))
  simulator$run(ids, features, effect, seed)
}

#' @rdname simulate_cohort
#' @export
example_cohort <- function(kind = "genomic") {
  split_cohort(simulate_cohort(kind), c(0.6, 0.2, 0.2))
}

# Two in five samples have the second level.
simulated_outcome <- function(samples, levels) {
  factor(sample(rep_len(levels[c(1, 2, 1, 2, 1)], samples)), levels)
}

# A tree of three depths with `size` of the `features` in each leaf. Terms are named by their `prefixes`, from the
# leaves up.
simulated_hierarchy <- function(features, size, prefixes) {
  leaf <- (seq_along(features) - 1) %/% size
  name <- function(depth) sprintf("%s %d", prefixes[depth], leaf %/% 3^(depth - 1) + 1)
  prior <- hierarchy_prior(
    data.frame(term = name(1), feature = features),
    data.frame(parent = c(name(2), name(3)), child = c(name(1), name(2))),
    hgnc = FALSE
  )
  # It stands in for Reactome, so the model sets its depth.
  prior$own_depth <- NULL
  replace(prior, "name", paste("Simulated", tolower(prefixes[1]), "hierarchy"))
}
