# What a sample sheet's columns say of its samples, whichever way it came in: id, patient, study and split.

sample_id_names <- c("sample_id", "sample", "tumor_sample_barcode", "samples", "id", "name", "depmap_id")
patient_id_names <- c("patient", "patient_id", "subject", "subject_id")

role_key <- function(names) {
  gsub("[^a-z0-9]", "", tolower(sub("#\\s*$", "no", names, perl = TRUE)), perl = TRUE)
}

is_person_name <- function(names) {
  person <- "(patient|subject|participant|donor|individual|volunteer|proband|animal|mouse)"
  # These are other things too, as Pt is platinum.
  short <- "(case|person|rat|pat|pt|subj|sub|part|indiv|ind|record)"
  id <- "(submitter|study|unique)?(id|ids|identifier|barcode|uuid|code|key)"
  number <- "(no|nr|num|number|name|label|index)"
  whole <- "cases?|person|rat|subj|indiv|usubjid|pid|mrn|submitterid"
  pattern <- sprintf("^(%1$ss?|(%1$s|%2$s)s?(%3$s|%4$s)|id%1$s|%5$s)$|%1$s%3$s$", person, short, id, number, whole)
  grepl(pattern, role_key(names), perl = TRUE)
}

# Whether a column named for a person says what kind of person, as `case` often does, and not which one.
holds_labels <- function(name, values) {
  found <- distinct_labels(unique(label_key(values)))
  many <- length(values) > 10 * length(found)
  is_flag <- all(found %in% c("0", "1"))
  in_words <- any(found %in% c(setdiff(control_words, c("0", "none")), "case", "cases", "yes", "true"))
  signs <- if (role_key(name) %in% c("case", "cases")) {
    c(in_words, is_flag, many)
  } else {
    c(in_words & anyDuplicated(values) > 0, is_flag & many)
  }
  length(found) <= 5 && any(signs)
}

# `samples` has those of `patient`, `study` and `split` that `columns` give, and `clinical` the positions of the columns
# that say more than these. The columns named `outcome` have no other role.
take_roles <- function(columns, ids, outcome = NULL, call = NULL) {
  names <- as.character(names(columns))
  names[label_key(names) %in% label_key(outcome[is.character(outcome) && length(outcome) <= 2])] <- ""
  people <- Filter(function(at) !holds_labels(names[at], columns[[at]]), which(is_person_name(names)))
  people <- people[order(match(role_key(names[people]), role_key(patient_id_names)))]
  known <- lapply(columns[people], person_ids)
  study <- match("study", role_key(names))
  split <- split_column(columns, names)
  samples <- list(
    patient = if (length(people) > 0) link_patients(known),
    study = if (!is.na(study)) mend_text(known_labels(as_id(columns[[study]]))),
    split = if (!is.na(split)) as_split(columns[[split]], call, names[split])
  )
  taken <- c(people[seq_along(people) == 1 & (length(people) == 1 | names[people] == "patient")], study, split)
  list(
    samples = Filter(Negate(is.null), samples), clinical = setdiff(seq_along(columns), taken),
    provenance = do.call(bind_provenance, unname(Map(grouping_provenance, known, names[people], list(ids))))
  )
}

person_ids <- function(values) {
  ids <- trim_label(as_id(values))
  replace(ids, label_key(ids) %in% c(missing_labels, null_tokens, "unknown"), NA)
}

# One id for all the samples that any of the `columns` joins, taken from the first column that has one for them.
link_patients <- function(columns) {
  if (length(columns) == 1) {
    return(columns[[1]])
  }
  first <- unlist(lapply(columns, function(ids) match(ids, ids, incomparables = NA)), use.names = FALSE)
  group <- chain_leaders(length(columns[[1]]), sequence(lengths(columns)), first)
  do.call(data.table::fcoalesce, lapply(unname(columns), function(ids) {
    sorted <- order(ids, method = "radix")
    ids[sorted][match(group, group[sorted])]
  }))
}

grouping_provenance <- function(patients, column, ids) {
  shared <- patients %in% patients[duplicated(patients, incomparables = NA)]
  new_provenance("sample", make.unique(ids)[shared], "grouped", grouping_reason(column))
}

grouping_reason <- function(column) {
  sprintf("one patient by the column \"%s\"", mend_text(column))
}

# The position of the split, or NA. Under another name than `split`, a column must leave no doubt that it is one.
split_column <- function(columns, names) {
  key <- role_key(names)
  named <- Find(function(at) !is_other_split(columns[[at]]), which(key == "split"))
  others <- grepl("^(data|sample|ml)?(set|subset|partition|split)(name|type|group)?$|^train.*test", key)
  named %||% Find(function(at) {
    parts <- split_parts_of(columns[[at]])
    "test" %in% parts && all(!is.na(parts) | is_missing_label(columns[[at]]))
  }, which(others)) %||% NA_integer_
}

# An injector's split ratio, or more values than a split has parts.
is_other_split <- function(values) {
  found <- distinct_labels(unique(label_key(values)))
  is_ratio <- grepl("^[0-9.]+ ?[:/] ?[0-9.]+$|^split(less)?$|^0?[.,][0-9]+$", found)
  many <- length(found) > if (all(grepl("^(fold)?[ _]?[0-9.]+$", found))) 3 else 6
  length(found) > 0 && all(is.na(split_parts_of(found))) && (all(is_ratio) || many)
}

# A data frame in memory as a sample sheet: its `ids`, its other `columns`, and the `provenance` of their roles.
# Every column keeps its name, beside those of the roles.
frame_samples <- function(table, arg, outcome, call) {
  columns <- if (is.data.frame(table)) as.list(table)
  id <- find_name(names(columns), sample_id_names)
  ids <- if (is.na(id)) own_row_names(table) else as_id(columns[[id]])
  if (is.null(columns) || is.null(ids)) {
    cli::cli_abort("{.arg {arg}} must be a data frame with a {.field sample} column.", call = call)
  }
  check_ids(ids, "sample", call)
  columns <- columns[setdiff(seq_along(columns), id)]
  roles <- take_roles(Filter(is.atomic, columns), ids, outcome, call)
  kept <- !names(columns) %in% names(roles$samples)
  names(columns)[kept] <- free_names(names(columns)[kept], setdiff(sample_columns, "outcome"))
  list(ids = ids, columns = c(roles$samples, columns[kept]), provenance = roles$provenance)
}
