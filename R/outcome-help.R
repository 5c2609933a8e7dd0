#' Multiclass, continuous and survival outcomes
#'
#' The cohort's outcome decides what a model learns; the calls are the same for all. For any outcome but two classes, a
#' network's heads add up, in the paper presets too, and the epoch with the least validation loss is kept. Every
#' [baseline_model()] takes every outcome, except that the SVM does not take survival.
#'
#' | | Multiclass | Continuous | Survival |
#' |---|---|---|---|
#' | Given as | A factor, or `levels` | Numbers | `c(time = , event = )`, or a `Surv` |
#' | Loss | Cross-entropy | Squared error | Cox's partial likelihood |
#' | `predict()` | `.pred_<level>`, `.pred_class` | `.pred` | `.pred_linear_pred`, curves in `.pred` |
#' | `assess()` | `macro_auroc`, `accuracy`, `log_loss` | `rmse`, `mae`, `r_squared` | `c_index` |
#' | SHAP values add up to | One class's probability | `.pred` | `.pred_linear_pred` |
#'
#' Splits and folds are stratified by class, by quartile, or by event. `macro_auroc` is the mean, over the classes that
#' are present, of each one's AUROC against the rest. `r_squared` is 1 less the squared error over the variance, and is
#' negative for a model worse than the mean. [node_importance()] is the mean over the classes.
#'
#' @section Survival:
#' An event is 1, `TRUE`, `yes`, `dead` or cBioPortal's `1:DECEASED`, and censoring is their opposite. The
#' [sample_table()] shows a censored time as `43+`, and `as.matrix()` of its outcome has `time` and `status`.
#'
#' Ties follow Efron's rule. Risk sets are those within a batch, so a `batch_size` of the whole cohort gives the exact
#' partial likelihood. `.pred_linear_pred` is the log hazard relative to the mean of the samples that were learned from.
#' **Higher means an earlier event**, as in `survival::coxph()`; tidymodels reverses that sign by default.
#' `type = "survival"` gives for each sample a table of `.eval_time` and `.pred_survival`, from Breslow's baseline
#' hazard on those samples, by default at the times of their events, or at 1000 of those if there are more. It is `NA`
#' after their last follow-up. `c_index` is Harrell's.
#'
#' @section Explanations and calibration:
#' Every explanation and [calibrate_model()] serve every outcome. With several classes, `level` chooses the one that
#' [shap_values()], [attribution_flow()] and [gate_values()] follow. Where a table or plot needs two groups, a
#' continuous outcome is cut at its median, into the `lower half` and the `upper half`. Survival is cut into
#' `later or no event` and `earlier event`: one that came before the Nelson-Aalen cumulative hazard reached 1. Both cuts
#' are among the samples that are explained.
#'
#' @section For two classes only:
#' A probability `threshold`, and ROC, precision-recall and decision curves.
#'
#' @examples
#' cohort <- example_cohort()
#' samples <- sample_table(cohort)
#' months <- rexp(nrow(samples), as.integer(samples$outcome)^3 / 100)
#' sample_table(cohort) <- data.frame(
#'   sample = samples$sample, months = pmin(months, 60), died = months < 60
#' )
#' model <- fit(as_cohort(cohort, c(time = "months", event = "died")), seeds = 1:2)
#' assess(model)
#' predict(model, cohort[1, ], type = "survival", eval_time = c(12, 24))$.pred
#' @name outcomes
NULL
