# The user's table, checked against the feature table `features`, with every column as text and NA for a blank.
as_corrections <- function(corrections, features, call = caller_env()) {
  if (is.null(corrections)) {
    return(tibble::tibble())
  }
  usable <- c(id_columns, "name", lineage_columns)
  columns <- tolower(trimws(names(corrections)))
  if (!is.data.frame(corrections) || !"feature" %in% columns || !any(usable %in% columns)) {
    cli::cli_abort(
      "{.arg corrections} must be a data frame with the column {.field feature} and any of {.field {usable}}.",
      call = call
    )
  }
  names(corrections) <- columns
  table <- text_columns(corrections, c(usable, "matched_hmdb", "matched_name"))
  feature <- as.character(corrections[["feature"]])
  filled <- !feature %in% c(NA, "") | rowSums(!is.na(table)) > 0
  rows <- corrected_rows(feature[filled], features$feature, call)
  table <- tibble::tibble(feature = features$feature[rows], table[filled, ])
  if ("matched_by" %in% columns) edited_cells(table, columns, features[rows, ]) else table
}

text_columns <- function(table, columns) {
  tibble::as_tibble(lapply(stats::setNames(nm = columns), function(column) {
    text <- id_text(table[[column]] %||% rep(NA, nrow(table)))
    where(text, !text %in% c("", "NA"))
  }))
}

corrected_rows <- function(given, features, call) {
  # Spreadsheets and readers trim cells, and feature names do not always come trimmed.
  rows <- data.table::fcoalesce(match(given, features), match(trimws(given), trimws(features)))
  if (anyNA(rows)) {
    cli::cli_abort(
      "{.arg corrections} names features that the cohort lacks: {.val {first_few(given[is.na(rows)])}}.",
      call = call
    )
  }
  check_ids(features[rows], "corrected feature", call)
  rows
}

# In an edited copy of the feature table, the cells left as they were describe the match that is being replaced.
edited_cells <- function(table, columns, features) {
  features[annotation_columns] <- automatic_annotation(features, compound_dictionary())
  cells <- setdiff(names(table), "feature")
  edited <- as.matrix(table[cells])
  original <- as.matrix(text_columns(features, cells))
  changed <- ifelse(is.na(edited) | is.na(original), xor(is.na(edited), is.na(original)), edited != original)
  changed[, !cells %in% columns] <- FALSE
  table[cells] <- tibble::as_tibble(where(edited, changed))
  table$hmdb <- data.table::fcoalesce(table$hmdb, table$matched_hmdb)
  table$name <- data.table::fcoalesce(table$name, table$matched_name)
  table[rowSums(changed) > 0, ]
}

corrected_annotation <- function(corrections, dictionary, call = caller_env()) {
  chebi <- number_key(corrections$chebi)
  refuse_corrections(corrections, !is.na(corrections$chebi) & is.na(chebi), "has a malformed ChEBI id", call)
  matches <- try_rule(match_ids(corrections, dictionary), corrections$name, match_names, dictionary)
  term <- corrected_terms(corrections, dictionary$chemont, call)

  named <- rowSums(!is.na(corrections[c(id_columns, "name")])) > 0
  found <- !is.na(matches$compound) | matches$how %in% c("mixture", "class")
  refuse_corrections(
    corrections, named & !found & is.na(chebi) & is.na(term), "gives no single compound of the dictionary", call,
    "Give its {.field hmdb} or {.field chebi} id, or its ClassyFire {.field class} or {.field subclass}."
  )
  matches$term <- data.table::fcoalesce(term, matches$term)
  table <- annotation_table(matches, chebi, dictionary)
  table$matched_by <- "correction"
  table
}

# The deepest term that each correction names, which the ranks above it must agree with.
corrected_terms <- function(corrections, chemont, call) {
  term <- rep(NA_integer_, nrow(corrections))
  for (rank in rev(lineage_columns)) {
    given <- tolower(corrections[[rank]])
    row <- match(given, where(tolower(chemont$name), chemont$name == chemont[[rank]]), incomparables = NA)
    refuse_corrections(corrections, !is.na(given) & is.na(row), paste("has a", rank, "that ClassyFire lacks"), call)
    term <- data.table::fcoalesce(term, row)
    refuse_corrections(corrections, given != tolower(chemont[[rank]][term]), "mixes two ClassyFire lineages", call)
  }
  term
}

refuse_corrections <- function(corrections, wrong, problem, call, hint = NULL) {
  features <- first_few(corrections$feature[which(wrong)])
  if (length(features) > 0) {
    cli::cli_abort(c("The correction of {.val {features}} {problem}.", i = hint), call = call)
  }
}
