# What benchmark_models() and cross_validate() share: the tables of the `runs` of run_plan().
score_runs <- function(result, plan, conf_level, resamples, seed) {
  runs <- result$runs
  predictions <- stack_rows(lapply(runs, function(run) {
    c(
      run_ids(run, plan, length(run$label)), run$samples[c("sample", "patient", "study")],
      list(label = run$label, prediction = run$prediction)
    )
  }))
  fits <- stack_rows(lapply(runs, function(run) metric_rows(run, plan, run$prediction)))
  seeds <- stack_rows(unlist(lapply(runs, function(run) {
    lapply(seq_along(run$seeds), function(k) metric_rows(run, plan, run$by_seed[, k], run$seeds[k]))
  }), recursive = FALSE))
  scores <- list(
    description = plan$description, overlap = plan$overlap, splits = length(plan$splits), conf_level = conf_level,
    family = runs[[1]]$family, inflation = if (is.null(plan$overlap)) 1 else fold_inflation,
    levels = levels(plan$cohort$samples$outcome), models = unique(fits$model), predictions = predictions, fits = fits,
    seeds = seeds, failures = result$failures[names(result$failures) != "variant"]
  )
  scores$metrics <- stack_rows(lapply(scores$models, summarise_model, scores, resamples, seed))
  scores
}

run_ids <- function(run, plan, rows) {
  lapply(c(model = run$model, split_table(plan, run$split), round = plan$splits[[run$split]]$round), rep, rows)
}

metric_rows <- function(run, plan, prediction, seed = NULL) {
  metrics <- point_metrics(prediction, run$label, run$family)
  c(
    run_ids(run, plan, length(metrics)), if (!is.null(seed)) list(seed = rep(seed, length(metrics))),
    list(metric = names(metrics), estimate = unname(metrics))
  )
}

# On one split the units are seeds, as in the papers; otherwise they are folds.
unit_scores <- function(scores) {
  if (scores$splits == 1) scores$seeds else scores$fits
}

summarise_model <- function(model, scores, resamples, seed) {
  predictions <- scores$predictions[scores$predictions$model == model, ]
  overall <- summarise_resamples(pooled_resamples(predictions, scores, resamples, seed), scores$conf_level)
  units <- unit_scores(scores)
  units <- units[units$model == model & !is.na(units$estimate), ]
  values <- unname(split(units$estimate, factor(units$metric, overall$metric)))
  tibble::tibble(
    model = model, metric = overall$metric, estimate = vapply(values, mean_or_na, 0), sd = vapply(values, stats::sd, 0),
    n = lengths(values), pooled = overall$estimate, pooled_low = overall$conf_low, pooled_high = overall$conf_high
  )
}

# The predictions of each round, for the samples that every round has, in one order.
matched_rounds <- function(predictions) {
  rounds <- split(predictions, predictions$round)
  shared <- sort(Reduce(intersect, lapply(rounds, `[[`, "sample")), method = "radix")
  lapply(rounds, function(round) round[match(shared, round$sample), ])
}

# As outcome_metrics(), averaged over rounds. A patient has the same weights in each round and for each model.
pooled_resamples <- function(predictions, scores, resamples, seed, rival = FALSE) {
  mean_of(lapply(matched_rounds(predictions), function(round) {
    outcome_metrics(scores$family, round, resamples, seed, inflation = scores$inflation, rival = rival)
  }))
}

score_table <- function(x, what) {
  table <- x[[if (what == "folds") "fits" else what]]
  if (what == "predictions") {
    family <- family_named(x$family)
    predicted <- table$prediction
    columns <- if (family$thresholded) list(probability = predicted) else family$columns(predicted, x$levels)
    table <- tibble::tibble(table[names(table) != "prediction"], !!!columns)
    table$outcome <- family$as_outcome(table$label, x$levels)
  }
  table[setdiff(names(table), c("round", "label", if (x$splits == 1) c("repetition", "fold")))]
}

print_means <- function(x) {
  shown <- family_named(x$family)$shown
  cells <- sprintf("%.3f (%.3f)", x$metrics$estimate, x$metrics$sd)
  columns <- split(sub(" (NA)", "", cells, fixed = TRUE), x$metrics$metric)[shown]
  print_table(
    paste("Mean (SD) over", if (x$splits == 1) "seeds" else "folds"),
    tibble::tibble(model = x$models, !!!stats::setNames(columns, metric_titles[shown]))
  )
}

with_interval <- function(estimate, low, high, sign = "") {
  sprintf(gsub("%", paste0("%", sign), "%.3f [%.3f, %.3f]", fixed = TRUE), estimate, low, high)
}
