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
  table <- cell_table(cohort, rows)
  summaries <- lapply(table$cells, summarise_channel, design$group, length(design$group_fold), ncol(cohort))
  signals <- space_of(cohort)$signals(table, summaries)
  predictors <- c(
    list(new_predictor("study", "study", factor(samples$study))),
    panel_predictors(table, samples),
    batch_predictors(samples, batch),
    do.call(c, Map(function(check, traits) Map(new_predictor, check, names(traits), traits), names(signals), signals)),
    lapply(clinical, function(name) new_predictor("clinical_missingness", name, is_gap(samples[[name]])))
  )
  predictors <- Filter(function(predictor) data.table::uniqueN(predictor$values, na.rm = TRUE) > 1, predictors)
  checks <- data.table::rbindlist(lapply(names(design$targets), function(level) {
    contrast <- design$targets[[level]]$contrast
    scored <- lapply(predictors, function(predictor) {
      score_check(predictor, held_out_scores(predictor$values, contrast, design$fold), level, design)
    })
    best <- best_feature(table, summaries, level, design, space_of(cohort))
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

panel_predictors <- function(table, samples) {
  panels <- lapply(table$cells, `[[`, "panel")
  panels <- c(panels, lapply(samples[has_word(names(samples), "panel")], as_batches))
  panels <- lapply(panels[!duplicated(lapply(panels, function(panel) match(panel, panel)))], factor)
  Map(new_predictor, "panel", names(panels), panels)
}

batch_predictors <- function(samples, batch) {
  batch <- batch %||% names(samples)[has_word(names(samples), batch_words)]
  lapply(batch, function(name) new_predictor("batch", name, as_batches(samples[[name]])))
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

# Each fold's values are those of the feature that best ranks the other folds, signed so that high means `level`.
# It is named after the feature that most folds chose.
best_feature <- function(table, summaries, level, design, space) {
  rank_sum <- do.call(rbind, lapply(summaries, `[[`, "rank_sum"))
  size <- tabulate(design$group, ncol(rank_sum))
  is_case <- design$group_class == level
  contrasts <- vapply(seq_len(max(design$fold)), function(fold) {
    share <- function(side) (side & design$group_fold != fold) / max(1, sum(size[side & design$group_fold != fold]))
    share(is_case) - share(!is_case)
  }, numeric(length(size)))
  gain <- rank_sum %*% contrasts
  chosen <- apply(abs(gain), 2, which.max)
  at <- arrayInd(chosen, c(length(table$features), length(summaries)))
  values <- numeric(table$samples)
  for (fold in seq_along(chosen)) {
    held_out <- design$fold == fold
    column <- channel_column(table$cells[[at[fold, 2]]], at[fold, 1])
    values[held_out] <- sign(gain[chosen[fold], fold]) * column[held_out]
  }
  usual <- at[which.max(tabulate(match(chosen, chosen))), ]
  new_predictor("feature", space$input_name(table$features[usual[1]], names(summaries)[usual[2]]), values)
}

channel_column <- function(channel, feature) {
  cells <- which(channel$feature == feature)
  cells <- cells[is.finite(channel$value[cells])]
  replace(numeric(length(channel$panel)), channel$sample[cells], channel$value[cells])
}
