# Metabolite levels in Bioconductor's containers. `described` is from describe_experiments(), or NULL.
metabolite_experiments <- function(experiments, described, outcome, levels, assay, call) {
  names <- names(experiments) %||% paste("experiment", seq_along(experiments))
  analyses <- Map(function(x, name) {
    file <- memory_file(name, call)
    abundance <- experiment_abundance(x, assay, file)
    abundance$ids <- mapped_ids(described, name, abundance$ids)
    new_export(file, abundance)
  }, experiments, names)
  abundance <- join_analyses(analyses)
  ids <- abundance$ids
  first <- experiments[[1]]
  own <- if (inherits(first, "SummarizedExperiment")) plain_columns(SummarizedExperiment::colData(first))
  own <- lapply(own, `[`, match_repeats(ids, analyses[[1]]$abundance$ids))
  shared <- if (!is.null(described)) described_columns(described, ids)
  columns <- c(own, shared[setdiff(names(shared), names(own))])
  if (is_from_workbench(first)) {
    # Its factors are in alphabetical order, which says nothing of the reference.
    columns <- lapply(columns, function(column) if (is.factor(column)) trimws(column) else column)
    outcome <- outcome %||% default_factor(columns[!names(columns) %in% workbench_sample_fields], call)
    columns$study <- rep(S4Vectors::metadata(first)[["study_id"]], length(ids))
  }
  samples <- experiment_samples(columns, ids, outcome, levels, call)
  cohort <- abundance_cohort(abundance, samples$samples, samples$clinical, samples$provenance, call)
  as_assay(cohort, experiment_assay(first, assay, colnames(cohort)), call = call)
}

# What an experiment with these `features` holds. Only for genes does the name of its assay tell.
experiment_assay <- function(x, assay, features) {
  names <- if (inherits(x, "SummarizedExperiment")) SummarizedExperiment::assayNames(x)
  name <- if (is.character(assay)) assay else names[assay]
  if (identical(name, "abundance") || !looks_like_genes(features)) {
    return("abundance")
  }
  proteins <- mean(grepl(gene_id_patterns[["UNIPROT"]], feature_gene(features))) > 0.5
  data.table::fcoalesce(measurement_named(name), if (proteins) "protein" else "expression")
}

workbench_sample_fields <- c(
  "local_sample_id", "study_id", "subject_type", "sample_source", "mb_sample_id", "raw_data", "patient"
)

is_from_workbench <- function(x) {
  source <- if (inherits(x, "SummarizedExperiment")) S4Vectors::metadata(x)[["data_source"]]
  isTRUE(grepl("^Metabolomics Workbench", source))
}

# As from sheet_abundance(). metabolomicsWorkbenchR's assays can be data frames, and their numbers text.
experiment_abundance <- function(x, assay, file) {
  annotations <- list()
  if (inherits(x, "SummarizedExperiment")) {
    known <- SummarizedExperiment::assayNames(x) %||% character()
    if (length(assay) != 1 || !assay %in% c(known, seq_along(SummarizedExperiment::assays(x)))) {
      abort_file(file, "has no {.arg assay} {.val {assay}}.", i = if (length(known) > 0) "It has {.val {known}}.")
    }
    annotations <- plain_columns(SummarizedExperiment::rowData(x))
    x <- SummarizedExperiment::assay(x, assay)
  }
  values <- t(as.matrix(x))
  named <- find_name(names(annotations), c(feature_id_names, "feature_id", gene_name_columns))
  names <- if (is.na(named)) colnames(values) else as_id(annotations[[named]])
  if (is.null(names)) {
    abort_file(file, "has no names for its features. Give it row names.")
  }
  names <- data.table::fcoalesce(replace(names, names == "", NA), colnames(values) %||% "", "")
  is_text <- is.character(values)
  sheet <- cell_sheet(
    file, names, if (is_text) trimws(values) else matrix("", nrow(values), ncol(values)), if (!is_text) values
  )
  annotations <- annotations[setdiff(seq_along(annotations), named)]
  sheet$annotations <- annotations
  # A query by analysis comes with empty rows at its end, named NA, NA.1 and so on.
  at <- which(!grepl("^NA(\\.[0-9]+)?$", names) | count_numbers(sheet$value) > 0)
  abundance <- named_abundance(sheet, at, rownames(values) %||% as.character(seq_len(nrow(values))))
  # A cohort's own annotations come back as they left.
  if (!"matched_by" %in% names(annotations)) {
    return(abundance)
  }
  replace(abundance, "annotations", list(lapply(annotations, `[`, at)))
}
