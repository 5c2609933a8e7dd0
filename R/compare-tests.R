# Each model less the `reference`, by every test that applies. q-values are within a test and metric.
difference_table <- function(scores, reference, resamples, seed, by_seed) {
  others <- if (reference %in% scores$models) setdiff(scores$models, reference)
  rows <- lapply(others, function(model) {
    pair <- function(table, by) paired_rows(table, model, reference, by)
    paired <- pair(scores$predictions, c("round", "sample"))
    tests <- list(patient_tests(paired, scores, resamples, seed))
    if (!is.null(scores$overlap)) {
      tests$folds <- by_metric(pair(scores$fits, c("repetition", "fold", "metric")), function(rows) {
        corrected_t_test(rows$estimate - rows$estimate_reference, scores$overlap, scores$conf_level)
      })
    }
    if (by_seed) {
      tests$seeds <- by_metric(pair(scores$seeds, c("repetition", "fold", "seed", "metric")), function(rows) {
        wilcoxon_test(tapply(rows$estimate - rows$estimate_reference, rows$seed, mean_or_na))
      })
    }
    tibble::tibble(model = model, reference = reference, stack_rows(tests))
  })
  none <- tibble::tibble(model = "", reference = "", metric = "", test_result(""))[0, ]
  table <- stack_rows(c(list(none), rows))
  table$q_value <- stats::ave(table$p_value, table$metric, table$test, FUN = function(p) stats::p.adjust(p, "BH"))
  table
}

# The model's rows that the reference also has, with the reference's `probability` or `estimate` beside its own.
paired_rows <- function(table, model, reference, by) {
  key <- data.table::frankv(as.list(table[by]), ties.method = "dense")
  theirs <- which(table$model == reference)
  partner <- theirs[match(key, key[theirs])]
  value <- intersect(c("prediction", "estimate"), names(table))
  table[[paste0(value, "_reference")]] <- table[[value]][partner]
  table[table$model == model & !is.na(partner), ]
}

by_metric <- function(rows, test) {
  stack_rows(lapply(unique(rows$metric), function(metric) c(metric = metric, test(rows[rows$metric == metric, ]))))
}

test_result <- function(test, difference = NA_real_, limits = c(NA_real_, NA_real_), p_value = NA_real_) {
  tibble::new_tibble(list(
    test = test, difference = difference, conf_low = limits[[1]], conf_high = limits[[2]], p_value = p_value
  ))
}

patient_tests <- function(paired, scores, resamples, seed) {
  if (nrow(paired) == 0) {
    return(NULL)
  }
  columns <- c("prediction", "prediction_reference")
  theirs <- replace(paired, columns, paired[rev(columns)])
  gains_in <- function(rows, resamples) {
    pooled_resamples(paired[rows, ], scores, resamples, seed) -
      pooled_resamples(theirs[rows, ], scores, resamples, seed, rival = TRUE)
  }
  # Repeats of the folds steady a resample more than they do the estimate, so the spread is that of the first.
  first <- paired$round == paired$round[1] | scores$inflation == 1
  gains <- gains_in(first, resamples)
  if (!all(first)) {
    gains <- sweep(gains, 2, gains[1, ] - gains_in(TRUE, 0)[1, ])
  }
  patients <- length(unique(paired$patient)) / scores$inflation
  stack_rows(c(
    if ("auroc" %in% colnames(gains)) {
      list(c(metric = "auroc", delong_test(matched_rounds(paired[first, ]), gains[[1, "auroc"]], scores)))
    },
    lapply(colnames(gains), function(name) {
      c(metric = name, bootstrap_test(gains[, name], patients, scores$conf_level))
    })
  ))
}

# `differences` has the observed one first, then those of the resamples. These spread too little for few `patients`, and
# are widened as Student's t is wider than the normal (Hesterberg 2015).
bootstrap_test <- function(differences, patients, conf_level) {
  df <- max(patients - 1, 1)
  widening <- stats::qt(0.975, df) / stats::qnorm(0.975) * sqrt((df + 2) / df)
  differences <- differences[[1]] + widening * (differences - differences[[1]])
  draws <- differences[-1][!is.na(differences[-1])]
  if (length(draws) == 0) {
    return(test_result("bootstrap", differences[[1]]))
  }
  tail <- (1 + sum(draws * sign(differences[[1]]) <= 0)) / (1 + length(draws))
  test_result("bootstrap", differences[[1]], percentile_interval(differences, conf_level), min(1, 2 * tail))
}

# What each sample adds to the error of a difference in AUROC, from the share of its fold's other class against which
# each model ranks it rightly.
auroc_influence <- function(round) {
  ranks <- function(values, ...) data.table::frankv(list(round$fold, ..., values))
  # But for a constant of the fold and class, which the two models share.
  others_below <- function(probability) ranks(probability) - ranks(probability, round$label)
  size <- stats::ave(round$label, round$fold, FUN = length)
  others <- size - stats::ave(round$label, round$fold, round$label, FUN = length)
  gain <- (others_below(round$prediction) - others_below(round$prediction_reference)) * (2 * round$label - 1)
  pairs <- sum(round$label * others / size)
  (gain - others * sum(round$label * gain / size) / pairs) / size / pairs
}

# DeLong et al. (1988), in the form of Obuchowski (1997) for patients with several samples. For a class of few
# patients it has Welch's degrees of freedom, and a variance no less than that which an imagined patient would add.
delong_test <- function(rounds, difference, scores) {
  label <- rounds[[1]]$label
  patient <- rounds[[1]]$patient
  patients <- c(length(unique(patient[label == 0])), length(unique(patient[label == 1])))
  if (min(patients) < 2 || is.na(difference)) {
    return(test_result("delong", difference))
  }
  influence <- mean_of(lapply(rounds, auroc_influence))
  by_class <- rowsum(cbind(influence * (1 - label), influence * label), patient)
  unbiased <- function(n) n / (n - 1)
  least <- (ranked_share / patients)^2
  parts <- pmax(unbiased(patients) * colSums(by_class^2), least)
  variance <- max(sum(parts) + 2 * unbiased(nrow(by_class)) * sum(by_class[, 1] * by_class[, 2]), sum(least))
  df <- min(sum(parts)^2 / sum(parts^2 / (patients - 1)), nrow(by_class) - 1)
  result <- t_result("delong", difference, sqrt(scores$inflation * variance), df, scores$conf_level)
  replace(result, c("conf_low", "conf_high"), lapply(result[c("conf_low", "conf_high")], within_one))
}

# Nadeau and Bengio (2003): folds share training samples, so their scores are correlated. They take the correlation to
# be 1 / folds. On noise it reaches the `overlap`, 1 / (folds - 1), and repeats do little to lessen it.
corrected_t_test <- function(differences, overlap, conf_level) {
  differences <- differences[!is.na(differences)]
  n <- length(differences)
  # Folds that all show the same difference, as small ones can, say nothing of its variance.
  if (n < 2 || stats::sd(differences) < 1e-12) {
    return(test_result("corrected_t", mean_or_na(differences)))
  }
  correlation <- min(overlap, 0.5)
  variance <- (1 / min(n, 1 + 1 / overlap) + correlation / (1 - correlation)) * stats::var(differences)
  t_result("corrected_t", mean(differences), sqrt(variance), n - 1, conf_level)
}

t_result <- function(test, difference, error, df, conf_level) {
  margin <- stats::qt((1 + conf_level) / 2, df) * error
  test_result(test, difference, difference + c(-margin, margin), 2 * stats::pt(-abs(difference / error), df))
}

wilcoxon_test <- function(differences) {
  # Differences that are equal but for rounding are ties.
  differences <- round(as.vector(differences[!is.na(differences)]), 12)
  if (length(differences) < 2) {
    return(test_result("seed_wilcoxon", mean_or_na(differences)))
  }
  # It warns where ties rule out the exact distribution.
  p_value <- if (all(differences == 0)) 1 else suppressWarnings(stats::wilcox.test(differences)$p.value)
  test_result("seed_wilcoxon", mean(differences), p_value = p_value)
}
