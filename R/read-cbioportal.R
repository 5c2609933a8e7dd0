#' Read a cBioPortal study
#'
#' Reads a study's sample and patient tables, mutations, discrete copy number and gene panels, or its expression,
#' protein and methylation, in the portal's current or older layout. [provenance()] lists everything that was dropped on
#' the way, and each data file that was not read.
#'
#' @section Samples:
#' A sample is kept if it is in the sample table and was profiled for mutations and for copy number, where those are
#' read. It may lack any other assay, but not all. It was sequenced
#' if the `_sequenced` case list or the MAF's `#sequenced_samples` line names it, or the MAF has a row for it. Ids match
#' exactly or, failing that, as TCGA barcodes of 15 characters (a patient's barcode stands for sample 01, or else the
#' only tumour), or as [make.names()] changes them. It is an error if a sample has no record while a similar id has.
#'
#' @section Channels:
#' * `mutation` counts distinct somatic events. Germline, redacted and fusion rows do not count, nor do calls that
#'   failed a check in `FILTER`.
#' * `amplification` is 1 for a copy number of +2, and `deletion` is 1 for -2 or -1.5.
#' * `NA` is "not measured": a gene off the sample's panel, or one with no value in the copy-number table.
#'
#' @section What was sequenced:
#' A MAF does not say which genes were looked at. Where a sample's gene panel is named, its definition says: the study's
#' own, one given in `panels`, or one of the 65 in cBioPortal's public list, which is kept in the
#' [data folder][data_folder]. A gene that no definition lists is not masked, since it may be another name of one.
#'
#' Where nothing says, a fit takes the sample to have been sequenced for all of its genes, as its training samples were.
#' So name the panel, or give `exome = FALSE`, for panel samples that go to a model of exomes. The other samples in the
#' file never change a sample's prediction.
#'
#' @inheritSection read_cohort Patients and splits
#' @param path A study's folder, its `.tar.gz` or `.zip` archive, or its id, such as `"prad_mskcc_2017"`. A study given
#'   by id is taken from the [data folder][data_folder], and downloaded if it is missing.
#' @param outcome A column of the sample or patient table, in any letter case. By default the sample type, as `primary`
#'   or `metastatic`.
#' @param levels The outcome's values to keep, reference first. Other samples stay, with outcome `NA`.
#' @param variants Which variant classes are dropped. `"pnet"` drops `Silent`, `Intron`, both UTRs, `RNA` and `lincRNA`,
#'   as P-NET did. `"portal"` drops `Silent`, `Intron`, `IGR`, both UTRs and both flanks except TERT's promoter.
#'   VEP's and ANNOVAR's words for these classes are dropped too, and a list of terms counts if any of them does.
#' @param exome Whether all genes were sequenced in the samples that have no gene panel, so that a gene with no record
#'   is unaltered in [bind_cohorts()]. By default, if their mutations name more than 2000 genes, which no panel has.
#' @param panels Gene panels: ids in cBioPortal's list, such as `"IMPACT468"`; paths of files with a `stable_id` and a
#'   `gene_list` line; or a named list of vectors of genes. A single panel serves the samples that have none, if it is
#'   given by id or no sample has one.
#' @param encoding The files' encoding, as [iconv()] names it.
#' @param assays Which to read, among `"mutation"`, `"copy_number"`, `"expression"`, `"protein"` and `"methylation"`.
#'   By default the first two, or if the study has neither, all that it has. Of several files of [measurements], values
#'   come before z-scores, and then the first in the alphabet; choose another as in `c(expression = "data_mrna.txt")`.
#' @return A cohort. See [sample_table()] for its accessors.
#' @seealso [read_genomic()] for loose files.
#' @examples
#' read_cbioportal(system.file("extdata", "simulated_study", package = "tfgatenet"))
#' @export
read_cbioportal <- function(path, outcome = NULL, levels = NULL, variants = c("pnet", "portal"), exome = NULL,
                            panels = NULL, encoding = "UTF-8", assays = NULL) {
  check_string(path)
  options <- genomic_options(outcome, levels, rlang::arg_match(variants), exome)
  study <- local_study(path, encoding)
  genomic_cohort(study_inputs(study, panels, assays), options)
}

# An open_study() with `open(name)`, which gives a text_file(). Its temporary files last until the frame `scope` ends.
local_study <- function(path, encoding = "UTF-8", call = caller_env(), scope = parent.frame()) {
  check_string(encoding, call = call)
  force(scope)
  study <- open_study(path, withr::local_tempdir(.local_envir = scope), call)
  study$open <- function(name, path = study$locate(name)) text_file(path, encoding, name, call, scope)
  study$call <- call
  study
}

# What genomic_cohort() takes.
study_inputs <- function(study, panels = NULL, assays = NULL) {
  meta <- read_meta_files(study, study$open)
  found <- study_files(study, meta, assays)
  files <- lapply(found, function(entry) if (!is.null(entry)) study$open(entry$name))
  id <- c(stats::na.omit(meta$cancer_study_identifier), study$label)[1]
  cases <- if (!is.null(files$mutations)) read_case_list(study, study$open)
  assigned <- assigned_panels(files$panel_matrix, found, id)
  definitions <- if (length(assigned) > 0) study_panel_files(study)
  descriptions <- stats::na.omit(unlist(lapply(found, `[[`, "meta"), use.names = FALSE))
  used <- c(files[lengths(files) > 0], lapply(c(descriptions, cases$names), study$open), definitions)
  inputs <- list(
    study = id, table = read_clinical_tables(files$samples, files$patients), mutations = files$mutations,
    copy_number = files$copy_number, sequenced = cases$ids, assigned = assigned,
    measured = lapply(files[names(files) %in% names(measurement_patterns)], read_measurements),
    provenance = bind_provenance(
      if (!dir.exists(study$path)) file_provenance(study$path, reason = paste("archive of", id)),
      text_provenance(used, paste("input of", id)), unread_files(study, meta, used)
    )
  )
  with_definitions(inputs, panels, definitions, files$samples$encoding, study$call)
}

unread_files <- function(study, meta, used) {
  is_data <- grepl("^data_[^/]*$", study$names, ignore.case = TRUE) | study$names %in% meta$data_filename
  names <- setdiff(study$names[is_data], vapply(used, `[[`, "", "name"))
  advice <- rep("give it to as_cohort() as a matrix", length(names))
  for (assay in names(measurement_patterns)) {
    own <- names %in% measurement_files(assay, study, meta)
    advice[own] <- sprintf("give assays = c(%s = \"%s\")", assay, names[own])
  }
  for (assay in c("mutation", "copy_number")) {
    kind <- dna_files[[assay]]
    usual <- c(plain_name(meta$data_filename[match(kind, meta$kind)]), usual_study_files[[kind]])
    own <- if (!any(vapply(used, function(file) plain_name(file$name), "") %in% usual)) plain_name(names) %in% usual
    advice[own] <- sprintf("give assays = \"%s\"", assay)
  }
  new_provenance("file", names, "dropped", paste("not read; to use it,", advice), file = names)
}
