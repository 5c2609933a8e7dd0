# The sample table with the patient table joined to it: `ids`, the other `columns` as text, the `source`
# file of each column, and `file`.
read_clinical_tables <- function(sample_file, patient_file = NULL) {
  samples <- read_clinical_table(sample_file, "sample")
  if (length(samples$ids) == 0) {
    abort_file(sample_file, "has a header but no samples.")
  }
  patient <- find_name(names(samples$columns), patient_id_names)
  if (is.null(patient_file) || is.na(patient)) {
    return(samples)
  }
  patients <- read_clinical_table(patient_file, "patient")
  rows <- by_level(samples$columns[[patient]], function(ids) match(known_labels(ids), patients$ids))
  added <- !column_key(names(patients$columns)) %in% column_key(names(samples$columns))
  samples$columns <- c(samples$columns, lapply(patients$columns[added], `[`, rows))
  samples$source <- c(samples$source, patients$source[added])
  samples$provenance <- bind_provenance(samples$provenance, patients$provenance)
  samples
}

read_clinical_table <- function(file, unit) {
  id_columns <- list(sample = sample_id_names, patient = patient_id_names)[unit]
  header <- genomic_header(file, id_columns, stats::setNames(list(unit), paste0(toupper(unit), "_ID")))
  table <- text_table(file, header, seq_along(header$names))
  people <- setdiff(which(is_person_name(header$names)), header$at)
  lapply(table$text[people], check_decoded, file, "a patient id")
  keys <- stats::setNames(table$text[header$at], unit)
  check_decoded(keys[[unit]], file, paste("a", unit, "id"))
  ids <- as.character(keys[[unit]])
  rows <- sift_rows(length(ids), list(
    "repeated header" = repeated_headers(keys, header, file, table$line),
    "no id" = which(ids == ""),
    "repeated row" = if (anyDuplicated(ids)) which(data.table::rowidv(table$text) > 1)
  ))
  ids <- ids[rows$kept]
  if (anyDuplicated(ids)) {
    abort_file(file, "has rows that differ for one {unit}: {.val {first_few(unique(ids[duplicated(ids)]))}}.")
  }
  others <- setdiff(which(nzchar(header$names)), header$at)
  columns <- stats::setNames(lapply(table$text[others], `[`, rows$kept), mend_text(header$names[others]))
  file$delimiter <- header$delimiter
  list(
    ids = ids, columns = columns, source = rep(list(file), length(columns)), file = file,
    provenance = new_provenance(
      "record", keys[[unit]][rows$dropped], "dropped", rows$reason,
      file = file$name, line = table$line[rows$dropped]
    )
  )
}

known_labels <- function(labels) {
  replace(labels, is_missing_label(labels), NA)
}

# A column of numbers becomes numeric, unless they are codes with leading zeros or their decimal mark is unclear.
clinical_values <- function(column, file) {
  column <- recode(column, function(labels) mend_text(known_labels(labels)))
  numbers <- parse_numbers(levels(column))
  if (nlevels(column) == 0 || anyNA(numbers$value) || any(grepl("^0[0-9]|^[0-9]{16}", levels(column)))) {
    return(as.character(column))
  }
  tryCatch(settle_decimals(numbers, file, file$delimiter)[column], rlang_error = function(problem) as.character(column))
}

# The cohort's sample table for the `rows` of read_clinical_tables(), and the labels that it leaves out.
genomic_samples <- function(table, rows, study, options) {
  columns <- lapply(table$columns, `[`, rows)
  outcome <- genomic_outcome(columns, table$source, options, length(rows))
  roles <- take_roles(columns, table$ids[rows], options$outcome, options$call)
  samples <- list(sample = table$ids[rows], patient = NA, outcome = outcome$value, split = NA, study = study %||% NA)
  clinical <- Map(clinical_values, columns[roles$clinical], table$source[roles$clinical])
  samples <- c(utils::modifyList(samples, roles$samples), clinical)
  unlabelled <- which(is.na(outcome$value) & !is.na(outcome$text))
  list(
    table = tibble::as_tibble(stats::setNames(samples, make.unique(names(samples)))),
    provenance = bind_provenance(roles$provenance, new_provenance(
      "sample", samples$sample[unlabelled], "changed",
      sprintf("outcome \"%s\" is not one of the levels", outcome$text[unlabelled])
    ))
  )
}

sample_types <- c(primary = "primary", metastasis = "metastatic", metastatic = "metastatic")

# The outcome's `value`, and its `text` in the file.
genomic_outcome <- function(columns, sources, options, n) {
  if (names_survival(options$outcome)) {
    values <- survival_from_columns(columns, options$outcome, options$call)
    return(list(value = as_outcome(values, options$levels, options$call), text = rep(NA, n)))
  }
  positions <- stats::setNames(as.list(seq_along(columns)), names(columns))
  by_default <- is.null(options$outcome)
  at <- if (by_default) {
    match("sampletype", column_key(names(columns)))
  } else {
    outcome_column(positions, options$outcome, options$call)
  }
  if (is.na(at)) {
    if (!isTRUE(options$unlabelled)) {
      cli::cli_warn(c(
        "There is no {.field SAMPLE_TYPE} column, so no sample has an outcome.",
        i = "The cohort can be predicted. To fit it, name a column as {.arg outcome}."
      ))
    }
    return(list(value = factor(rep(NA, n), unique(sample_types)), text = NA))
  }
  check_decoded(columns[[at]], sources[[at]], "the outcome")
  text <- as.character(recode(columns[[at]], known_labels))
  levels <- options$levels
  values <- text
  if (by_default && all(label_key(levels) %in% sample_types)) {
    values <- unname(by_level(columns[[at]], function(labels) sample_types[label_key(labels)]))
    levels <- levels %||% unique(sample_types)
  } else if (is.null(levels) && is_continuous(chartr(",", ".", text))) {
    values <- settle_decimals(parse_numbers(text), sources[[at]], sources[[at]]$delimiter)
  }
  list(value = as_outcome(values, levels, options$call), text = text)
}
