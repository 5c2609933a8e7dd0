# The roles of the columns of a plain table.

row_number_names <- c("idx", "index")
clinical_names <- c(
  "age", "sex", "gender", "bmi", "stage", "grade", "batch", "cohort", "plate",
  "outcome", "label", "class", "group", "diagnosis",
  "run", "run_order", "order", "injection", "injection_order", "injection_number", "run_number", "run_index", "run_id",
  "batch_id", "batch_number", "acquisition_order", "analysis_order", "time", "status", "event", "death", "dead",
  "censored", "censor", "vital_status", "days_to_death"
)
follow_up_pattern <- paste0(
  "^(os|pfs|dfs|dss|rfs|efs|pfi|dfi|ttp|surv|survival|overallsurvival|followup|fu|event|time)",
  "(time)?(days|weeks|months|years|status|state|event|toevent|censor)?$"
)

# Whether a column of this name is about the sample even if it holds numbers.
is_reserved <- function(names, extra = NULL) {
  known <- c(sample_id_names, "study", "split", row_number_names, clinical_names, extra)
  # A unit may follow, as in "Age (years)"; the chains of a lipid, as in "(18:1)", are no unit.
  key <- column_key(sub("\\s*[\\[(][^\\]):]*[\\])]$", "", names, perl = TRUE))
  column_key(names) %in% column_key(extra) | key %in% column_key(known) | grepl(follow_up_pattern, key, perl = TRUE) |
    is_person_name(key) | has_word(names, c("date", "dob", "yob", "year"))
}

# The position of the sample ids, or NA if the sheet has its own or they are the row numbers.
id_column <- function(sheet, filled, not_ids) {
  named <- find_name(replace(sheet$names, not_ids, ""), sample_id_names)
  if (!is.na(named) || !is.null(sheet$ids)) {
    return(named)
  }
  first <- which(filled)[1]
  if (!first %in% c(NA, not_ids) && may_be_ids(sheet, first)) first else NA
}

# Fractions are measurements, which must not be lost as ids.
may_be_ids <- function(sheet, at) {
  name <- sheet$names[at]
  is_person <- is_person_name(name) && !holds_labels(name, sheet$columns(at)[[1]])
  identifies <- is_person || column_key(name) %in% row_number_names
  (identifies || !is_reserved(name)) && all(sheet$value[, at] %% 1 == 0, na.rm = TRUE)
}

# A sheet whose rows are samples, as their `ids`, the positions of its `features`, and its other `columns` as written.
# With `clinical = TRUE` there are no features.
sort_columns <- function(sheet, outcome, clinical) {
  names <- sheet$names
  counts <- count_cells(sheet)
  filled <- nzchar(names) | counts$numbers + counts$words > 0
  declared <- column_key(names) %in% column_key(c(outcome, clinical[is.character(clinical)]))
  id <- id_column(sheet, filled, which(declared))
  open <- nzchar(names) & !seq_along(names) %in% id
  may_measure <- open & !declared & !is_reserved(names) & !isTRUE(clinical)
  is_text <- counts$numbers <= counts$words
  is_feature <- may_measure & !is_text
  is_date <- holds_date_serials(sheet$value, is_feature)
  is_feature <- is_feature & !is_date
  others <- which(open & !is_feature)
  text <- sheet$columns(c(others, stats::na.omit(id)))
  not_read <- function(ids, reason) new_provenance("feature", ids, "dropped", reason, file = sheet$file$name)
  list(
    ids = if (is.na(id)) sheet$ids %||% as.character(seq_len(nrow(sheet$value))) else as_id(text[[length(text)]]),
    has_ids = !is.na(id) || !is.null(sheet$ids),
    features = which(is_feature), columns = stats::setNames(text[seq_along(others)], names[others]),
    provenance = bind_provenance(
      not_read(sprintf("number %d", setdiff(which(filled & !nzchar(names)), id)), "no name"),
      not_read(names[may_measure & is_text & counts$numbers > 0], "mostly text, so kept as a clinical column"),
      not_read(names[is_date], "spreadsheet dates, so kept as a clinical column")
    )
  )
}

# A spreadsheet may save a date as its number of days since 1900. Whole numbers that all fall in the years 1990 to 2040
# are such dates where most of the `measured` columns have fractions. Among peak areas they cannot be told.
holds_date_serials <- function(values, measured) {
  unlike_dates <- function(x) colSums(x < 32874 | x > 51501 | x %% 1 != 0, na.rm = TRUE) > 0
  top <- utils::head(values, 10)
  fractional <- colSums(top %% 1 != 0, na.rm = TRUE) > 0
  dates <- measured & !unlike_dates(top) & sum(measured & fractional) >= sum(measured) / 2
  candidates <- values[, dates, drop = FALSE]
  replace(dates, dates, !unlike_dates(candidates) & count_numbers(candidates) >= 3)
}
