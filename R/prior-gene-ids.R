# How the features of a cohort and the members of a prior meet, when either has other names than gene symbols.

# Returns the `pathways`, by symbol if need be; the `aliases` by which features are one input; the features named
# `by_id`; and for any features their `symbols()` and the prior's names for their `genes()`.
# Probes, and ids of one gene in one assay, stay inputs of their own.
meet_prior <- function(pathways, aliases, cohort, train, call) {
  measured <- lapply(cohort$assays[dense_assay_names(cohort)], function(assay) {
    colnames(cohort)[assay$columns[colSums(!is.na(assay$values[assay$rows %in% train, , drop = FALSE])) > 0]]
  })
  members <- unique(pathways$members$feature)
  ids <- no_aliases()
  if (pathways$hgnc && any(vapply(c(measured, list(colnames(cohort))), needs_symbols, TRUE, members))) {
    ids <- id_symbols(setdiff(c(feature_gene(colnames(cohort)), members), aliases$approved), call)
    pathways$members$feature <- approved_symbols(pathways$members$feature, ids)
    members <- unique(pathways$members$feature)
  }
  probes <- setdiff(unlist(measured), c(members, aliases$alias))
  gene_of <- function(features) {
    stripped <- features %in% probes | nrow(ids) > 0
    approved_symbols(replace(features, stripped, feature_gene(features[stripped])), ids)
  }
  by_id <- colnames(cohort)[feature_gene(colnames(cohort)) %in% ids$alias]
  joining <- rbind(tibble::tibble(alias = by_id, approved = approved_symbols(gene_of(by_id), aliases)), aliases)
  sharing <- unlist(lapply(measured, function(features) {
    genes <- approved_symbols(features, joining)
    features[genes %in% genes[duplicated(genes)]]
  }))
  list(
    pathways = pathways, aliases = joining[!joining$alias %in% sharing, ], by_id = by_id, symbols = gene_of,
    genes = function(features) symbols_in(gene_of(features), members, aliases)
  )
}

# Whether one side is mostly ids, and the other mostly not of that kind.
needs_symbols <- function(features, members) {
  kinds <- function(names) vapply(gene_id_patterns, function(id) mean(grepl(id, names, perl = TRUE)) > 0.5, TRUE)
  length(features) > 0 && !identical(kinds(feature_gene(features)), kinds(members))
}

# Those of `names` that are Ensembl, Entrez or UniProt ids, as the `alias` of an `approved` symbol. An id of several
# genes goes to the first in the alphabet.
id_symbols <- function(names, call) {
  if (length(absent_packages("org.Hs.eg.db")) > 0) {
    cli::cli_abort(c(
      "Matching Ensembl, Entrez or UniProt ids to gene symbols needs the package {.pkg org.Hs.eg.db}.",
      i = "Install it with {.code BiocManager::install(\"org.Hs.eg.db\")}, or name the genes by symbol."
    ), call = call)
  }
  genes <- org.Hs.eg.db::org.Hs.eg.db
  found <- do.call(rbind, c(list(no_aliases()), lapply(names(gene_id_patterns), function(kind) {
    ids <- grep(gene_id_patterns[[kind]], names, value = TRUE)
    if (length(ids) > 0 && any(ids %in% AnnotationDbi::keys(genes, kind))) {
      table <- suppressMessages(AnnotationDbi::select(genes, ids, "SYMBOL", kind))
      tibble::tibble(alias = table[[kind]], approved = table$SYMBOL)
    }
  })))
  found <- found[order(found$approved, method = "radix", na.last = NA), ]
  found[!duplicated(found$alias), ]
}
