# For each feature, FALSE if some but not all of the panels of the samples `rows` cover it, so that it would tell a
# model which panel was used. Nothing is read from other samples, nor from the outcome.
shared_panel_genes <- function(cohort, rows) {
  shared <- rep(TRUE, ncol(cohort))
  for (name in intersect(genomic_channels, names(cohort$channels))) {
    covered <- training_coverage(cohort, name, rows)
    # An assay that some samples never had says nothing about particular genes.
    covered <- covered[, colSums(covered) > 0, drop = FALSE]
    shared <- shared & rowSums(covered) %in% c(0, ncol(covered))
  }
  shared & !missing_in_blocks(cohort, rows)
}

# A matrix of mutations shows its panels as sets of samples that have NA for the very same genes.
missing_in_blocks <- function(cohort, rows, min_samples = max(5, 0.01 * length(rows))) {
  channel <- cohort$channels$mutation
  blank <- which(is.na(channel$value) & channel$sample %in% rows)
  blank <- blank[order(as.integer(channel$feature[blank]))]
  gaps <- group_by_code(as.integer(channel$feature[blank]), as.integer(channel$sample[blank]), nrow(cohort))[rows]
  gaps <- gaps[lengths(gaps) > 0 & lengths(gaps) < ncol(cohort)]
  pattern <- set_codes(gaps)
  common <- tabulate(pattern)[pattern] >= min_samples
  seq_len(ncol(cohort)) %in% unlist(gaps[common]) & tabulate(as.integer(unlist(gaps)), ncol(cohort)) < length(rows)
}

# Features by the distinct panels that the samples `rows` have in one channel.
training_coverage <- function(cohort, name, rows) {
  channel <- cohort$channels[[name]]
  features <- colnames(cohort)
  used <- unique(channel$panel[rows])
  keys <- panel_keys(channel, name)[used]
  # Bound studies may each bring a panel of one id, and one of them its definition.
  versions <- split(channel$panels[used], factor(keys, unique(keys)))
  known <- lapply(versions, known_coverage, features)
  known <- matrix(as.logical(unlist(known, use.names = FALSE)), length(features))
  covered <- is.na(known) | known
  if (ncol(known) < 2 || !anyNA(known)) {
    return(covered)
  }
  panel <- match(panel_keys(channel, name)[channel$panel], names(versions))
  seen <- altered_by_panel(cohort, names(versions), replace(panel, -rows, NA))
  share <- tabulate(panel[rows], ncol(known)) / length(rows)
  for (k in seq_len(ncol(known))) {
    open <- which(is.na(known[, k]) & rowSums(seen) > 0)
    is_narrower <- any(!covered[, k] & rowSums(known, na.rm = TRUE) > 0)
    covered[open, k] <- !seems_uncovered(seen[open, k], rowSums(seen)[open], share[k], is_narrower)
  }
  covered
}

panel_keys <- function(channel, name) {
  ids <- vapply(channel$panels, `[[`, "", "id")
  ifelse(is.na(ids), paste(name, seq_along(ids)), paste("id", ids))
}

# Whether the versions of one panel cover each feature: NA where no definition says.
known_coverage <- function(versions, features) {
  stated <- lapply(versions, function(panel) {
    replace(panel_covers(panel, features), !panel$defined | features %in% panel$assumed, NA)
  })
  is_stated <- Reduce(`|`, lapply(stated, Negate(is.na)))
  possible <- Reduce(`|`, lapply(versions, panel_covers, features))
  ifelse(is_stated, Reduce(`&`, lapply(stated, function(x) is.na(x) | x)), ifelse(possible, NA, FALSE))
}

# Features by `keys`: the number of samples with an alteration. `panel` is each sample's index into `keys`, or NA to
# leave it out. A copy-number call shows that a gene is on a panel as well as a mutation does, if that panel made it.
altered_by_panel <- function(cohort, keys, panel) {
  cells <- Map(function(channel, name) {
    counts <- which(match(panel_keys(channel, name)[channel$panel], keys) == panel)
    events <- which(channel$value > 0 & positions_in(counts, nrow(cohort))[channel$sample] > 0)
    cbind(channel$sample[events], channel$feature[events])
  }, cohort$channels, names(cohort$channels))
  cells <- do.call(rbind, cells)
  cells <- cells[data.table::rowid(cells[, 1], cells[, 2]) == 1, , drop = FALSE]
  matrix(tabulate((panel[cells[, 1]] - 1) * ncol(cohort) + cells[, 2], ncol(cohort) * length(keys)), ncol(cohort))
}

# Which genes a panel with this `share` of the samples lacks, from each gene's `own` and `total` altered samples.
# Rare genes mark a panel together though none does alone, so a panel that misses more genes than chance allows is
# taken to lack all that it misses. Any other panel lacks only the genes whose absence is itself unlikely.
seems_uncovered <- function(own, total, share, is_narrower) {
  chance <- (1 - share)^total
  missed <- own == 0
  excess <- sum(missed) - sum(chance) > stats::qnorm(0.99) * sqrt(sum(chance * (1 - chance)))
  missed & (is_narrower | excess | any(chance[missed] < 0.05 / length(own)) | chance < 0.05)
}
