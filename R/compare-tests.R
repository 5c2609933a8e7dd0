# Each model less the `reference`, by every test that applies. q-values are within a test and metric.
difference_table <- function(scores, reference, resamples, seed) {
  others <- if (reference %in% scores$models) setdiff(scores$models, reference)
  rows <- lapply(others, function(model) {
    pair <- function(table, by) paired_rows(table, model, reference, by)
    paired <- pair(scores$predictions, c("round", "sample"))
    tests <- list(patient_tests(paired, scores$conf_level, resamples, seed, scores$kind))
    if (!is.null(scores$overlap)) {
      tests$folds <- by_metric(pair(scores$fits, c("repetition", "fold", "metric")), function(rows) {
        corrected_t_test(rows$estimate - rows$estimate_reference, scores$overlap, scores$conf_level)
      })
    }
    tests$seeds <- by_metric(pair(scores$seeds, c("repetition", "fold", "seed", "metric")), function(rows) {
      seed_test(tapply(rows$estimate - rows$estimate_reference, rows$seed, mean_or_na))
    })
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
  value <- intersect(c("probability", "estimate"), names(table))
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

patient_tests <- function(paired, conf_level, resamples, seed, kind = "binary") {
  if (nrow(paired) == 0) {
    return(NULL)
  }
  theirs <- replace(paired, "probability", paired["probability_reference"])
  differences <- pooled_resamples(paired, resamples, seed, kind) - pooled_resamples(theirs, resamples, seed, kind)
  stack_rows(c(
    if (kind == "binary") list(c(metric = "auroc", delong_test(matched_rounds(paired), conf_level))),
    lapply(colnames(differences), function(name) c(metric = name, bootstrap_test(differences[, name], conf_level)))
  ))
}

# `differences` has the observed one first, then those of the resamples.
bootstrap_test <- function(differences, conf_level) {
  draws <- differences[-1][!is.na(differences[-1])]
  if (is.na(differences[1]) || length(draws) == 0) {
    return(test_result("bootstrap", mean_or_na(differences[1])))
  }
  tail <- (1 + min(sum(draws <= 0), sum(draws >= 0))) / (1 + length(draws))
  limits <- stats::quantile(draws, c(1 - conf_level, 1 + conf_level) / 2)
  test_result("bootstrap", differences[[1]], limits, min(1, 2 * tail))
}

# For each sample, the share of the other class that it is ranked rightly against. Each class's mean is the AUROC.
placements <- function(probability, label) {
  below <- rank(probability) - stats::ave(probability, label, FUN = rank)
  ifelse(label == 1, below / sum(label == 0), 1 - below / sum(label == 1))
}

# DeLong et al. (1988), in the form of Obuchowski (1997) for patients with several samples.
delong_test <- function(rounds, conf_level) {
  label <- rounds[[1]]$label
  patient <- rounds[[1]]$patient
  patients <- c(length(unique(patient[label == 0])), length(unique(patient[label == 1])))
  if (min(patients) < 2) {
    return(test_result("delong"))
  }
  gain <- Reduce(`+`, lapply(rounds, function(round) {
    placements(round$probability, label) - placements(round$probability_reference, label)
  })) / length(rounds)
  difference <- mean(gain[label == 1])
  influence <- (gain - difference) / tabulate(label + 1)[label + 1]
  by_class <- rowsum(cbind(influence * (1 - label), influence * label), patient)
  unbiased <- function(n) n / (n - 1)
  variance <- sum(unbiased(patients) * colSums(by_class^2)) +
    2 * unbiased(nrow(by_class)) * sum(by_class[, 1] * by_class[, 2])
  t_result("delong", difference, sqrt(max(variance, 0)), Inf, conf_level)
}

# Nadeau and Bengio (2003): folds share training samples, so the variance of their mean is more than 1 / n of theirs.
corrected_t_test <- function(differences, overlap, conf_level) {
  differences <- differences[!is.na(differences)]
  n <- length(differences)
  if (n < 2) {
    return(test_result("corrected_t", mean_or_na(differences)))
  }
  t_result("corrected_t", mean(differences), sqrt((1 / n + overlap) * stats::var(differences)), n - 1, conf_level)
}

t_result <- function(test, difference, error, df, conf_level) {
  margin <- stats::qt((1 + conf_level) / 2, df) * error
  p_value <- if (difference == 0) 1 else 2 * stats::pt(-abs(difference / error), df)
  test_result(test, difference, difference + c(-margin, margin), p_value)
}

seed_test <- function(differences) {
  # Differences that are equal but for rounding are ties.
  differences <- round(as.vector(differences[!is.na(differences)]), 12)
  if (length(differences) < 2) {
    return(test_result("seed_wilcoxon", mean_or_na(differences)))
  }
  # It warns where ties rule out the exact distribution.
  p_value <- if (all(differences == 0)) 1 else suppressWarnings(stats::wilcox.test(differences)$p.value)
  test_result("seed_wilcoxon", mean(differences), p_value = p_value)
}
