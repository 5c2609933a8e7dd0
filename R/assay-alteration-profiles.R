alteration_table <- function(data) {
  cell_table(data, assays = intersect(names(data$assays), alteration_names))
}

# For each of two such tables, a list of each sample's mutated genes, as codes from 1 among those that both measured.
mutation_profiles <- function(tables) {
  if (all(vapply(tables, function(table) "mutation" %in% names(table$cells), TRUE))) {
    channel_profiles(tables, "mutation")
  }
}

channel_profiles <- function(tables, name) {
  genes <- union(tables[[1]]$features, tables[[2]]$features)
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
  side <- rep(1:2, lengths(profiles))
  profiles <- unlist(profiles, recursive = FALSE)
  shared <- intersect(names(tables[[1]]$cells), names(tables[[2]]$cells))
  for (name in setdiff(shared, "mutation")) {
    sets <- unlist(channel_profiles(tables, name), recursive = FALSE)
    altered <- which(lengths(sets) > 0)
    profiles[altered] <- Map(c, profiles[altered], max(unlist(profiles), 0L) + set_codes(sets)[altered])
  }
  unname(split(profiles, factor(side, 1:2)))
}

# The pairs of samples that are far likelier to come from one patient than from two. In a stranger each alteration is
# drawn from those of the whole population; in the same patient a share of them is drawn from the other sample's.
# A stranger reaches a likelihood ratio of t with a chance of about 1 / t at most, which sets the threshold.
# A pair must also have the `least_share` of each one's alterations in common.
similar_pairs <- function(profiles, tables, false_pairs = 0.05, least_share = 0) {
  profiles <- with_copy_number(profiles, tables)
  sizes <- lengths(profiles[[1]])
  counts <- tabulate(as.integer(unlist(profiles)))
  rarity <- log(sum(counts) / counts)
  threshold <- log(prod(lengths(profiles)) / false_pairs)
  # Even an exact copy of a short profile of common alterations stays below the threshold.
  needed <- lapply(profiles, fewest_to_share, rarity, threshold)
  telling <- which(!is.na(needed[[1]]))
  carriers <- group_by_code(
    rep(seq_along(telling), sizes[telling]), as.integer(unlist(profiles[[1]][telling])), length(counts)
  )
  open <- which(!is.na(needed[[2]]))
  partners <- Map(function(own, least) {
    hits <- as.integer(unlist(carriers[own]))
    shared <- tabulate(hits, length(telling))
    near <- (shared >= pmax(3, least, least_share * pmax(length(own), sizes[telling])))[hits]
    if (!any(near)) {
      return(integer())
    }
    evidence <- rowsum(rep(rarity[own], lengths(carriers[own]))[near], hits[near])
    shared <- shared[as.integer(rownames(evidence))]
    others <- telling[as.integer(rownames(evidence))]
    # Taking the direction with the lower ratio keeps a hypermutated tumour from matching everyone.
    ratio <- pmin(
      log_likelihood_ratio(evidence, shared, sizes[others], length(own)),
      log_likelihood_ratio(evidence, shared, length(own), sizes[others])
    )
    others[ratio > threshold]
  }, profiles[[2]][open], needed[[2]][open])
  cbind(as.integer(unlist(partners)), rep(open, lengths(partners)))
}

# For each profile, how many of its alterations another must share to reach the threshold, or NA if all would not do.
fewest_to_share <- function(profiles, rarity, threshold) {
  owner <- rep(seq_along(profiles), lengths(profiles))
  gain <- rarity[as.integer(unlist(profiles))] - log(lengths(profiles))[owner]
  running <- cumsum(gain[order(owner, -gain)])
  enough <- which(running - c(0, running)[match(owner, owner)] > threshold)
  sequence(lengths(profiles))[enough][match(seq_along(profiles), owner[enough])]
}

# For a sample of `drawn` alterations, of which `shared` are among another's `given`; `evidence` sums their rarity.
log_likelihood_ratio <- function(evidence, shared, given, drawn) {
  share <- shared / drawn
  evidence + shared * log(share / given) + ifelse(share < 1, (drawn - shared) * log1p(-share), 0)
}
