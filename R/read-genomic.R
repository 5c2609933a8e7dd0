#' Read a lab's own mutations, copy number and sample sheet
#'
#' Applies the rules of [read_cbioportal()] to loose files. Each may be gzipped, and separated by tabs, commas or
#' semicolons.
#'
#' @param mutations The path of a MAF, with `Hugo_Symbol` (or `Entrez_Gene_Id`), `Variant_Classification` and
#'   `Tumor_Sample_Barcode`. Every sample of `samples` counts as sequenced, unless the MAF has a `#sequenced_samples`
#'   line. May be `NULL`.
#' @param copy_number The path of a discrete table, from -2 to 2, such as GISTIC's `all_thresholded.by_genes.txt`: a
#'   row a gene and a column a sample, or the long form with `Sample_Id` and `Value`. May be `NULL`.
#' @param samples A data frame, or the path of a table or workbook, with a column `sample_id`, `sample`,
#'   `Tumor_Sample_Barcode` or `id`. A column `panel`, `gene_panel` or `seq_assay_id` names each sample's gene panel,
#'   or says `WES`. With `NULL` the samples are those of the assays, and have no outcome.
#' @param outcome A column of `samples`, in any letter case. By default `sample_type`, as `primary` or `metastatic`.
#' @param expression,protein,methylation Paths of tables of [measurements], with a row a gene and a column a sample.
#' @inheritParams read_cbioportal
#' @inherit read_cbioportal return
#' @inheritSection read_cbioportal Channels
#' @inheritSection read_cbioportal What was sequenced
#' @inheritSection read_cohort Patients and splits
#' @examples
#' study <- system.file("extdata", "simulated_study", package = "tfgatenet")
#' read_genomic(
#'   file.path(study, "data_mutations.txt.gz"), file.path(study, "data_cna.txt.gz"),
#'   file.path(study, "data_clinical_sample.txt")
#' )
#' @export
read_genomic <- function(mutations = NULL, copy_number = NULL, samples = NULL, outcome = NULL, levels = NULL,
                         variants = c("pnet", "portal"), exome = NULL, encoding = "UTF-8", panels = NULL,
                         expression = NULL, protein = NULL, methylation = NULL) {
  options <- genomic_options(outcome, levels, rlang::arg_match(variants), exome)
  paths <- Filter(Negate(is.null), mget(c("mutations", "copy_number", names(measurement_patterns))))
  if (length(paths) == 0) {
    cli::cli_abort("Give {.arg mutations}, {.arg copy_number} or both, or a table such as {.arg expression}.")
  }
  frame <- environment()
  open <- function(path, arg) {
    check_string(path, arg, frame)
    text_file(path, encoding, call = frame, scope = frame)
  }
  inputs <- Map(open, paths, names(paths))
  inputs$provenance <- text_provenance(inputs)
  inputs$measured <- lapply(inputs[names(inputs) %in% names(measurement_patterns)], read_measurements)
  inputs$table <- if (!is.null(samples)) read_lab_samples(samples, open, frame)
  if (is.data.frame(samples) && rlang::is_string(outcome) && is.null(levels)) {
    # Text forgets the order of a factor's levels.
    options$levels <- levels(outcome_column(samples, outcome))
  }
  inputs$all_sequenced <- !is.null(samples)
  column <- find_name(names(inputs$table$columns), panel_column_names)
  if (!is.na(column)) {
    panel <- list(ids = inputs$table$ids, panel = as.character(recode(inputs$table$columns[[column]], known_labels)))
    inputs$assigned <- list(mutations = panel, copy_number = c(panel, if_targeted = TRUE))
  }
  genomic_cohort(with_definitions(inputs, panels, encoding = encoding, call = frame), options)
}

genomic_options <- function(outcome = NULL, levels = NULL, variants = "pnet", exome = NULL, call = caller_env()) {
  if (!is.null(outcome)) {
    check_outcome_name(outcome, call)
  }
  if (!is.null(exome)) {
    check_flag(exome, call = call)
  }
  list(outcome = outcome, levels = levels, variants = variants, exome = exome, call = call)
}

text_provenance <- function(files, reason = "input") {
  file_provenance(vapply(files, `[[`, "", "path"), vapply(files, `[[`, "", "name"), reason)
}

read_lab_samples <- function(samples, open, call) {
  if (is.data.frame(samples)) {
    return(read_clinical_tables(memory_table(samples, "samples", call)))
  }
  check_string(samples, call = call)
  is_workbook <- utils::file_test("-f", samples) && !is.na(readxl::format_from_signature(samples))
  table <- read_clinical_tables(if (is_workbook) workbook_samples(samples, call) else open(samples, "samples"))
  table$provenance <- bind_provenance(file_provenance(samples), table$provenance)
  table
}

workbook_samples <- function(path, call) {
  has_id <- function(cells) any(column_key(cells) %in% column_key(sample_id_names))
  # With no such header the first table is taken, so that the error names the column that it lacks.
  sheet <- tryCatch(workbook_sheet(path, NULL, has_id, call), rlang_error = function(problem) {
    workbook_sheet(path, NULL, NULL, call)
  })
  memory_table(stats::setNames(sheet$columns(seq_along(sheet$names)), sheet$names), basename(path), call)
}
