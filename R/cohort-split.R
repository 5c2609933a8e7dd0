#' Split a cohort into training, validation and test parts
#'
#' The split is stratified by outcome, and all samples of a patient go to one part. Samples with no outcome get no
#' part. The result depends on `seed` and the ids, not on the order of the rows.
#'
#' A study that has only one class and no part in the cohort's present split stays out, as cohort 3 of
#' `study_cohort("gastric")` does: a model could score on it by recognising the study. To deal it out too, first set the
#' `split` column to `NA`.
#'
#' @section Samples of one person:
#' Every split and fold keeps together the samples that share a `patient`, and also those that are joined by:
#' * A TCGA barcode: the first 12 characters agree.
#' * Mutations: over half of each sample's alterations are shared, which must be far more than chance explains. Panel
#'   samples with a few common mutations are never joined.
#' * Measurements such as abundances, with at least 10 features and 10 samples: technical replicates are far nearer to
#'   each other than to any other sample. A lone pair needs a correlation of 0.9 after standardising, and 0.5 is enough
#'   where at least 15% of the samples have such a partner. A group has at most 12 samples, and a tenth of the cohort.
#'
#' [provenance()] lists who was joined. Visits on different days are seldom alike enough to be found, so give their
#' `patient`.
#'
#' @param cohort A cohort with an outcome.
#' @param prop The shares of training, validation and test samples, which sum to 1. The test share may be 0.
#' @param seed A whole number. R's own random state is left alone.
#' @return The cohort, with the `split` column of its [sample_table()] filled.
#' @examples
#' split_cohort(example_cohort(), prop = c(0.6, 0.2, 0.2), seed = 7)
#' @export
split_cohort <- function(cohort, prop = c(train = 0.8, validation = 0.1, test = 0.1), seed = 1) {
  cohort <- checked_cohort(cohort)
  check_seed(seed)
  prop <- as_shares(prop)
  cohort <- with_people_joined(cohort)
  samples <- cohort$samples
  labelled <- !is.na(samples$outcome)
  if (!any(labelled)) {
    cli::cli_abort("The cohort has no outcome to split by. Give it one with {.fn as_cohort}.")
  }
  labelled <- labelled & !is_set_aside(samples)
  parts <- assign_groups(samples$patient[labelled], outcome_strata(samples$outcome[labelled]), prop, seed)
  cohort$samples$split <- replace(rep(NA_character_, nrow(samples)), labelled, split_parts[parts])
  cohort
}

# The samples of the studies that a split leaves out whole, if they are all of one class. It says which they are.
is_set_aside <- function(samples, usable = !is.na(samples$outcome)) {
  placed <- !is.na(samples$split)
  outside <- any(placed) & usable & !samples$study %in% c(NA, samples$study[placed])
  classes <- function(rows) if (is.factor(samples$outcome)) nlevels(droplevels(samples$outcome[rows])) else 0
  # A study that brings a class of its own cannot be spared.
  aside <- outside & classes(outside) == 1 & classes(placed) == classes(placed | outside)
  if (any(aside)) {
    cli::cli_inform(c(i = paste(
      "Left out {sum(aside)} sample{?s} of {.val {unique(samples$study[aside])}}: one class only, and no part in the",
      "cohort's split. See {.fn split_cohort}."
    )))
  }
  aside
}

as_shares <- function(prop, call = caller_env()) {
  if (setequal(names(prop), split_parts)) {
    prop <- prop[split_parts]
  }
  three <- is.numeric(prop) && length(prop) == 3 && all(names(prop) == split_parts)
  if (!three || !isTRUE(all(prop >= 0, prop[1] > 0, abs(sum(prop) - 1) < 1e-6))) {
    cli::cli_abort(
      "{.arg prop} must be three shares (train, validation, test) that sum to 1, such as `c(0.8, 0.1, 0.1)`.",
      call = call
    )
  }
  unname(prop)
}

# The part (an index into `shares`) of each sample. Groups are dealt out in random order, each to the part that
# is furthest below its share of the group's strata.
assign_groups <- function(group, stratum, shares, seed) {
  group <- factor(group, sort(unique(group), method = "radix"))
  cell <- as.integer(stratum) + nlevels(stratum) * (as.integer(group) - 1L)
  counts <- matrix(tabulate(cell, nlevels(stratum) * nlevels(group)), nlevels(stratum))
  shuffled <- with_own_seed(seed, sample.int(nlevels(group)))
  # A group that could overfill a small part goes first, while the others can still even things out.
  bulky <- colSums(counts / rowSums(counts))[shuffled] > min(shares[shares > 0]) / 4
  filled <- matrix(0, length(shares), nlevels(stratum))
  part <- integer(nlevels(group))
  for (g in shuffled[order(!bulky)]) {
    size <- counts[, g]
    load <- (filled %*% size + sum(size^2) / 2) / shares
    part[g] <- which.min(load)
    filled[part[g], ] <- filled[part[g], ] + size
  }
  part[group]
}
