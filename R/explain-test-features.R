#' Test single genes and metabolites
#'
#' Is each feature related to the outcome, beside the covariates and, for alterations, the burden? No network is needed.
#'
#' @section Effects:
#' `effect` is the feature's coefficient in a logistic, linear or Cox regression: a log odds ratio, a difference in the
#' outcome or a log hazard ratio. It is for an altered gene against an unaltered one, or for one standard deviation of a
#' measurement's normal scores. Two classes give the odds of the second. Of several classes, each is set against the
#' rest; the row shows the strongest, and its p-value and interval allow for that choice.
#'
#' The 500 strongest features with p under 0.05 get a full logistic or Cox fit. The others, those of matched classes and
#' those whose fit has no finite answer, are fitted with the other coefficients held fixed and a normal prior of
#' standard deviation 2.5. Intervals are Wald's, so for a few carriers trust the p-value where the two disagree.
#'
#' @section Samples and adjustments:
#' All samples with an outcome and every covariate take part, whatever their split. So features chosen here must not be
#' judged on the cohort's test samples.
#'
#' * **Patients.** A patient's samples with one outcome count once: measurements are averaged, and alterations are those
#'   of the first sample by id. A patient with several outcomes, as before and after treatment, is compared with
#'   themselves. For survival, the samples with the longest follow-up are used.
#' * **Studies and batches.** Samples are compared within `study`, within any column with `batch` or `plate` in its
#'   name, and within `strata`. A study or batch that leaves under a tenth of the outcome's variation cannot be told
#'   from it. It is then not adjusted for, with a warning, unless it is named in `strata`.
#' * **Alterations** are present or absent, and are adjusted for each assay's burden and for the gene panel. A gene says
#'   nothing about a sample whose panel lacks it.
#' * **Measurements** enter as normal scores of their ranks, with values below detection lowest and missing ones left
#'   out. Normalise them for library size or dilution first.
#'
#' P-values come from score tests with a saddlepoint approximation, which holds for rare alterations and for few cases.
#' For alterations and classes they have a continuity correction.
#'
#' @param x A cohort, or a fit, whose cohort, inputs and covariates are then used.
#' @param covariates Names of columns of [sample_table()] to adjust for. Numbers enter linearly. Given a fit, the
#'   default is its own, and `character()` is none.
#' @param strata Names of columns of [sample_table()] within whose values samples are compared, such as matched sets or
#'   centres.
#' @return A tibble with a row for each feature and assay that varies, strongest first: `feature`, `assay`, `effect`,
#'   its 95% interval `conf_low` and `conf_high`, `p_value`, Benjamini and Hochberg's `q_value`, and the `level` whose
#'   odds the effect is on.
#' @seealso [test_pathways()], [autoplot.tfgatenet_feature_test()]
#' @examples
#' test_features(example_cohort())
#' @export
test_features <- function(x, covariates = NULL, strata = NULL) {
  call <- environment()
  study <- tested_study(x, covariates, strata, call)
  table <- best_by_key(tested_blocks(study, feature_tests, call), c("feature", "assay"))
  margin <- table$error * stats::qt(1 - 0.025 / table$tries, table$df)
  new_test_table(tibble::tibble(
    table[c("feature", "assay", "effect")], conf_low = table$effect - margin, conf_high = table$effect + margin,
    p_value = table$p_value, q_value = stats::p.adjust(table$p_value, "BH"), level = table$level
  ), study, "tfgatenet_feature_test")
}

most_refits <- 500

feature_tests <- function(block) {
  regression <- block$rows$regression
  null <- block$null
  scores <- score_columns(block$x, null, 0, regression$step * block$scoring$counted)
  effects <- regression$effects(block$x, null, scores)
  strong <- first_few(order(-abs(scores$z)), regression$refits(null) * min(most_refits, sum(abs(scores$z) > 1.96)))
  columns <- centred_within(as.matrix(block$x[, strong, drop = FALSE]), null$stratum)
  for (k in seq_along(strong)) {
    full <- regression$fit(block$y, cbind(columns[, k], null$design), null$stratum)
    # Where the likelihood has no maximum, the error outgrows the coefficient.
    if (isTRUE(full$errors[1] > 0 && full$errors[1] < abs(full$coefficients[1]))) {
      effects$estimate[strong[k]] <- full$coefficients[1]
      effects$error[strong[k]] <- full$errors[1]
    }
  }
  tibble::tibble(
    feature = block$feature, assay = block$assay, effect = effects$estimate, error = effects$error,
    df = effects$df %||% Inf, p_value = 2 * stats::pnorm(-abs(scores$z)), level = block$level
  )[scores$variance > 0, ]
}
