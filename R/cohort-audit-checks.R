batch_words <- c(
  "batch", "plate", "run", "injection", "centre", "center", "institution", "hospital", "lab", "platform",
  "instrument", "cohort", "source"
)

# The table of checks on `rows`, which all have an outcome; NULL if there are too few to tell anything.
# A predictor has a `check`, a `variable` and `values`, which are a factor or numbers, one for each of `rows`.
audit_rows <- function(cohort, rows, batch, clinical, seed) {
  samples <- cohort$samples[rows, ]
  design <- audit_design(samples$outcome, samples$patient, seed)
  if (is.null(design)) {
    return(NULL)
  }
  group <- replace(integer(nrow(cohort)), rows, design$group)
  summaries <- lapply(cohort$channels, summarise_channel, group, length(design$group_fold), ncol(cohort))
  predictors <- c(
    list(new_predictor("study", "study", factor(samples$study))),
    panel_predictors(cohort, rows),
    batch_predictors(samples, batch),
    signal_predictors(cohort, rows, summaries),
    lapply(clinical, function(name) new_predictor("clinical_missingness", name, is_gap(samples[[name]])))
  )
  predictors <- Filter(function(predictor) data.table::uniqueN(predictor$values, na.rm = TRUE) > 1, predictors)
  checks <- data.table::rbindlist(lapply(names(design$targets), function(level) {
    contrast <- design$targets[[level]]$contrast
    scored <- lapply(predictors, function(predictor) {
      score_check(predictor, held_out_scores(predictor$values, contrast, design$fold), level, design)
    })
    best <- best_feature(cohort, rows, summaries, level, design)
    data.table::rbindlist(c(scored, list(score_check(best, best$values, level, design))))
  }))
  checks <- tibble::new_tibble(as.list(checks))
  checks$flagged <- unname(checks$auroc >= audit_limits[checks$check] & checks$conf_low > 0.5)
  checks[order(-checks$auroc, na.last = NA), ]
}

new_predictor <- function(check, variable, values) {
  list(check = check, variable = variable, values = values)
}

is_gap <- function(values) {
  as.integer(if (is.character(values) || is.factor(values)) is_missing_label(values) else is.na(values))
}

panel_predictors <- function(cohort, rows) {
  panels <- lapply(cohort$channels, function(channel) channel$panel[rows])
  panels <- c(panels, lapply(cohort$samples[rows, has_word(names(cohort$samples), "panel")], as_batches))
  panels <- lapply(panels[!duplicated(lapply(panels, function(panel) match(panel, panel)))], factor)
  Map(new_predictor, "panel", names(panels), panels)
}

batch_predictors <- function(samples, batch) {
  batch <- batch %||% names(samples)[has_word(names(samples), batch_words)]
  lapply(batch, function(name) new_predictor("batch", name, as_batches(samples[[name]])))
}

# Words end at punctuation, digits and the humps of camel case.
has_word <- function(names, words) {
  spaced <- tolower(gsub("([a-z])([A-Z])", "\\1 \\2", names))
  grepl(paste0("(^|[^a-z])(", paste(words, collapse = "|"), ")(id|no|order)?([^a-z]|$)"), spaced)
}

# Numbers that seldom repeat are a run order, whose neighbours are alike.
as_batches <- function(values) {
  values[is_gap(values) == 1] <- NA
  known <- sum(!is.na(values))
  if (is.character(values) || is.factor(values) || data.table::uniqueN(values, na.rm = TRUE) <= known / 2) {
    return(factor(values))
  }
  factor(ceiling(10 * rank(values, na.last = "keep") / known))
}

signal_predictors <- function(cohort, rows, summaries) {
  if (cohort$kind == "metabolomic") {
    found <- lapply(summaries$abundance[c("count", "total", "distance")], `[`, rows)
    return(list(
      new_predictor("missingness", "NA or zero", ncol(cohort) - found$count),
      # Rounding error is all that varies once samples are scaled to a constant sum.
      new_predictor("burden", "total abundance", signif(found$total, 6)),
      new_predictor("spread", "spread", found$distance / found$count)
    ))
  }
  unmeasured <- Reduce(`+`, lapply(cohort$channels, function(channel) {
    off_panel <- colSums(!panel_coverage(channel, colnames(cohort)))[channel$panel]
    off_panel + tabulate(channel$sample[is.na(channel$value)], nrow(cohort))
  }))
  c(
    list(new_predictor("missingness", "not measured", unmeasured[rows])),
    Map(function(name, summary) new_predictor("burden", name, summary$count[rows]), names(summaries), summaries)
  )
}

# Each fold's values are those of the feature that best ranks the other folds, signed so that high means `level`.
# It is named after the feature that most folds chose.
best_feature <- function(cohort, rows, summaries, level, design) {
  rank_sum <- do.call(rbind, lapply(summaries, `[[`, "rank_sum"))
  size <- tabulate(design$group, ncol(rank_sum))
  is_case <- design$group_class == level
  contrasts <- vapply(seq_len(max(design$fold)), function(fold) {
    share <- function(side) (side & design$group_fold != fold) / max(1, sum(size[side & design$group_fold != fold]))
    share(is_case) - share(!is_case)
  }, numeric(length(size)))
  gain <- rank_sum %*% contrasts
  chosen <- apply(abs(gain), 2, which.max)
  at <- arrayInd(chosen, c(ncol(cohort), length(summaries)))
  values <- numeric(length(rows))
  for (fold in seq_along(chosen)) {
    held_out <- design$fold == fold
    column <- channel_column(cohort$channels[[at[fold, 2]]], at[fold, 1])
    values[held_out] <- sign(gain[chosen[fold], fold]) * column[rows[held_out]]
  }
  usual <- at[which.max(tabulate(match(chosen, chosen))), ]
  name <- c(colnames(cohort)[usual[1]], if (cohort$kind == "genomic") names(summaries)[usual[2]])
  new_predictor("feature", paste(name, collapse = " "), values)
}

channel_column <- function(channel, feature) {
  cells <- which(channel$feature == feature)
  cells <- cells[is.finite(channel$value[cells])]
  replace(numeric(length(channel$panel)), channel$sample[cells], channel$value[cells])
}
