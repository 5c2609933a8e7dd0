#' Search for a model's settings
#'
#' Cross-validates each candidate on the same folds and seeds, and chooses the best mean score. The test split takes no
#' part. For a cohort with no split, that is the one which [fit()][fit.tfgatenet_cohort] would make.
#'
#' The best candidate's score is optimistic, because it was chosen for that score. For an estimate, either [assess()]
#' the chosen model's fit on the test split, or give `outer_folds`: the search is then repeated within each outer fold's
#' training samples, and its choice is scored on the fold. A candidate that fails in any fold is not chosen.
#'
#' @param model A function that makes a model, such as `tf_gatenet`. By default that of [fit()][fit.tfgatenet_cohort].
#' @param grid A named list of values, of which every combination is a candidate; or a data frame with a row for each.
#'   A name is an argument of `model`, or else `epochs`, `patience`, `learning_rate` or `batch_size` of [fit_control()].
#' @param size For a random search, how many of the candidates to draw. At most 1000 are tried.
#' @param metric A metric of [assess()]. By default `auroc`, `macro_auroc`, `rmse` or `c_index`.
#' @param outer_folds `NULL`, or the folds of a nested cross-validation.
#' @param seed The seed of the folds and of the random search.
#' @inheritParams cross_validate
#' @return A list with the chosen `model`, ready for [fit()][fit.tfgatenet_cohort], and its `best` settings. With
#'   `outer_folds`, `nested` is as from [cross_validate()], and `choices` has each outer fold's candidate. `tidy()`
#'   gives each `candidate`, best first, with its settings, the `metric`'s mean (`estimate`) and `sd` over `n` folds,
#'   and `best`. `autoplot()` shows the folds' scores.
#' @examples
#' grid <- list(gate = c(TRUE, FALSE), epochs = c(2, 10))
#' tuned <- tune_model(example_cohort(), tf_gatenet, grid, folds = 3)
#' tuned
#' autoplot(tuned)
#' assess(fit(example_cohort(), tuned$model))
#' @export
tune_model <- function(cohort, model = NULL, grid, size = NULL, metric = NULL, folds = 5, repeats = 1,
                       outer_folds = NULL, seeds = 1, control = fit_control(),
                       BPPARAM = NULL, # nolint: object_name_linter.
                       seed = 1, covariates = NULL) {
  call <- environment()
  cohort <- checked_cohort(cohort)
  check_seed(seed)
  run <- new_run(seeds, control, BPPARAM, NULL, call)
  cohort <- prepare_split(cohort, call)
  cohort <- cohort[split_rows(cohort, c("train", "validation")), ]
  known <- metric_names(family_of(cohort$samples$outcome))
  metric <- metric %||% known[1]
  rlang::arg_match(metric, known)
  settings <- candidate_settings(grid, size, seed, call)
  models <- candidate_models(model %||% models_for(cohort)$default, settings, cohort, control, call)
  candidates <- lapply(models, with_covariates, covariates, cohort, call)
  search <- function(cohort) {
    search_candidates(new_plan(cohort, folds %||% NA, repeats, NULL, seed, call), candidates, metric, run, call)
  }
  result <- search(cohort)
  result[c("model", "best", "settings")] <- list(models[[result$chosen]], settings[[result$chosen]], settings)
  if (!is.null(outer_folds)) {
    outer <- new_plan(cohort, outer_folds, 1, NULL, seed, call)
    result <- c(result, nested_search(outer, search, candidates, run, seed, call))
  }
  structure(result, class = "tfgatenet_tuning")
}

# The `scores` of the folds, their `summary` for each candidate, and the number of the one `chosen`.
search_candidates <- function(plan, candidates, metric, run, call) {
  scores <- stack_rows(lapply(run_plan(plan, candidates, run, call)$runs, function(run) {
    list(candidate = as.integer(run$model), estimate = point_metrics(run$prediction, run$label, run$family)[[metric]])
  }))
  values <- unname(split(scores$estimate, factor(scores$candidate, seq_along(candidates))))
  summary <- tibble::tibble(
    metric = metric, estimate = vapply(values, mean_or_na, 0), sd = vapply(values, stats::sd, 0, na.rm = TRUE),
    n = vapply(values, function(folds) sum(!is.na(folds)), 0L)
  )
  merit <- summary$estimate * if (metric %in% lower_is_better) -1 else 1
  merit[lengths(values) < length(plan$splits) | summary$n < max(summary$n)] <- NA
  if (all(is.na(merit))) {
    cli::cli_abort("No candidate could be scored by {.field {metric}} in all the folds.", call = call)
  }
  list(
    description = plan$description, scores = scores, summary = summary, ranking = order(-merit),
    chosen = which.max(merit)
  )
}

nested_search <- function(plan, search, candidates, run, seed, call) {
  folds <- lapply(seq_along(plan$splits), function(k) {
    cohort <- split_of(plan, k)
    chosen <- suppressMessages(search(cohort[split_rows(cohort, c("train", "validation")), ]))$chosen
    one_split <- replace(plan, "splits", list(plan$splits[k]))
    done <- suppressMessages(run_plan(one_split, list("Tuned model" = candidates[[chosen]]), run, call))
    list(chosen = chosen, run = replace(done$runs[[1]], "split", k), failures = done$failures)
  })
  result <- list(runs = lapply(folds, `[[`, "run"), failures = stack_rows(lapply(folds, `[[`, "failures")))
  list(
    nested = structure(score_runs(result, plan, 0.95, 2000, seed), class = "tfgatenet_cross_validation"),
    choices = vapply(folds, `[[`, 0L, "chosen")
  )
}
