# `prior` with the cohort's feature names as members, ready for hierarchy_layers(). The prior's own members may be
# feature names, ChEBI ids or HMDB ids; for ids the cohort is annotated if it has not been. Terms with no metabolite
# at or below them are left out, so that a pathway whose children are all empty continues as a chain of copies.
metabolite_hierarchy <- function(prior, cohort) {
  if (needs_annotation(prior, cohort)) {
    cohort <- annotate_metabolites(cohort, quiet = TRUE)
  }
  members <- metabolite_members(prior, cohort$features)
  relations <- prior$relations
  filled <- unique(members$term)
  while (length(above <- setdiff(relations$parent[relations$child %in% filled], filled)) > 0) {
    filled <- c(filled, above)
  }
  labels <- stats::setNames(prior$terms$label, prior$terms$term)
  placed <- new_hierarchy(prior$name, members, relations[relations$child %in% filled, ], labels, hgnc = FALSE)
  placed$own_depth <- prior[["own_depth"]]
  placed
}

needs_annotation <- function(prior, cohort) {
  !"matched_by" %in% names(cohort$features) &&
    any(detect(setdiff(prior$members$feature, colnames(cohort)), "(?i)^(CHEBI|HMDB|[0-9]+$)"))
}

metabolite_members <- function(prior, features) {
  features <- with_annotation_columns(features)
  if (!is.null(prior$lineage_terms)) {
    return(lineage_members(prior, features))
  }
  member <- unique(prior$members$feature)
  key <- data.table::fcoalesce(hmdb_key(member), number_key(member))
  forms <- strsplit(data.table::fcoalesce(features$chebi_forms, features$chebi), " | ", fixed = TRUE)
  rows <- seq_len(nrow(features))
  found <- look_up(key, new_index(c(features$matched_hmdb, unlist(forms)), c(rows, rep(rows, lengths(forms)))))
  # Members are stored trimmed, and feature names as they were read.
  named <- look_up(member, new_index(trimws(features$feature), rows))
  by_name <- lengths(named) > 0 & !detect(member, "(?i)^(CHEBI|HMDB)")
  found[by_name] <- named[by_name]
  found <- found[match(prior$members$feature, member)]
  distinct_rows(list(term = rep(prior$members$term, lengths(found)), feature = features$feature[unlist(found)]))
}

# A compound sits where the prior has it. A metabolite that is known only by its class, or that the user has
# corrected, sits at its lineage.
lineage_members <- function(prior, features) {
  listed <- prior$members[data.table::`%chin%`(prior$members$feature, features$matched_hmdb), ]
  compound <- where(features$matched_hmdb, !features$matched_by %in% "correction")
  terms <- look_up(compound, new_index(listed$feature, seq_len(nrow(listed))))
  deepest <- data.table::fcoalesce(features$subclass, features$class, features$superclass)
  by_lineage <- which(is.na(compound) & deepest %in% names(prior$lineage_terms))
  tibble::tibble(
    term = c(listed$term[unlist(terms)], unname(prior$lineage_terms[deepest[by_lineage]])),
    feature = c(rep(features$feature, lengths(terms)), features$feature[by_lineage])
  )
}
