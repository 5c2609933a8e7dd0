# Each sample's `class`, `fold` and `group` (a fold and class), and the `targets` of the family's audit().
audit_design <- function(outcome, patient, seed) {
  if (length(outcome) < 4) {
    return(NULL)
  }
  asked <- family_of(outcome)$audit(outcome)
  class <- asked$class
  patients <- vapply(split(patient, class), data.table::uniqueN, 0L)
  if (sum(patients >= 2) < 2) {
    return(NULL)
  }
  folds <- min(5, patients[patients >= 2])
  fold <- assign_groups(patient, class, rep(1 / folds, folds), seed)
  list(
    class = class, patient = patient, fold = fold,
    targets = asked$targets[names(asked$targets) %in% levels(class)[patients >= 2]],
    group = (as.integer(class) - 1L) * folds + fold,
    group_fold = rep(seq_len(folds), nlevels(class)), group_class = rep(levels(class), each = folds)
  )
}

# Each sample's score, high for a high `contrast`, from what the other folds say of `values`.
held_out_scores <- function(values, contrast, fold) {
  known <- !is.na(values)
  ranks <- if (!is.factor(values)) rank(values)
  scores <- rep(NA_real_, length(values))
  for (k in unique(fold)) {
    seen <- known & fold != k
    held_out <- known & fold == k
    rate <- sum(contrast[seen]) / max(1, sum(seen))
    scores[held_out] <- if (is.factor(values)) {
      # One imagined sample at the overall rate gives a new batch that rate, and tempers a small one.
      sums <- vapply(split(contrast[seen], values[seen]), sum, 0)
      ((sums + rate) / (tabulate(values[seen], nlevels(values)) + 1))[values[held_out]]
    } else {
      sign(sum(ranks[seen] * (contrast[seen] - rate))) * ranks[held_out]
    }
  }
  scores
}

score_check <- function(predictor, scores, level, design) {
  known <- !is.na(scores)
  target <- design$targets[[level]]
  auroc <- point_metrics(scores[known], target$label[known], target$family, design$fold[known])[[1]]
  patients <- function(side) length(unique(design$patient[known & side]))
  interval <- auroc_interval(auroc, patients(target$cases), patients(target$controls))
  list(
    check = predictor$check, variable = predictor$variable, level = level, samples = sum(known),
    auroc = auroc, conf_low = interval[1], conf_high = interval[2]
  )
}

# Newcombe's (2006) score interval, which stays wide for a perfect AUROC on few patients.
auroc_interval <- function(auroc, cases, controls) {
  if (is.na(auroc)) {
    return(c(NA_real_, NA_real_))
  }
  true <- seq(0, 1, by = 0.001)
  shape <- 1 + ((cases + controls) / 2 - 1) * ((1 - true) / (2 - true) + true / (1 + true))
  variance <- fold_inflation * true * (1 - true) * shape / cases / controls
  range(auroc, true[(auroc - true)^2 <= stats::qchisq(0.95, 1) * variance])
}
