json_exports <- function(file) {
  json <- read_json_file(file)
  if (any(c("METABOLOMICS WORKBENCH", "SUBJECT_SAMPLE_FACTORS", data_sections) %in% names(json))) {
    return(list(mwtab_json_export(file, json)))
  }
  records <- rest_records(json)
  fields <- if (length(records) > 0) names(records[[1]])
  study <- stats::na.omit(record_field(records, "study_id"))
  if (all(c("metabolite_name", "DATA") %in% fields)) {
    analysis <- record_field(records, "analysis_id")
    lapply(unique(analysis), function(id) rest_data_export(file, records[analysis %in% id], study, id))
  } else if (all(c("local_sample_id", "factors") %in% fields)) {
    listing <- new_listing(record_field(records, "local_sample_id"), split_pairs(record_field(records, "factors")))
    list(new_export(file, listing = listing, study = study))
  } else if ("study_id" %in% fields) {
    list(new_export(file, study = study))
  } else {
    abort_file(file, "is JSON, but neither mwTab nor the {.field data} or {.field factors} of a Workbench study.")
  }
}

read_json_file <- function(file) {
  # The mark for an undecodable byte is a control character, which JSON allows only escaped.
  text <- gsub(undecodable, "\\u001a", paste(text_lines(file), collapse = "\n"), fixed = TRUE)
  tryCatch(jsonlite::parse_json(text), error = function(problem) {
    cut_off <- if (grepl("premature EOF", conditionMessage(problem))) "cut off, and so"
    abort_file(
      file, paste("is", cut_off, "not valid JSON ({strsplit(conditionMessage(problem), '\\n')[[1]][1]})."),
      i = "The Workbench's text export (mwTab as {.file .txt}) of the same analysis may be readable."
    )
  })
}

# The REST service sends one record bare, and several as an object keyed by number.
rest_records <- function(json) {
  if (all(vapply(json, is.list, TRUE))) unname(json) else list(json)
}

# The fields of JSON objects as `row`, `key` and `value`, all text. Null is "", and so is anything nested.
record_pairs <- function(records) {
  values <- unlist(lapply(unname(records), function(record) unname(as.list(record))), recursive = FALSE)
  is_text <- vapply(values, is.character, TRUE)
  is_number <- !is_text
  is_number[!is_text] <- vapply(values[!is_text], is.numeric, TRUE)
  stored <- replace(rep(NA_real_, length(values)), is_number, as.double(unlist(values[is_number])))
  text <- replace(character(length(values)), is_text, trim_text(as.character(unlist(values[is_text]))))
  keys <- unlist(lapply(records, function(record) names(record) %||% character(length(record))), use.names = FALSE)
  row <- rep(seq_along(records), lengths(records))
  list(row = row, key = trim_text(as.character(keys)), value = text, stored = stored)
}

# As trimws(), which is slow on text that has nothing to trim.
trim_text <- function(x) {
  padded <- startsWith(x, " ") | endsWith(x, " ") | endsWith(x, "\r")
  replace(x, padded, trimws(x[padded]))
}

text_pairs <- function(records) {
  pairs <- record_pairs(records)
  list(row = pairs$row, key = pairs$key, value = data.table::fcoalesce(number_text(pairs$stored), pairs$value))
}

# Each record's first field of one of these `names`, as text.
record_field <- function(records, names) {
  pairs <- text_pairs(lapply(records, function(record) record[names(record) %in% names]))
  pairs$value[match(seq_along(records), pairs$row)]
}

metabolite_keys <- c("Metabolite", "metabolite_name", "Bin range(ppm)")

mwtab_json_export <- function(file, json) {
  section <- as.list(json[[intersect(data_sections, names(json))[1]]])
  records <- section[["Data"]]
  export <- if (length(records) > 0) {
    named <- lapply(records, function(record) names(record) %in% metabolite_keys)
    values <- Map(function(record, is_name) record[!is_name], records, named)
    record_export(file, values, record_field(records, metabolite_keys))
  } else {
    entries <- lapply(json, function(part) if (is.list(part)) part[grepl("_RESULTS_FILE$", names(part))])
    results_export(file, unlist(entries, use.names = FALSE))
  }
  samples <- json[["SUBJECT_SAMPLE_FACTORS"]]
  listing <- new_listing(
    record_field(samples, "Sample ID"), text_pairs(lapply(samples, `[[`, "Factors")),
    text_pairs(lapply(samples, `[[`, "Additional sample data")), record_field(samples, "Subject ID")
  )
  header <- as.list(json[["METABOLOMICS WORKBENCH"]])
  new_export(
    file, with_annotations(export$abundance, record_columns(section[["Metabolites"]])),
    extend_listing(listing, export$listing), header[["STUDY_ID"]], header[["ANALYSIS_ID"]], c(file$path, export$paths)
  )
}

rest_data_export <- function(file, records, study, analysis) {
  export <- record_export(file, lapply(records, `[[`, "DATA"), record_field(records, "metabolite_name"))
  annotations <- lapply(records, function(record) record[names(record) != "DATA"])
  columns <- record_columns(annotations)
  columns <- columns[!names(columns) %in% c("study_id", "analysis_id", "analysis_summary")]
  new_export(file, with_annotations(export$abundance, columns), study = study, analysis = analysis)
}

# `values` has a JSON object for each of the metabolites `names`, keyed by sample.
record_export <- function(file, values, names) {
  pairs <- record_pairs(values)
  # A sample id that an object repeats is another sample.
  nth <- data.table::rowid(pairs$row, pairs$key)
  key <- replace(pairs$key, nth > 1, paste0(pairs$key[nth > 1], "\n", nth[nth > 1]))
  samples <- unique(key)
  at <- cbind(match(key, samples), pairs$row)
  text <- replace(matrix("", length(samples), length(values)), at, pairs$value)
  stored <- replace(matrix(NA_real_, length(samples), length(values)), at, pairs$stored)
  ids <- sub("\n[0-9]+$", "", samples)
  flipped_export(cell_sheet(file, replace(names, is.na(names), ""), text, stored, ids = ids))
}

# Annotation records as columns of text, of which the first names the metabolites.
record_columns <- function(records) {
  pairs <- text_pairs(records)
  keys <- setdiff(pairs$key, metabolite_keys)
  columns <- lapply(keys, function(key) {
    pairs$value[pairs$key == key][match(seq_along(records), pairs$row[pairs$key == key])]
  })
  c(list(feature = record_field(records, metabolite_keys)), stats::setNames(columns, keys))
}
