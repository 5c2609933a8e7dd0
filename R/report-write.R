#' Write a report on a fit
#'
#' One HTML page to hand to a colleague, with its figures inside. Writing it needs no pandoc, network or data folder,
#' and reading it only a browser.
#'
#' | Section | Content |
#' |---|---|
#' | Cohort | The split, the files that were read, what was dropped or changed, and [audit_cohort()] |
#' | Performance | [assess()] with 95% intervals, its curves, and each sample's prediction |
#' | Calibration | Observed against predicted, in groups of equal size, for every kind of [outcome][outcomes] |
#' | Explanations | [node_importance()] and [shap_values()] on at most 200 samples; a baseline's largest coefficients |
#' | Model | Its layers and learning curves, or a baseline's settings |
#' | Methods | A paragraph for a manuscript, with versions, references and the terms of public data |
#'
#' A part that does not apply, such as performance without test samples, says why. **The page names samples and gives
#' their outcomes**, so share it only as you would share those.
#'
#' @param fit A fit.
#' @param file The path of the page, in a folder that exists. An HTML file there is replaced once the new page is
#'   complete; any other file is refused.
#' @param title The page's title. By default the name of the model.
#' @param cohort Another cohort with an outcome, on which to judge and explain the fit in place of its test samples. As
#'   in [assess()], patients that the fit has seen are left out.
#' @return `file`, invisibly.
#' @examples
#' model <- fit(example_cohort(), seeds = 1:2)
#' file <- write_report(model, tempfile(fileext = ".html"), title = "A simulated study")
#' if (interactive()) browseURL(file)
#' @export
write_report <- function(fit, file, title = NULL, cohort = NULL) {
  call <- environment()
  fit <- checked_fit(fit)
  check_string(file)
  title <- title %||% fit$name
  check_string(title)
  if (!is.null(cohort)) {
    cohort <- checked_cohort(cohort)
  }
  target <- report_target(file, call)
  write_whole(charToRaw(report_page(fit, title, cohort, call)), target, call)
  invisible(file)
}

# The file to write, with links followed.
report_target <- function(file, call) {
  target <- normalizePath(file, mustWork = FALSE)
  problem <- if (dir.exists(target) || grepl("[/\\]$", file)) {
    "it is a folder"
  } else if (!dir.exists(dirname(target))) {
    "its folder does not exist"
  } else if (file.access(dirname(target), 2) != 0) {
    "its folder is not writable"
  } else if (nchar(basename(target), "bytes") > 255) {
    "its name is too long"
  } else if (file.exists(target) && !is_html_file(target)) {
    "it exists, and is not an HTML file"
  } else if (file.exists(target) && file.access(target, 2) != 0) {
    "it is read-only"
  }
  if (!is.null(problem)) {
    cli::cli_abort("Cannot write {.file {file}}: {problem}.", call = call)
  }
  target
}

html_doctype <- "<!DOCTYPE html>"

is_html_file <- function(file) {
  start <- charToRaw(html_doctype)
  grepl("[.]html?$", file, ignore.case = TRUE, useBytes = TRUE) ||
    (file.size(file) > 0 && identical(readBin(file, "raw", length(start)), start))
}
