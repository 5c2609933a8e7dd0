# The AUROC from which each check is flagged. How samples were collected and measured should say nothing of the
# outcome; biology may, so it is flagged only when it leaves a model little to add.
audit_limits <- c(
  study = 0.6, panel = 0.6, batch = 0.6, missingness = 0.6, spread = 0.7, burden = 0.7, feature = 0.9,
  clinical_missingness = 0.9
)
nearly_fixed <- 0.9

#' Look for shortcuts to the outcome
#'
#' Measures how far one simple thing alone predicts the outcome. A model that scores no better than the centre or the
#' batch may have learned only to recognise it. [fit()] says so when an AUROC here reaches 0.9.
#'
#' | `check` | What predicts | Flagged from |
#' |---|---|---|
#' | `study` | The `study` column | 0.6 |
#' | `panel` | The gene panel of each channel | 0.6 |
#' | `batch` | Each batch column; a run order is cut into ten blocks | 0.6 |
#' | `missingness` | The number of cells not measured; for metabolites, zeros too | 0.6 |
#' | `spread` | How far a sample's metabolites lie from their medians | 0.7 |
#' | `burden` | The number of altered genes in each channel, or the total abundance | 0.7 |
#' | `feature` | The best single feature, with `NA` read as 0 | 0.9 |
#' | `clinical_missingness` | Whether a clinical column is filled in | 0.9 |
#'
#' Each AUROC is cross-validated in five folds that keep a patient's samples together. The outcome's rate in each
#' batch, the direction of a number and the choice of the best feature are all learned without the fold that scores
#' them, so that neither many batches nor many features inflate it. The 95% interval is Newcombe's score interval on
#' the numbers of patients, with its variance doubled to allow for the shared folds, and a check is flagged only if
#' it lies above 0.5. A check that does not vary is omitted.
#'
#' With more than two levels, each is set against the rest. A continuous outcome is cut at its median. For survival
#' the AUROC is Harrell's C-index, and the rules are learned from log-rank scores. Samples with no outcome or no signal
#' are left out, as is a study that [split_cohort()] would leave out.
#'
#' @param cohort A cohort with an outcome.
#' @param batch Names of the columns of [sample_table()] that say where or when a sample was measured. By default,
#'   those with a word such as `batch`, `plate`, `run`, `centre` or `platform` in their name.
#' @param seed A whole number, for the folds.
#' @param x,object An audit.
#' @param ... Must be empty.
#' @return An audit. `tidy()` gives a row a check and outcome level, strongest first: `check`, `variable`, `level`,
#'   `samples`, `auroc`, `conf_low`, `conf_high` and `flagged`. `autoplot()` draws them.
#' @examples
#' cohort <- example_cohort()
#' plate <- rank(sample_table(cohort)$outcome) %/% 100
#' sample_table(cohort) <- data.frame(sample = rownames(cohort), plate)
#' audit <- audit_cohort(cohort)
#' audit
#' autoplot(audit)
#' @export
audit_cohort <- function(cohort, batch = NULL, seed = 1) {
  cohort <- checked_cohort(cohort)
  check_seed(seed)
  cohort <- with_people_joined(cohort)
  samples <- cohort$samples
  unknown <- setdiff(batch, names(samples))
  if (length(unknown) > 0) {
    cli::cli_abort("Unknown {.arg batch}: the sample table has no column {.val {unknown}}.")
  }
  left_out <- why_unaudited(cohort)
  rows <- which(is.na(left_out))
  checks <- audit_rows(cohort, rows, batch, setdiff(names(samples), sample_columns), seed)
  if (is.null(checks)) {
    cli::cli_abort("An audit needs an outcome with two or more patients on each side. See {.fn as_cohort}.")
  }
  structure(list(checks = checks, samples = length(rows), left_out = c(table(left_out))), class = "tfgatenet_audit")
}

# Says so if something alone nearly fixes the outcome of these `rows`.
inform_confounding <- function(cohort, rows) {
  checks <- audit_rows(cohort, rows, NULL, NULL, seed = 1)
  fixing <- which(checks$flagged & checks$auroc >= nearly_fixed)
  if (length(fixing) > 0) {
    # The design is named before the biology that it may explain.
    worst <- checks[fixing[which.min(match(checks$check[fixing], names(audit_limits)))], ]
    cli::cli_inform(c("!" = paste0(
      "The outcome is nearly fixed by {describe_checks(worst)} alone (AUROC ", sprintf("%.2f", worst$auroc), "), ",
      "which a model may learn in place of all else. See audit_cohort()."
    )))
  }
}

describe_checks <- function(checks) {
  name <- sub("_", " ", checks$check)
  ifelse(tolower(checks$variable) == name, name, paste0(name, " (", checks$variable, ")"))
}

# The checks to show, labelled: all that are flagged, and the strongest three of each kind.
shown_checks <- function(audit) {
  checks <- audit$checks
  checks$label <- describe_checks(checks)
  if (length(unique(checks$level)) > 1) {
    checks$label <- paste0(checks$label, ": ", checks$level)
  }
  checks[checks$flagged | data.table::rowid(checks$check) <= 3, ]
}

#' @exportS3Method print tfgatenet_audit
print.tfgatenet_audit <- function(x, ...) {
  checks <- shown_checks(x)
  hidden <- nrow(x$checks) - nrow(checks)
  cli::cat_line(c(
    sprintf("<cohort audit> %d samples; %d of %d checks flagged", x$samples, sum(checks$flagged), nrow(x$checks)),
    if (length(x$left_out) > 0) paste("Left out:", toString(paste(x$left_out, names(x$left_out)))),
    "Cross-validated AUROC (95% interval) of each alone:",
    trimws(which = "right", sprintf(
      "  %s  %.2f (%.2f-%.2f)  %s", format(checks$label), checks$auroc, checks$conf_low, checks$conf_high,
      ifelse(checks$flagged, ifelse(checks$auroc >= nearly_fixed, "flagged: nearly fixes the outcome", "flagged"), "")
    )),
    if (hidden > 0) sprintf("  and %d weaker: see tidy()", hidden)
  ))
  invisible(x)
}

#' @rdname audit_cohort
#' @export
tidy.tfgatenet_audit <- function(x, ...) {
  rlang::check_dots_empty()
  x$checks
}

# For each sample, why it takes no part in an audit, or NA.
why_unaudited <- function(cohort) {
  data.table::fcase(
    is.na(cohort$samples$outcome), "with no outcome",
    is_blank_sample(cohort), "with no signal",
    suppressMessages(is_set_aside(cohort$samples)), "outside the split"
  )
}
