#' Read a table of metabolites, expression or protein
#'
#' Reads a CSV, TSV or Excel table, perhaps gzipped, as people save it: with a title above the header, semicolons and
#' decimal commas, blank rows or labels in mixed case. What cannot be told for certain gives an error.
#'
#' Names below match in any letter case, ignoring spaces, `.` and `_`.
#'
#' * **Ids** are the first found of `sample_id`, `sample`, `samples`, `id` and `name`. Otherwise they are the first
#'   column, unless it is clinical or holds fractions, or else the row numbers. They are text, so `007` is not `7`.
#' * A column named for a person, `study` and `split` have the roles that the section below gives them.
#' * **Features** are the other columns in which most cells that are not null are numbers. Columns such as `age`, `sex`,
#'   `bmi`, `stage`, `batch`, `group`, `run_order`, `os_months` and `status` are always clinical. So are dates
#'   that a spreadsheet saved as numbers, such as 45292, if most features have fractions. Name any other clinical number
#'   in `clinical`, or a model will take it for a metabolite.
#' * **Null** cells are `NA`: empty, `-`, `NA`, `N/A`, `NaN`, `null` and the like. So is other text, with a warning.
#'   Zeros stay zeros.
#' * **Below detection** are `ND`, `N.D.`, `NF`, `BLQ`, `BDL`, and `<` before `LOD`, `LOQ`, `LLOQ` or a number. They
#'   count as measurements, and models take them as low values. [feature_matrix()] shows them as `NA`.
#' * A row of units under the header, and totals and notes under the table, are dropped.
#' * Repeated ids and names keep their values, with suffixes (`S1`, `S1.1`). The repeats of an id share a patient.
#'
#' With `features_in = "rows"` the header has the sample ids, and the rules apply to the rows, so that a row of labels
#' may stand under the ids, as in MetaboAnalyst. Columns that describe the features, such as `HMDB`, `KEGG` and `m/z`,
#' go to the [feature_table()].
#'
#' A text file may have 50 GB and a billion values, and a workbook 2 GB once unpacked.
#'
#' @section Patients and splits:
#' These rules are the same in every reader, in [as_cohort()] and in `sample_table<-`.
#'
#' A column named for a person gives `patient`, whose samples stay in one part of every split. Such names are
#' `patient`, `subject`, `participant`, `donor`, `individual`, `case`, `animal` or `mouse`, perhaps with `id`, `no`,
#' `number`, `code` or `barcode`, and the likes of `USUBJID` and `case_submitter_id`. The outcome, or a `case` column
#' of labels, is no person. Of several such columns, any that joins two samples keeps them together. [provenance()]
#' names the column.
#'
#' `split` is `train` (or `training`), `validation` (`valid`, `val`, `dev`, `tuning`) or `test` (`testing`, `holdout`,
#' `external`), in any letter case, or empty. Any other word is an error, unless the column is plainly something else,
#' such as an injector's split ratio. A column `set`, `dataset` or `partition` that holds only these words, and marks
#' test samples, serves as well.
#'
#' @param path A file. In a workbook, the first sheet with the `outcome` column is read.
#' @param outcome The name of the outcome's column, here or in `samples`. By default a column called `outcome`, if
#'   there is one. New patients need none. For survival, two names as `c(time = , event = )`.
#' @param samples A sample sheet, as a file or data frame, joined by id. All of its columns are clinical. A sample that
#'   it lacks stays, with outcome `NA`.
#' @param features_in `"columns"` or `"rows"`.
#' @param clinical Names of more columns that are not features.
#' @param encoding The encoding of the text files, such as `"windows-1252"`.
#' @param assay What the table holds: `"abundance"` for metabolites, or `"expression"`, `"protein"` or `"methylation"`
#'   for [measurements] of genes. If it is not given and the features are named as genes are, that is an error.
#' @inheritParams as_cohort
#' @return A cohort. [provenance()] lists what was dropped or changed.
#' @examples
#' file <- tempfile(fileext = ".csv")
#' writeLines(
#'   c("Sample;Group;Age;alanine;citrate", "001;Healthy;58;1,5;ND", "002;Tumour;61;2,25;40"),
#'   file
#' )
#' cohort <- read_cohort(file, outcome = "group")
#' cohort
#' feature_matrix(cohort)
#' @export
read_cohort <- function(path, outcome = NULL, levels = NULL, samples = NULL, features_in = "columns", clinical = NULL,
                        encoding = "UTF-8", assay = "abundance") {
  call <- environment()
  check_string(path)
  if (!is.null(outcome)) {
    check_outcome_name(outcome)
  }
  by_column <- rlang::arg_match(features_in, c("columns", "rows")) == "columns"
  wanted <- if (by_column) function(names) is_reserved(names, c(outcome, clinical)) else is_annotation
  sheet <- without_asides(read_sheet(path, if (by_column && is.null(samples)) outcome[1], wanted, encoding, call))
  provenance <- sheet$provenance
  if (by_column) {
    check_not_label_row(sheet, outcome[1])
  } else {
    sheet <- samples_from_columns(sheet)
  }
  elsewhere <- outcome[!label_key(outcome) %in% label_key(sheet$names)]
  labels <- sample_sheet(samples, if (length(elsewhere) > 0) elsewhere[[1]], encoding, call)
  files <- file_provenance(c(path, if (is.character(samples)) samples))
  provenance <- bind_provenance(files, provenance, labels$provenance)
  as_assay(table_cohort(sheet, labels, outcome, levels, clinical, provenance, call), assay, chosen = !missing(assay))
}

# The search for the outcome's column also finds the label row of a table whose samples are in columns.
check_not_label_row <- function(sheet, outcome) {
  names <- label_key(sheet$names[nzchar(sheet$names)])
  if (names[1] %in% label_key(outcome) && length(names) > 3 && all(names[-1] %in% names[duplicated(names)])) {
    abort_file(
      sheet$file, "has a row, not a column, called {.val {outcome}}.",
      i = "If its samples are in columns, give {.code features_in = \"rows\"}."
    )
  }
}

sample_sheet <- function(samples, outcome, encoding, call) {
  if (is.data.frame(samples)) {
    frame_sheet(samples, "samples", call)
  } else if (rlang::is_string(samples)) {
    without_asides(read_sheet(samples, outcome, nzchar, encoding, call))
  } else if (!is.null(samples)) {
    cli::cli_abort("{.arg samples} must be a file or a data frame, not {.cls {class(samples)}}.", call = call)
  }
}

# `sheet` has a row a sample, and so has `labels`, if there is such a sheet.
table_cohort <- function(sheet, labels, outcome, levels, clinical, provenance, call) {
  check_clinical(clinical, c(sheet$names, labels$names), call)
  name <- if (rlang::is_string(outcome) || names_survival(outcome)) outcome
  table <- sort_columns(sheet, name, clinical)
  abundance <- sheet_abundance(sheet, table$features, table$ids, tidy_annotations(sheet$annotations))
  own <- describe_samples(table$columns, sheet, name, abundance$shapes)
  joined <- if (!is.null(labels)) join_sample_sheet(table$ids, labels, name)
  written <- c(joined$written, own$written)
  roles <- take_roles(written, table$ids, name, call)
  typed <- c(joined$typed, own$typed)
  # Levels that are given as text are matched against the cells as written.
  labelled <- table_outcome(if (is.character(levels)) written else typed, table$ids, outcome, levels, call)
  roles$samples$outcome <- labelled$outcome
  provenance <- bind_provenance(provenance, table$provenance, joined$provenance, roles$provenance, labelled$provenance)
  abundance_cohort(abundance, roles$samples, typed[roles$clinical], provenance, call)
}

check_clinical <- function(clinical, names, call) {
  unknown <- clinical[!column_key(clinical) %in% column_key(names)]
  if (length(unknown) > 0) {
    cli::cli_abort("Unknown {.arg clinical}: there is no column {.val {unknown}}.", call = call)
  }
}

# A sheet's clinical columns, as `written` and `typed`.
describe_samples <- function(columns, sheet, outcome, shapes = FALSE) {
  vital <- column_key(names(columns)) %in% column_key(c(outcome %||% "outcome", "study", "split")) |
    is_person_name(names(columns))
  for (at in which(vital & vapply(columns, is.character, TRUE))) {
    check_decoded(columns[[at]], sheet$file, paste("the column", names(columns)[at]))
  }
  list(written = columns, typed = lapply(columns, as_clinical, sheet$delimiter, shapes))
}

join_sample_sheet <- function(ids, labels, outcome) {
  table <- sort_columns(labels, outcome, clinical = TRUE)
  if (!table$has_ids) {
    abort_file(labels$file, "has no sample ids. Call their column {.field sample}.")
  }
  check_sample_ids(table$ids, labels)
  rows <- match_repeats(ids, table$ids)
  if (all(is.na(rows))) {
    abort_file(
      labels$file, "names none of the samples: it has ids such as {.val {table$ids[1]}}, not {.val {ids[1]}}.",
      i = "If the table has its samples in columns, give {.code features_in = \"rows\"}."
    )
  }
  check_one_row_each(table, rows, labels$file)
  joined <- lapply(describe_samples(table$columns, labels, outcome), lapply, `[`, rows)
  joined$provenance <- unmatched_provenance(ids, table$ids, rows, labels$file$name)
  joined
}

# A second row for a sample that was measured once is harmless only if it says the same.
check_one_row_each <- function(table, rows, file) {
  spare <- setdiff(which(table$ids %in% table$ids[rows]), rows)
  differing <- spare[!duplicated(data.table::as.data.table(c(list(table$ids), unname(table$columns))))[spare]]
  if (length(differing) > 0) {
    abort_file(file, "has rows that disagree for sample {.val {first_few(table$ids[differing])}}.")
  }
}

# The samples' `outcome`, and the `provenance` of labels outside `levels`. An `outcome` of NA asks for none.
table_outcome <- function(columns, ids, outcome, levels, call) {
  if (identical(outcome, NA)) {
    return(NULL)
  }
  table <- tibble::new_tibble(c(columns, list(sample = make.unique(ids))), nrow = length(ids))
  if (is.null(outcome) && (!is.null(levels) || "outcome" %in% label_key(names(columns)))) {
    outcome <- "outcome"
  }
  labels <- outcome_values(outcome, table, call) %||% rep(NA, length(ids))
  outcome <- as_outcome(labels, levels, call)
  lost <- which(is.na(outcome) & !is_missing_label(labels))
  reason <- sprintf("outcome \"%s\" is not one of the levels", labels[lost])
  list(outcome = outcome, provenance = new_provenance("sample", make.unique(ids)[lost], "changed", reason))
}
