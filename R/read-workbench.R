#' Read a Metabolomics Workbench study
#'
#' Reads the exports of the [Metabolomics Workbench](https://www.metabolomicsworkbench.org), perhaps gzipped. The layout
#' is told from the content:
#'
#' * mwTab, as text or JSON, for MS and NMR. A separate results file is taken from the same folder.
#' * The REST service's `data` and `factors` JSON, given together.
#' * A data table (`Samples`, `Class`, then a column a metabolite) or a data matrix (a row a metabolite).
#'
#' Several analyses of a study are joined by sample id, and a sample is kept if it is in all of them. Factors and
#' additional sample data become clinical columns, and the subject becomes `patient`. Deposited identifiers go to the
#' [feature_table()] as `hmdb`, `kegg`, `chebi`, `pubchem`, `refmet` and `inchi_key`. Null cells, other text and
#' repeated names are treated as in [read_cohort()]. An mwTab or JSON file may have 2 GB.
#'
#' An id is looked up under `workbench/` in the [data folder][data_folder], where files that you have put there, named
#' as on the site (`ST000001_AN000001.txt`), are taken to be the whole study. Otherwise its analyses are downloaded.
#'
#' @param path Files, a folder of them, or ids of a study (`"ST000355"`) or of analyses (`"AN000580"`).
#' @param outcome The name of a factor or of additional sample data, or `NA` for none. By default the only factor that
#'   varies or, of several, the only one with two values of which one is a control word.
#' @inheritParams read_cohort
#' @return A cohort. [provenance()] lists what was dropped or changed.
#' @examples
#' file <- tempfile(fileext = ".txt")
#' writeLines(
#'   c("Samples\tClass\talanine", "S1\tGroup:Control | Sex:F\t1.5", "S2\tGroup:Case | Sex:M\t2.5"),
#'   file
#' )
#' read_workbench(file)
#' \dontrun{
#' read_workbench("ST000355") # downloads on first use
#' }
#' @export
read_workbench <- function(path, outcome = NULL, levels = NULL, encoding = "UTF-8") {
  call <- environment()
  if (!is.character(path) || length(path) == 0 || anyNA(path)) {
    cli::cli_abort("{.arg path} must be files, a folder, or ids such as {.val ST000355}.")
  }
  if (!is.null(outcome) && !identical(outcome, NA)) {
    check_outcome_name(outcome)
  }
  exports <- read_exports(unique(unlist(lapply(path, workbench_paths, call))), encoding, call)
  study <- check_one_study(exports, call)
  analyses <- Filter(function(export) !is.null(export$abundance), exports)
  if (length(analyses) == 0) {
    cli::cli_abort("There are no measurements in {.file {basename(path)}}. Give the study's {.field data} file too.")
  }
  abundance <- join_analyses(analyses)
  described <- describe_workbench_samples(abundance$ids, exports)
  if (is.null(outcome)) {
    outcome <- default_factor(described$columns[described$is_factor], call)
  }
  typed <- lapply(described$columns, as_clinical)
  roles <- take_roles(c(list(subject = described$patient), described$columns), abundance$ids, outcome, call)
  samples <- utils::modifyList(list(study = rep(study, length(abundance$ids))), roles$samples)
  check_outcome_decoded(outcome, exports)
  columns <- if (is.character(levels)) described$columns else typed
  labelled <- table_outcome(columns, abundance$ids, outcome, levels, call)
  samples$outcome <- labelled$outcome
  files <- file_provenance(unique(unlist(lapply(exports, `[[`, "paths"))))
  provenance <- bind_provenance(files, described$provenance, roles$provenance, labelled$provenance)
  abundance_cohort(abundance, samples, typed[setdiff(roles$clinical, 1) - 1], provenance, call)
}

# What one analysis, or a file of factors, holds. `abundance` is from sheet_abundance(), `listing` from new_listing().
new_export <- function(file, abundance = NULL, listing = NULL, study = NULL, analysis = NULL, paths = file$path) {
  list(file = file, abundance = abundance, listing = listing, study = study, analysis = analysis, paths = paths)
}

read_exports <- function(paths, encoding, call) {
  files <- lapply(paths, text_file, encoding, call = call, scope = call)
  layouts <- vapply(files, workbench_layout, "")
  exports <- vector("list", length(files))
  # mwTab goes first, because a results file that it names is no analysis of its own.
  for (k in order(layouts == "table")) {
    claimed <- unlist(lapply(unlist(exports, recursive = FALSE), `[[`, "paths"))
    if (!normalizePath(paths[k]) %in% normalizePath(as.character(claimed))) {
      read <- switch(layouts[k], json = json_exports, mwtab = mwtab_exports, table = table_exports)
      exports[[k]] <- read(files[[k]])
    }
  }
  unlist(exports, recursive = FALSE)
}

workbench_layout <- function(file) {
  top <- text_lines(file, 5)
  if (grepl("^\\s*[[{]\\s*([]{}\"]|$)", top[grepl("\\S", top)][1])) {
    return("json")
  }
  tags <- "^[\"\\s]*(#METABOLOMICS WORKBENCH|#?SUBJECT_SAMPLE_FACTORS(?!\":)|\\w+_DATA_START)"
  is_mwtab <- function(lines) any(grepl(tags, lines, ignore.case = TRUE, perl = TRUE))
  if (is_mwtab(top) || is_mwtab(text_lines(file, 200))) "mwtab" else "table"
}

check_one_study <- function(exports, call) {
  studies <- unique(toupper(unlist(lapply(exports, `[[`, "study"))))
  if (length(studies) > 1) {
    cli::cli_abort(c(
      "The files are from different studies, {.val {studies}}, whose sample ids cannot be joined.",
      i = "Read each by itself, and combine them with {.fn bind_cohorts}."
    ), call = call)
  }
  studies[1]
}

# One abundance from several, on the samples that all have. `analyses` have an `abundance`, and a `file` to blame.
join_analyses <- function(analyses) {
  parts <- lapply(analyses, `[[`, "abundance")
  if (length(parts) == 1) {
    return(parts[[1]])
  }
  ids <- lapply(parts, function(part) make.unique(part$ids))
  shared <- lapply(seq_along(ids), function(k) Reduce(intersect, ids[seq_len(k)]))
  at_fault <- match(0, lengths(shared))
  if (!is.na(at_fault)) {
    abort_file(analyses[[at_fault]]$file, paste(
      "shares no sample with the analyses before it: its ids look like {.val {ids[[at_fault]][1]}},",
      "theirs like {.val {shared[[at_fault - 1]][1]}}."
    ))
  }
  shared <- shared[[length(shared)]]
  annotations <- lapply(analyses, function(one) {
    c(one$abundance$annotations, list(analysis = rep(one$analysis %||% one$file$name, length(one$abundance$names))))
  })
  dropped <- new_provenance("sample", setdiff(unlist(ids), shared), "dropped", "not in every analysis")
  values <- do.call(cbind, Map(function(part, ids) part$values[match(shared, ids), part$at, drop = FALSE], parts, ids))
  list(
    values = values, at = seq_len(ncol(values)),
    ids = parts[[1]]$ids[match(shared, ids[[1]])], names = unlist(lapply(parts, `[[`, "names"), use.names = FALSE),
    annotations = as.list(data.table::rbindlist(annotations, fill = TRUE)),
    provenance = do.call(bind_provenance, c(lapply(parts, `[[`, "provenance"), list(dropped)))
  )
}
