#' Annotate metabolites
#'
#' @param cohort A metabolomic cohort.
#' @param corrections A data frame.
#' @param quiet Quiet.
#' @export
annotate_metabolites <- function(cohort, corrections = NULL, quiet = FALSE) {
  check_metabolomic(cohort)
  check_flag(quiet)
  features <- with_annotation_columns(cohort$features)
  corrections <- as_corrections(corrections, features$feature)
  open <- which(is.na(features$matched_by))
  if (length(open) > 0) {
    features[open, annotation_columns] <- automatic_annotation(features[open, ], compound_dictionary())
  }
  if (nrow(corrections) > 0) {
    rows <- match(corrections$feature, features$feature)
    features[rows, annotation_columns] <- corrected_annotation(corrections, compound_dictionary())
  }
  cohort$features <- features
  if (!quiet && length(open) + nrow(corrections) > 0) {
    report_coverage(cohort)
  }
  cohort
}

annotation_columns <- c(
  "chebi", "superclass", "class", "subclass", "matched_by", "matched_name", "matched_hmdb", "candidates", "chebi_forms"
)

check_metabolomic <- function(cohort, call = caller_env()) {
  check_cohort(cohort, call = call)
  if (cohort$kind != "metabolomic") {
    cli::cli_abort("{.arg cohort} must be metabolomic, and this one is {cohort$kind}.", call = call)
  }
}

# Columns of the same names that came with the data are kept, as `deposited_<name>`.
with_annotation_columns <- function(features) {
  if (!"matched_by" %in% names(features)) {
    taken <- names(features) %in% annotation_columns
    names(features)[taken] <- paste0("deposited_", names(features)[taken])
    names(features) <- make.unique(names(features))
  }
  for (column in annotation_columns) {
    features[[column]] <- as.character(features[[column]] %||% rep(NA, nrow(features)))
  }
  features
}

automatic_annotation <- function(features, dictionary) {
  features$chebi <- features[["deposited_chebi"]] %||% features$chebi
  matches <- match_features(features, dictionary)
  # ChEBI has many compounds that the dictionary lacks, and Reactome may know them.
  own <- where(number_key(features$chebi), matches$how %in% c(NA, "chebi", "class"))
  matches$how[is.na(matches$how) & !is.na(own)] <- "chebi"
  annotation_table(matches, own, dictionary)
}

# The `annotation_columns` of some matches. `chebi` has the ids that were given, which replace the dictionary's.
annotation_table <- function(matches, chebi, dictionary) {
  compounds <- dictionary$compounds
  parts <- as.list(matches$compound)
  mixed <- matches$how %in% "mixture"
  parts[mixed] <- matches$candidates[mixed]
  ids <- compound_ids(with_stereoisomers(lapply(parts, stats::na.omit), dictionary), dictionary)
  ids <- Map(function(own, listed) c(own[!is.na(own)], listed), chebi, ids)
  tibble::tibble(
    chebi = data.table::fcoalesce(chebi, compounds$chebi[matches$compound]),
    dictionary$chemont[matches$term, lineage_columns],
    matched_by = data.table::fcoalesce(matches$how, "unmatched"),
    matched_name = compounds$name[matches$compound],
    matched_hmdb = compounds$hmdb[matches$compound],
    candidates = joined(lapply(matches$candidates, describe_candidates, compounds)),
    chebi_forms = joined(chebi_forms(ids, dictionary))
  )
}

describe_candidates <- function(rows, compounds, most = 10) {
  shown <- first_few(rows, most)
  more <- if (length(rows) > most) paste(length(rows) - most, "more")
  c(sprintf("%s (%s)", compounds$name[shown], compounds$hmdb[shown]), more)
}

# Text in place of a list column, so that the table can be written to a file.
joined <- function(values) {
  where(vapply(values, paste, "", collapse = " | "), lengths(values) > 0)
}
