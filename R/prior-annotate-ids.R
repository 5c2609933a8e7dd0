id_columns <- c("hmdb", "chebi", "refmet", "inchi_key", "pubchem", "kegg")

# The `annotation_columns` for the rows of a feature table, from their names and their deposited ids.
automatic_annotation <- function(features, dictionary) {
  features$chebi <- features[["deposited_chebi"]] %||% where(features$chebi, is.na(features$matched_by))
  features <- with_ids_from_names(features)
  features[detect(as_ascii(features$feature), isotope_label), intersect(id_columns, names(features))] <- NA
  matches <- weigh_evidence(match_ids(features, dictionary), match_names(features$feature, dictionary), dictionary)
  # ChEBI has many compounds that the dictionary lacks, and Reactome may know them.
  chebi <- number_key(features$chebi)
  kept <- matches$how %in% "chebi" | lengths(compounds_of_forms(chebi, dictionary)) == 0
  matches$how[matches$how %in% c(NA, "unmatched") & kept & !is.na(chebi)] <- "chebi"
  annotation_table(matches, where(chebi, kept), dictionary)
}

# Features are sometimes named by their ids.
with_ids_from_names <- function(features) {
  patterns <- c(
    hmdb = "(?i)(?<![a-z])(HMDB[0-9]{5,7})(?![0-9])", chebi = "(?i)(?<![a-z])(CHEBI[:_.][0-9]+)",
    inchi_key = "^([A-Z]{14}-[A-Z]{10}-[A-Z])$", kegg = "^(C[0-9]{5})$"
  )
  for (column in names(patterns)) {
    named <- id_part(features$feature, paste0("^.*?", patterns[[column]], ".*$"))
    given <- id_text(features[[column]] %||% rep(NA, nrow(features)))
    features[[column]] <- ifelse(given %in% c(NA, ""), named, given)
  }
  features
}

# The first id that gives one compound decides. Failing that, the first that gives any has its say.
match_ids <- function(features, dictionary) {
  matches <- no_matches(nrow(features))
  for (column in intersect(id_columns, names(features))) {
    found <- match_id_column(id_text(features[[column]]), column, dictionary)
    better <- is.na(matches$how) | (is.na(matches$compound) & !is.na(found$compound))
    # With no better id at hand, these two check each other.
    torn <- which(column == "kegg" & matches$how == "pubchem" & matches$compound != found$compound)
    pairs <- Map(c, matches$compound[torn], found$compound[torn])
    unrelated <- !same_skeleton(pairs, dictionary)
    matches[torn[unrelated], ] <- unresolved(pairs[unrelated], dictionary, "conflict")
    matches[better, ] <- found[better, ]
  }
  matches
}

match_id_column <- function(ids, column, dictionary) {
  if (column == "refmet") {
    matches <- try_rule(no_matches(length(ids)), where(ids, ids != ""), match_names, dictionary)
    matches$how[!is.na(matches$compound)] <- column
    return(matches)
  }
  # A cell may list several ids.
  listed <- strsplit(ids, "\\s*[/;,|]\\s*", perl = TRUE)
  keys <- id_keys(as.character(unlist(listed)), column)
  hits <- look_up(keys, dictionary$ids[[column]])
  if (column == "chebi") {
    hits[lengths(hits) == 0] <- compounds_of_forms(keys[lengths(hits) == 0], dictionary)
  }
  cells <- split(hits, factor(rep(seq_along(ids), lengths(listed)), seq_along(ids)))
  hits <- lapply(cells, function(cell) if (all(lengths(cell) > 0)) sort(unique(unlist(cell))))
  settle(lapply(unname(hits), as.integer), column, dictionary)
}

id_keys <- function(ids, column) {
  switch(column,
    hmdb = hmdb_key(ids),
    chebi = number_key(ids),
    pubchem = as.integer(number_key(ids, "(?:PubChem)?[:_ ]*(?:CID)?")),
    toupper(rewrite(ids, "(?i)^(cpd:|kegg:|inchikey=)"))
  )
}

# The dictionary lists neutral forms, and a deposited id may be that of an ion.
compounds_of_forms <- function(chebi, dictionary) {
  expand_sets(chebi_forms(as.list(chebi), dictionary), function(ids) look_up(ids, dictionary$ids$chebi))
}

# An id settles what a name leaves open, but deposited ids are wrong often enough that a name may dispute one.
weigh_evidence <- function(by_id, by_name, dictionary) {
  # PubChem's and KEGG's ids were mostly looked up from the name by a program, so they only fill its gaps.
  weak <- by_id$how %in% c("pubchem", "kegg")
  among <- unlist(Map(`%in%`, by_id$compound, Map(c, by_name$compound, by_name$candidates)))
  answered <- !is.na(by_name$how) & by_name$how != "unmatched"
  use_name <- is.na(by_id$how) | by_name$how %in% "mixture" |
    answered & ((weak & !among) | (is.na(by_id$compound) & by_name$how != "ambiguous"))
  matches <- by_id
  matches[use_name, ] <- by_name[use_name, ]

  disputed <- which(by_id$compound != by_name$compound)
  pairs <- Map(c, by_name$compound[disputed], by_id$compound[disputed])
  matches$candidates[disputed] <- pairs
  # Most assays cannot tell mirror images apart, so an id of D-glutamate beside "glutamate" is a slip of the lookup.
  isomers <- same_skeleton(pairs, dictionary)
  matches[disputed[isomers], c("how", "compound", "term")] <- by_name[disputed[isomers], c("how", "compound", "term")]
  clash <- !isomers & !weak[disputed] & by_name$how[disputed] != "synonym"
  matches[disputed[clash], ] <- unresolved(pairs[clash], dictionary, "conflict")
  matches
}
