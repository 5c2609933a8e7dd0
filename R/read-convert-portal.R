# cBioPortalData's experiments are laid out as a study's tables, so that one set of rules reads both.

gene_fields <- list(symbol = c("hugosymbol", "hugogenesymbol"), entrez = "entrezgeneid")

# "mutations" or "copy_number" for an experiment that was taken out of a study, or else NULL.
portal_role <- function(x) {
  if (inherits(x, "RangedSummarizedExperiment") && is.character(SummarizedExperiment::assay(x))) {
    "mutations"
  } else if (!is.na(find_name(names(SummarizedExperiment::rowData(x)), unlist(gene_fields)))) {
    "copy_number"
  }
}

# `experiments` has `mutations`, `copy_number` or measurements. `described` is from describe_experiments(), or has only
# the `columns` of a single experiment.
portal_cohort <- function(experiments, described, outcome, levels, sequenced = NULL, variants = "pnet", exome = NULL,
                          call) {
  variants <- rlang::arg_match(variants, names(dropped_classes), error_call = call)
  ids <- Map(function(x, name) mapped_ids(described, name, colnames(x)), experiments, described$experiments %||% "")
  samples <- unique(unlist(ids, use.names = FALSE))
  columns <- if (is.null(described$map)) described$columns else described_columns(described, samples)
  columns <- columns[setdiff(seq_along(columns), find_name(names(columns), setdiff(sample_id_names, "name")))]
  unlabelled <- identical(outcome, NA)
  options <- c(genomic_options(if (!unlabelled) outcome, levels, variants, exome, call), list(unlabelled = unlabelled))
  if (is.null(levels) && rlang::is_string(options$outcome)) {
    # Text forgets the order of a factor's levels.
    options$levels <- levels(outcome_column(columns, outcome, call))
  }
  inputs <- list(
    table = read_clinical_tables(memory_table(c(list(sample_id = samples), columns), "colData", call)),
    study = described$metadata[["cancer_study_identifier"]],
    assigned = metadata_panels(described$metadata, call),
    provenance = bind_provenance(described$provenance, new_provenance(
      "sample", if (!is.null(described$listed)) setdiff(samples, described$listed), "changed", "no row in colData"
    ))
  )
  for (name in intersect(names(measurement_patterns), names(experiments))) {
    inputs$measured[[name]] <- experiment_measurements(experiments[[name]], ids[[name]], memory_file(name, call))
  }
  inputs <- with_definitions(inputs, call = call)
  genes <- if (!is.null(experiments$copy_number)) experiment_genes(experiments$copy_number)
  if (!is.null(genes)) {
    calls <- as.data.frame(as.matrix(experiment_values(experiments$copy_number)))
    inputs$copy_number <- memory_table(c(genes, stats::setNames(calls, ids$copy_number)), "copy_number", call)
  }
  if (!is.null(experiments$mutations)) {
    maf <- with_symbols(experiment_maf(experiments$mutations, ids$mutations, call), genes)
    inputs$mutations <- memory_table(maf, "mutations", call)
    inputs$sequenced <- c(ids$mutations, as_id(sequenced))
  }
  cohort <- genomic_cohort(inputs, options)
  if (unlabelled) {
    cohort$samples$outcome <- factor(rep(NA, nrow(cohort)))
  }
  warn_of_entrez_ids(colnames(cohort))
  cohort
}

warn_of_entrez_ids <- function(genes) {
  if (sum(is_entrez_id(genes)) > length(genes) / 2) {
    cli::cli_warn(c(
      "The genes are named by Entrez id, which the priors know only through {.pkg org.Hs.eg.db}.",
      i = "For symbols, call {.fn cBioPortalData} with {.code by = \"hugoGeneSymbol\"}."
    ))
  }
}

metadata_panels <- function(metadata, call) {
  matrix <- metadata[grepl("^gene_(panel_)?matrix$", names(metadata))]
  if (length(matrix) > 0) {
    profiles <- list(mutations = list(gene_panel = NA), copy_number = list(gene_panel = NA))
    file <- memory_table(plain_columns(matrix[[1]]), names(matrix)[1], call)
    assigned_panels(file, profiles, metadata[["cancer_study_identifier"]])
  }
}

experiment_values <- function(x) {
  if (inherits(x, "SummarizedExperiment")) SummarizedExperiment::assay(x) else x
}

is_entrez_id <- function(names) {
  grepl("^[0-9]+$", names)
}

# A gene is in the `columns` beside a row, or else in its name, which may be a symbol or an Entrez id.
experiment_genes <- function(x, columns = if (inherits(x, "SummarizedExperiment")) SummarizedExperiment::rowData(x),
                             names = rownames(x)) {
  columns <- plain_columns(columns)
  names <- names %||% rep(NA_character_, NROW(x))
  field <- function(keys, fallback) {
    at <- find_name(names(columns), keys)
    if (is.na(at)) fallback else as_id(columns[[at]])
  }
  list(
    Hugo_Symbol = field(gene_fields$symbol, replace(names, is_entrez_id(names), NA)),
    Entrez_Gene_Id = field(gene_fields$entrez, replace(names, !is_entrez_id(names), NA))
  )
}

# Mutations by Entrez id take their symbols from the copy number's `genes`, or one gene would become two.
with_symbols <- function(maf, genes) {
  symbols <- genes$Hugo_Symbol[match(maf$Entrez_Gene_Id, genes$Entrez_Gene_Id, incomparables = NA)]
  maf$Hugo_Symbol <- data.table::fcoalesce(maf$Hugo_Symbol, symbols %||% NA_character_)
  maf
}

experiment_measurements <- function(x, ids, file) {
  values <- t(as.matrix(experiment_values(x)))
  if (!is.numeric(values)) {
    abort_file(file, "must hold numbers.")
  }
  genes <- experiment_genes(x)
  other_ids <- data.table::fcoalesce(genes$Entrez_Gene_Id, rownames(x) %||% NA_character_)
  new_measurements(values, ids, genes$Hugo_Symbol, other_ids, file)
}

experiment_maf <- function(x, ids, call) {
  if (inherits(x, "RaggedExperiment")) {
    return(ragged_maf(x, ids))
  }
  values <- as.matrix(experiment_values(x))
  if (!is.character(values) && !all(values %in% 0:1000)) {
    cli::cli_abort(c(
      "The mutations must be variant classes, or counts with no `NA`.",
      i = "To mark cells as not measured, give {.fn as_cohort} a list of matrices."
    ), call = call)
  }
  cells <- which(if (is.character(values)) values != "" else values > 0, arr.ind = TRUE)
  classes <- if (is.character(values)) strsplit(values[cells], ";", fixed = TRUE) else lapply(values[cells], character)
  cells <- cells[rep(seq_along(classes), lengths(classes)), , drop = FALSE]
  c(
    lapply(experiment_genes(x), `[`, cells[, 1]),
    list(Tumor_Sample_Barcode = ids[cells[, 2]], Variant_Classification = as.character(unlist(classes))),
    if (inherits(x, "RangedSummarizedExperiment")) range_columns(SummarizedExperiment::rowRanges(x)[cells[, 1]])
  )
}

ragged_maf <- function(x, ids) {
  by_sample <- methods::as(x, "GRangesList")
  ranges <- unlist(by_sample, use.names = FALSE)
  sample <- rep(ids, S4Vectors::elementNROWS(by_sample))
  # The coercion ignores a subset of the rows.
  kept <- !is.na(GenomicRanges::match(ranges, SummarizedExperiment::rowRanges(x)))
  ranges <- ranges[kept]
  columns <- plain_columns(S4Vectors::mcols(ranges))
  wanted <- unlist(maf_columns[c("class", "status", "validation", "filter", "reference", "allele")])
  c(
    experiment_genes(ranges, columns, names(ranges)), list(Tumor_Sample_Barcode = sample[kept]), range_columns(ranges),
    columns[column_key(names(columns)) %in% wanted]
  )
}

range_columns <- function(ranges) {
  list(
    Chromosome = as.character(GenomicRanges::seqnames(ranges)),
    Start_Position = GenomicRanges::start(ranges), End_Position = GenomicRanges::end(ranges)
  )
}
