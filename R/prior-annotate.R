#' Annotate metabolites
#'
#' Finds each metabolite's ChEBI id and ClassyFire lineage, from its name and from any ids in the feature table's
#' columns `hmdb`, `chebi`, `refmet`, `inchi_key`, `pubchem` and `kegg`. [fit()] does this when it needs to. Call it
#' yourself to read the matches, and to correct them.
#'
#' Names may carry assay suffixes (`_pos-001`), derivatisation tags (`, 2TMS`), peak numbers and Greek letters, in any
#' letter case, as the acid or the -ate. A name that could be several compounds is not matched to any: it gets their
#' list, and their class if they share one. A spelling mistake only gets suggestions.
#'
#' Metabolites that are already annotated keep their annotation, corrected or not, unless `corrections` names them.
#'
#' @section The dictionary:
#' About 14 MB are downloaded to the [data folder][data_folder] on first use, and the first call in an R session takes a
#' few seconds to prepare them. Names and classes are from HMDB and ClassyFire, **whose commercial use or redistribution
#' needs the Wishart lab's permission**, and from RefMet. Links between ions are from ChEBI (CC BY 4.0).
#'
#' @param cohort A metabolomic cohort.
#' @param corrections A data frame with a `feature` column and, for each row, any of:
#' * an id (`hmdb`, `chebi`, `refmet`, `inchi_key`, `pubchem`, `kegg`) or another `name` of the compound;
#' * a ClassyFire `superclass`, `class` or `subclass`, which replaces the compound's own;
#' * nothing, which leaves the feature without annotation.
#'
#' It may also be rows of the annotated [feature_table()] that you have edited. Then only the changed cells count.
#' @param quiet Leave out the message that gives the [coverage][annotation_coverage]?
#' @return The cohort, with these columns in its [feature_table()]. Any of the same name that came with the data are
#'   kept as `deposited_chebi` and so on.
#' * `chebi`: the ChEBI id, as digits.
#' * `superclass`, `class`, `subclass`: the ClassyFire lineage.
#' * `matched_by`: see below.
#' * `matched_name`, `matched_hmdb`: the dictionary's entry.
#' * `candidates`: the compounds that were in question, separated by `" | "`.
#' * `chebi_forms`: every ChEBI id by which the metabolite joins a pathway, conjugates and tautomers included.
#'
#' | `matched_by` | Meaning |
#' |---|---|
#' | `hmdb`, `chebi`, `refmet`, `inchi_key`, `pubchem`, `kegg` | That deposited id |
#' | `name` | The compound's name in HMDB or RefMet |
#' | `stereoisomer` | That name without its stereochemistry: alanine is L-alanine |
#' | `synonym` | One of HMDB's synonyms, which are the least reliable |
#' | `lipid shorthand` | A saturated chain: `CAR(16:0)` |
#' | `correction` | Your table |
#' | `mixture` | One peak of several compounds, which joins the pathways of each: `leucine/isoleucine` |
#' | `class` | A lineage and no compound: `PC(34:2)`, `hexose` |
#' | `ambiguous`, `conflict` | No compound: the name has several, or the name and the ids disagree |
#' | `unmatched` | Nothing |
#' @examplesIf nzchar(Sys.getenv("TFGATENET_DATA"))
#' names <- c("Citrate_neg-026", "Glycine, 3TMS", "PC(34:2)", "methylhistidine", "NR")
#' cohort <- annotate_metabolites(as_cohort(matrix(1:10, 2, dimnames = list(NULL, names))))
#' feature_table(cohort)[c("feature", "matched_by", "matched_name", "class", "candidates")]
#'
#' cohort <- annotate_metabolites(cohort, data.frame(feature = "NR", name = "nicotinamide riboside"))
#' @export
annotate_metabolites <- function(cohort, corrections = NULL, quiet = FALSE) {
  cohort <- metabolomic_cohort(cohort)
  check_flag(quiet)
  features <- with_annotation_columns(cohort$features)
  corrections <- as_corrections(corrections, features)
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

metabolomic_cohort <- function(cohort, call = caller_env()) {
  cohort <- checked_cohort(cohort, call = call)
  check_space(cohort, "metabolomic", "Annotation", call)
  cohort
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
