# Each sample's `class`, `fold` and `group` (a fold and class), and the `targets`: the classes to set against the rest.
audit_design <- function(outcome, patient, seed) {
  class <- if (is.numeric(outcome)) halves(outcome) else outcome_strata(outcome)
  patients <- vapply(split(patient, class), data.table::uniqueN, 0L)
  if (sum(patients >= 2) < 2) {
    return(NULL)
  }
  folds <- min(5, patients[patients >= 2])
  fold <- assign_groups(patient, class, rep(1 / folds, folds), seed)
  list(
    class = class, patient = patient, fold = fold,
    targets = if (nlevels(class) == 2) levels(class)[2] else levels(class)[patients >= 2],
    group = (as.integer(class) - 1L) * folds + fold,
    group_fold = rep(seq_len(folds), nlevels(class)), group_class = rep(levels(class), each = folds)
  )
}

halves <- function(outcome) {
  factor(rank(outcome) > (length(outcome) + 1) / 2, c(FALSE, TRUE), c("lower half", "upper half"))
}

# Each sample's score, high for a case, from what the other folds say of `values`.
held_out_scores <- function(values, is_case, fold) {
  known <- !is.na(values)
  ranks <- if (!is.factor(values)) rank(values)
  scores <- rep(NA_real_, length(values))
  for (k in unique(fold)) {
    seen <- known & fold != k
    held_out <- known & fold == k
    rate <- sum(is_case[seen]) / max(1, sum(seen))
    scores[held_out] <- if (is.factor(values)) {
      # One imagined sample at the overall rate gives a new batch that rate, and tempers a small one.
      cases <- tabulate(values[seen & is_case], nlevels(values))
      ((cases + rate) / (tabulate(values[seen], nlevels(values)) + 1))[values[held_out]]
    } else {
      sign(sum(ranks[seen] * (is_case[seen] - rate))) * ranks[held_out]
    }
  }
  scores
}

score_check <- function(predictor, scores, level, design) {
  known <- !is.na(scores)
  is_case <- design$class[known] == level
  auroc <- within_fold_auroc(scores[known], is_case, design$fold[known])
  patient <- design$patient[known]
  interval <- auroc_interval(auroc, length(unique(patient[is_case])), length(unique(patient[!is_case])))
  list(
    check = predictor$check, variable = predictor$variable, level = level, samples = sum(known),
    auroc = auroc, conf_low = interval[1], conf_high = interval[2]
  )
}

# Only samples of one fold are compared: the folds' scores come from different rules, and pooling them is biased low.
within_fold_auroc <- function(scores, is_case, fold) {
  counts <- vapply(split(seq_along(fold), fold), function(at) {
    cases <- sum(is_case[at])
    c(won = sum(rank(scores[at])[is_case[at]]) - choose(cases + 1, 2), pairs = 1 * cases * (length(at) - cases))
  }, c(won = 0, pairs = 0))
  sum(counts["won", ]) / sum(counts["pairs", ])
}

# Newcombe's (2006) score interval, which stays wide for a perfect AUROC on few patients.
auroc_interval <- function(auroc, cases, controls) {
  if (is.na(auroc)) {
    return(c(NA_real_, NA_real_))
  }
  true <- seq(0, 1, by = 0.001)
  inflation <- 1 + ((cases + controls) / 2 - 1) * ((1 - true) / (2 - true) + true / (1 + true))
  # Each fold both scores the others' rule and helps to make it. Near chance that doubles the variance.
  variance <- 2 * true * (1 - true) * inflation / cases / controls
  range(auroc, true[(auroc - true)^2 <= stats::qchisq(0.95, 1) * variance])
}
