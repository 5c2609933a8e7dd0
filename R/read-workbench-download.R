workbench_host <- "https://www.metabolomicsworkbench.org"
workbench_downloads <- "workbench/downloads"
breast_metabolomics_file <- "workbench/mwtab_json/ST000355_AN000580.json"
workbench_terms <- paste0("Credit the study's depositors. Terms: ", workbench_host, "/about/termsofuse.php")

# The files that one element of `path` stands for.
workbench_paths <- function(path, call) {
  if (dir.exists(path)) {
    files <- list.files(path, "\\.(txt|json|csv|tsv)(\\.gz)?$", full.names = TRUE, ignore.case = TRUE)
    if (length(files) == 0) {
      cli::cli_abort("The folder {.file {path}} has no text or JSON file.", call = call)
    }
    return(one_file_an_analysis(files))
  }
  if (file.exists(path) || !grepl("^(ST|AN)[0-9]{6}$", path, ignore.case = TRUE)) {
    return(path)
  }
  id <- toupper(path)
  placed <- list.files(file.path(data_folder(), "workbench"), id, recursive = TRUE, full.names = TRUE)
  placed <- placed[grepl(export_name, basename(placed))]
  # What study_cohort() stores is one analysis, and says nothing of its study's others.
  stored <- if (startsWith(id, "ST")) breast_metabolomics_file
  if (!all(placed %in% file.path(data_folder(), stored))) {
    return(one_file_an_analysis(placed))
  }
  analyses <- if (startsWith(id, "ST")) listed_analyses(resource_file(listing_resource(id), call), call) else id
  vapply(analyses, function(analysis) resource_file(mwtab_resource(analysis), call), "", USE.NAMES = FALSE)
}

export_name <- "^ST[0-9]{6}_(AN[0-9]{6})\\.(txt|json|csv)(\\.gz)?$"

# Of an analysis that was saved in several formats the text is read, since the site's JSON can be invalid.
one_file_an_analysis <- function(files) {
  format <- match(sub(export_name, "\\2", basename(files)), c("txt", "json", "csv"))
  analysis <- sub(export_name, "\\1", basename(files))
  at <- order(analysis, format, method = "radix")
  files[at][!duplicated(analysis[at])]
}

# `check(path)` must pass before a download is stored, because the service reports failures with status 200.
workbench_resource <- function(name, address, check = identity) {
  store <- function(download, file) {
    check(download)
    file.rename(download, file)
  }
  new_resource(file.path(workbench_downloads, name), paste0(workbench_host, address), NA, NA, workbench_terms, store)
}

listing_resource <- function(study) {
  address <- sprintf("/rest/study/study_id/%s/analysis", study)
  workbench_resource(paste0(study, "_analyses.json"), address, listed_analyses)
}

listed_analyses <- function(path, call = NULL) {
  file <- text_file(path, call = call)
  ids <- grep("^AN[0-9]{6}$", record_field(rest_records(read_json_file(file)), "analysis_id"), value = TRUE)
  if (length(ids) == 0) {
    cli::cli_abort("The Workbench lists no analysis of this study: its id may be wrong, or not public.", call = call)
  }
  sort(unique(ids), method = "radix")
}

mwtab_resource <- function(analysis) {
  address <- sprintf("/rest/study/analysis_id/%s/mwtab/txt", analysis)
  workbench_resource(paste0(analysis, ".txt"), address, function(path) {
    lines <- text_lines(text_file(path, call = NULL))
    if (!any(grepl("^#END|_DATA_END|_RESULTS_FILE", lines))) {
      cli::cli_abort("The server sent no whole mwTab file. It begins {.val {substr(lines[1], 1, 80)}}.", call = NULL)
    }
  })
}

# The results file that an mwTab `file` names lies beside it. It is downloaded only for a file that was downloaded.
results_path <- function(file, name) {
  beside <- file.path(dirname(file$path), paste0(name, c("", ".gz")))
  if (any(file.exists(beside))) {
    return(beside[file.exists(beside)][1])
  }
  address <- paste0("/studydownload/", utils::URLencode(name, reserved = TRUE))
  if (dirname(file$path) != dirname(file.path(data_folder(), workbench_downloads, name))) {
    abort_file(
      file, "has its measurements in {.file {name}}, which is not in the same folder.",
      i = "Get it from {.url {paste0(workbench_host, address)}}."
    )
  }
  resource_file(workbench_resource(name, address), file$call)
}
