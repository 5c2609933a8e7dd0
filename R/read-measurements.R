#' Expression, protein and methylation
#'
#' Measurements of genes are fitted as they stand, alone or beside mutations and copy number. Each assay is a channel of
#' the gene layer. They come from [read_cohort()], [read_cbioportal()], [read_genomic()] and [as_cohort()].
#'
#' @section How values enter a model:
#' A value enters as the normal score of its rank among the training samples, interpolated between eleven quantiles and
#' held at about 2.5 SDs. So TPM, its logarithm and its z-score give nearly the same fit, and an outlier counts as any
#' high value does. The score is the `value` that [shap_values()] shows.
#'
#' A value below detection ranks lowest, and a missing one enters as 0, the training median. But label-free mass
#' spectrometry misses what is faint. If in training the genes with lower means are missing more often (Spearman's
#' correlation below -0.4), a missing value ranks lowest too, unless the data lack that gene or the sample that assay.
#'
#' Whole numbers that reach above 64 are counts, if at least 50 genes have reads in every training sample. Each sample
#' is then first divided by its depth: the median of its ratios to those genes' geometric means in training.
#'
#' New samples must be on the training scale. One is refused if its typical gene is over 3 training SDs from the mean,
#' and half as far again as in 95% of the training samples. Smaller batch effects pass unseen.
#'
#' @section Samples that lack an assay:
#' Each assay has its own samples and genes. A sample is trained on, and predicted from, the assays that it has. The fit
#' and its report say how many lacked which.
#'
#' @section Names of genes:
#' Several probes or antibodies may share a gene, as `AKT1|Akt` and `AKT1|Akt_pS473`, or as repeated rows of a file.
#' Each is an input of its own, in all of that gene's pathways.
#'
#' Where most of an assay's features, or of a prior's members, are Ensembl gene, Entrez or UniProt ids, they are matched
#' to symbols through Bioconductor's org.Hs.eg.db. Versions and isoforms are ignored, and a protein group goes by its
#' first member. The fit predicts without that package.
#' @name measurements
#' @examples
#' cohort <- example_cohort()
#' metastatic <- sample_table(cohort)$outcome == "metastatic"
#' expression <- matrix(rexp(prod(dim(cohort))), nrow(cohort), dimnames = dimnames(cohort))
#' expression[metastatic, 1:10] <- 3 * expression[metastatic, 1:10]
#' sets <- hierarchy_prior(split(colnames(cohort), rep(1:10, each = 30)), hgnc = FALSE)
#' cohort <- as_cohort(list(expression = expression), metastatic)
#' fit(cohort, tf_gatenet(tf = FALSE, pathways = sets), seeds = 1)
NULL

# A table with a row a gene and a column a sample.
read_measurements <- function(file) {
  header <- find_header(file, comments = TRUE) %||% abort_file(file, "is empty.")
  table <- without_asides(text_sheet(file, header, union(1, which(is_annotation(header$names)))))
  sheet <- samples_from_columns(table)
  column <- function(names) sheet$annotations[[find_name(names(sheet$annotations), names)]]
  read <- sheet_abundance(sheet, seq_along(sheet$names), sheet$ids)
  genes <- sheet$names
  # The portal's newer tables of methylation have the probe and its gene in two columns.
  probes <- column("entity_stable_id")
  if (!is.null(probes)) {
    genes <- ifelse(is_null_token(genes) | genes == probes, probes, paste0(genes, "|", probes))
  }
  provenance <- bind_provenance(table$provenance, read$provenance)
  new_measurements(read$values, read$ids, genes, column(entrez_keys), file, provenance)
}

# `values` are samples by genes. A gene with no symbol goes by the one of its `other_ids`.
new_measurements <- function(values, ids, genes, other_ids, file, provenance = NULL) {
  unnamed <- is_null_token(genes)
  genes[unnamed] <- if (is.null(other_ids)) NA else other_ids[unnamed]
  named <- !is_null_token(genes)
  warn_of_dates(genes[named], file)
  features <- make.unique(genes[named])
  list(
    values = values[, named, drop = FALSE], ids = ids, features = features, file = file,
    provenance = bind_provenance(
      provenance,
      new_provenance("feature", sprintf("number %d", which(!named)), "dropped", "no gene", file = file$name),
      new_provenance("feature", setdiff(features, genes), "changed", "repeated name given a suffix", file = file$name)
    )
  )
}

# The result of genomic_assays() with the `measured` assays, whose `rows` of the sample table may be among those `kept`.
with_measurements <- function(assays, measured, kept) {
  for (name in names(measured)) {
    assay <- measured[[name]]
    rows <- match(assay$rows, kept)
    repeated <- duplicated(rows, incomparables = NA)
    own <- which(!is.na(rows) & !repeated)
    assays$features <- union(assays$features, assay$features)
    assays$assays[[name]] <- replace(
      measurement_type()$from_matrix(assay$values[own, , drop = FALSE]),
      c("rows", "columns"), list(rows[own], match(assay$features, assays$features))
    )
    assays$provenance <- bind_provenance(
      assays$provenance, assay$provenance,
      new_provenance("record", assay$ids[repeated], "dropped", "repeats a sample", file = assay$file$name)
    )
  }
  replace(assays, "assays", list(assays$assays[in_channel_order(names(assays$assays))]))
}

# A cohort that was read as a table of abundances, as one of this `assay`, which the user may have `chosen`.
as_assay <- function(cohort, assay, chosen = TRUE, call = caller_env()) {
  check_string(assay, call = call)
  check_assay_names(assay, call)
  if (!chosen) {
    check_not_genes(colnames(cohort), "assay = \"expression\"", call)
  }
  type <- type_of_name(assay)
  if (!type$dense) {
    cli::cli_abort("{.arg assay} is for measurements. Give {assay}s to {.fn as_cohort} in a list.", call = call)
  }
  replace(cohort, "assays", list(stats::setNames(list(type$from_matrix(cohort$assays$abundance$values)), assay)))
}

check_not_genes <- function(features, remedy, call = caller_env()) {
  if (looks_like_genes(features)) {
    cli::cli_abort(c(
      "The features look like genes or proteins, not metabolites: {.val {first_few(features, 3)}}.",
      i = "Say what was measured, as in {.code {remedy}}: {.or {.val {c(names(measurement_patterns), 'abundance')}}}."
    ), call = call)
  }
}
