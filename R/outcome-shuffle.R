# A function of a seed that gives the outcome of `samples`, shuffled within each of these `parts` of the split. A
# patient's samples swap outcomes among themselves, and patients swap them whole. Only samples that are alike in the
# `covariates` swap, so that these keep their link to the outcome.
outcome_shuffler <- function(samples, parts, covariates = NULL) {
  rows <- which(samples$split %in% parts)
  rows <- rows[order(samples$sample[rows], method = "radix")]
  outcome <- samples$outcome[rows]
  patient <- match(samples$patient[rows], unique(samples$patient[rows]))
  stratum <- covariate_strata(samples[rows, covariates], outcome, patient, samples$split[rows])
  pools <- swap_pools(outcome, patient, stratum)
  function(seed) {
    draw <- with_own_seed(seed, list(patient = sample.int(max(patient)), sample = sample.int(length(rows))))
    donor <- integer(length(rows))
    donor[order(pools$pool, patient, stratum)] <- order(pools$pool, draw$patient[patient], stratum, draw$sample)
    if (any(pools$any_size)) {
      first <- which(pools$any_size & !duplicated(patient))
      first <- first[order(pools$pool[first])]
      donors <- first[order(pools$pool[first], draw$patient[patient[first]])]
      donor[pools$any_size] <- donors[match(patient[pools$any_size], patient[first])]
    }
    samples$outcome[replace(seq_len(nrow(samples)), rows, rows[donor])]
  }
}

# Each sample's `pool` of patients who swap. They have as many samples, which keeps every count. But if the number of
# samples goes with the outcome, that would move little, and patients with one outcome swap with those of `any_size`.
swap_pools <- function(outcome, patient, stratum) {
  is_uniform <- function(codes) !patient %in% patient[codes != codes[match(patient, patient)]]
  group <- as.integer(outcome_strata(outcome))
  # The number of patients that a swap is expected to move to another group.
  moved <- function(pool) {
    counts <- table(pool[!duplicated(patient)], group[!duplicated(patient)])
    sum(counts) - sum(counts^2 / rowSums(counts))
  }
  repeated <- patient %in% patient[duplicated(patient)]
  sets <- split(stratum[repeated][order(stratum[repeated])], patient[repeated][order(stratum[repeated])])
  same_size <- replace(stratum, repeated, max(stratum) + set_codes(sets)[match(patient[repeated], names(sets))])
  any_size <- is_uniform(match(as.character(outcome), as.character(outcome))) & is_uniform(stratum)
  loose <- ifelse(any_size, -stratum, same_size)
  if (moved(same_size) < moved(loose) / 2) {
    return(list(pool = loose, any_size = any_size))
  }
  list(pool = same_size, any_size = FALSE)
}

# Groups of samples of one `part` for which the `covariates` predict much the same outcome (Hansen 2008).
covariate_strata <- function(covariates, outcome, patient, part) {
  columns <- lapply(covariates, function(values) {
    values <- clean_covariate(values)
    term <- if (is.numeric(values)) numeric_term("", "", values, knots = 1) else factor_term("", label_key(values))
    if (!is.null(term)) term_columns(term, if (is.numeric(values)) values else label_key(values))
  })
  x <- do.call(cbind, c(list(rep(1, length(part))), columns))
  coefficients <- qr.coef(qr(x), family_of(outcome)$contrasts(outcome))
  scores <- signif(x %*% replace(coefficients, is.na(coefficients), 0), 10)
  groups <- unlist(lapply(split(seq_along(part), part), halve_by_scores, scores, patient), recursive = FALSE)
  rep(seq_along(groups), lengths(groups))[order(unlist(groups))]
}

# Cuts the `rows` near the median of their widest score, again and again, while each side keeps two patients. Equal
# scores stay together, so that a stage or a site is one group.
halve_by_scores <- function(rows, scores, patient) {
  score <- scores[rows, which.max(apply(scores[rows, , drop = FALSE], 2, function(x) diff(range(x))))]
  cuts <- list(score < stats::median(score), score <= stats::median(score))
  low <- cuts[[which.min(abs(vapply(cuts, mean, 0) - 0.5))]]
  if (min(length(unique(patient[rows[low]])), length(unique(patient[rows[!low]]))) < 2) {
    return(list(rows))
  }
  c(halve_by_scores(rows[low], scores, patient), halve_by_scores(rows[!low], scores, patient))
}
