simulate_genomic <- function(ids, features, effect, seed) {
  design <- with_own_seed(features, genomic_design(features))
  genes <- design$features
  with_own_seed(seed, {
    outcome <- simulated_outcome(length(ids), c("primary", "metastatic"))
    cells <- lapply(stats::setNames(nm = alteration_names), function(name) {
      background <- c(mutation = 0.015, amplification = 0.0075, deletion = 0.0075)[[name]]
      excess <- effect * design$excess * (design$channel == name)
      draw_alterations(outcome, rep(background, features), background + excess, new_panel(genes$feature))
    })
  })
  assays <- lapply(cells, alteration_assay, length(genes$feature))
  new_cohort(list(sample = ids, study = "simulated", outcome = outcome), genes, assays, priors = design$priors)
}

# The genes, the priors, and how much more often a metastatic sample has each gene altered in its `channel`.
genomic_design <- function(features) {
  genes <- sprintf("G%0*d", nchar(as.integer(features)), seq_len(features))
  # As in Reactome, some genes have no pathway.
  pathways <- simulated_hierarchy(sample(genes, 0.8 * features), 8, c("Pathway", "Process", "System"))
  members <- pathways$members
  members <- members[members$term %in% paste("Pathway", c(1, 4)), ]
  others <- sample(setdiff(genes, members$feature))
  tfs <- others[seq_len(max(4, features / 20))]
  regulators <- tf_prior(
    data.frame(tf = rep(tfs, each = 10), target = sample(genes, 10 * length(tfs), replace = TRUE)),
    hgnc = FALSE
  )
  regulators$name <- "Simulated regulators"

  planted <- rep(c("pathway", "tf", "gene"), c(nrow(members), 2, 6))
  planted <- planted[match(genes, c(members$feature, tfs[1:2], utils::tail(others, 6)))]
  list(
    features = tibble::tibble(
      feature = genes, planted = planted, planted_in = members$term[match(genes, members$feature)]
    ),
    priors = list(pathways = pathways, regulators = regulators),
    excess = ifelse(is.na(planted), 0, ifelse(planted == "pathway", 0.1, 0.25)),
    channel = sample(alteration_names, features, replace = TRUE)
  )
}

# A channel of 0/1 values in which each gene is altered at its rate for the sample's level.
draw_alterations <- function(outcome, reference_rate, case_rate, panel) {
  cells <- Map(function(rows, rate) {
    counts <- stats::rbinom(length(rate), length(rows), rate)
    chosen <- lapply(counts, function(count) sample.int(length(rows), count))
    list(sample = rows[unlist(chosen)], feature = rep(seq_along(rate), counts))
  }, split(seq_along(outcome), outcome), list(reference_rate, case_rate))
  pooled <- function(field) unlist(lapply(cells, `[[`, field), use.names = FALSE)
  sample <- pooled("sample")
  new_cells(sample, pooled("feature"), rep(1, length(sample)), rep(1, length(outcome)), list(panel))
}
