alteration_table <- function(data) {
  cell_table(data, assays = intersect(names(data$assays), alteration_names))
}

# For each of some such tables, a list of each sample's mutated genes, as codes from 1 among those that all measured.
mutation_profiles <- function(tables) {
  if (all(vapply(tables, function(table) "mutation" %in% names(table$cells), TRUE))) {
    channel_profiles(tables, "mutation")
  }
}

channel_profiles <- function(tables, name) {
  genes <- unique(unlist(lapply(tables, `[[`, "features")))
  for (table in tables) {
    genes <- genes[rowSums(panel_coverage(table$cells[[name]], genes)) > 0]
  }
  lapply(tables, function(table) {
    channel <- table$cells[[name]]
    gene <- match(table$features, genes)[channel$feature]
    cells <- which(channel$value > 0 & !is.na(gene))
    cells <- cells[order(gene[cells])]
    group_by_code(gene[cells], channel$sample[cells], table$samples)
  })
}

# Neighbouring genes are gained and lost together, so all of a sample's amplifications count as one alteration, and its
# deletions as another.
with_copy_number <- function(profiles, tables) {
  side <- rep(seq_along(tables), lengths(profiles))
  profiles <- unlist(profiles, recursive = FALSE)
  shared <- Reduce(intersect, lapply(tables, function(table) names(table$cells)))
  for (name in setdiff(shared, "mutation")) {
    sets <- unlist(channel_profiles(tables, name), recursive = FALSE)
    altered <- which(lengths(sets) > 0)
    profiles[altered] <- Map(c, profiles[altered], max(unlist(profiles), 0L) + set_codes(sets[altered]))
  }
  unname(split(profiles, factor(side, seq_along(tables))))
}

# The pairs of samples that are far likelier to come from one patient than from two. In a stranger each alteration is
# drawn from those of the whole population; in the same patient a share of them is drawn from the other sample's.
# A stranger reaches a likelihood ratio of t with a chance of about 1 / t at most, which sets the threshold.
# One table is set against itself. A pair must also have the `least_share` of each one's alterations in common.
similar_pairs <- function(profiles, tables, false_pairs = 0.05, least_share = 0) {
  profiles <- with_copy_number(profiles, tables)
  counts <- tabulate(as.integer(unlist(profiles)))
  rarity <- log(sum(counts) / counts)
  threshold <- log(prod(rep_len(lengths(profiles), 2)) / false_pairs)
  sets <- rep_len(lapply(profiles, function(items) {
    least <- pmax(3, fewest_to_share(items, rarity, threshold), ceiling(least_share * lengths(items)))
    list(items = items, least = least)
  }), 2)
  found <- overlaps_of_sets(sets[[1]], sets[[2]], rarity)
  sizes <- lapply(1:2, function(side) lengths(sets[[side]]$items)[found[, side]])
  ratio <- function(given, drawn) log_likelihood_ratio(found[, 4], found[, 3], sizes[[given]], sizes[[drawn]])
  # Taking the direction with the lower ratio keeps a hypermutated tumour from matching everyone.
  found[pmin(ratio(1, 2), ratio(2, 1)) > threshold, 1:2, drop = FALSE]
}

# For each profile, how many of its alterations another must share to reach the threshold, or more than it has.
fewest_to_share <- function(profiles, rarity, threshold) {
  owner <- rep(seq_along(profiles), lengths(profiles))
  gain <- rarity[as.integer(unlist(profiles))] - log(lengths(profiles))[owner]
  running <- cumsum(gain[order(owner, -gain)])
  enough <- which(running - c(0, running)[match(owner, owner)] > threshold)
  needed <- sequence(lengths(profiles))[enough][match(seq_along(profiles), owner[enough])]
  data.table::fcoalesce(needed, lengths(profiles) + 1L)
}

# For a sample of `drawn` alterations, of which `shared` are among another's `given`; `evidence` sums their rarity.
log_likelihood_ratio <- function(evidence, shared, given, drawn) {
  share <- shared / drawn
  evidence + shared * log(share / given) + ifelse(share < 1, (drawn - shared) * log1p(-share), 0)
}
