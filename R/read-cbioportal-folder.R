# A study's files: its `path` and `label`, their `names` below its top folder, and `locate(name)`, which gives a path.
# An archive is unpacked into `scratch`.
open_study <- function(path, scratch, call) {
  path <- if (file.exists(path)) path else cached_study(path, call)
  label <- sub("(\\.tar)?(\\.(t?gz|zip))?$", "", basename(normalizePath(path)), ignore.case = TRUE)
  if (dir.exists(path)) {
    inner <- list.dirs(path, full.names = FALSE, recursive = FALSE)
    nearby <- lapply(inner, function(folder) file.path(folder, list.files(file.path(path, folder))))
    top <- file.path(path, study_top(c(list.files(path), unlist(nearby)), path, call))
    names <- list.files(top, recursive = TRUE)
    locate <- function(name) file.path(top, name)
  } else {
    archive <- open_archive(path, scratch, call)
    top <- study_top(archive$names, path, call)
    names <- substring(archive$names[startsWith(archive$names, top)], nchar(top) + 1)
    locate <- function(name) archive$locate(paste0(top, name))
  }
  list(path = path, label = label, names = sort(names[!is_ignored(names)], method = "radix"), locate = locate)
}

is_ignored <- function(names) {
  !validUTF8(names) | grepl("(^|/)\\.|~$", names, useBytes = TRUE)
}

is_meta_file <- function(names) {
  grepl("(^|[^a-z0-9])meta([^a-z0-9]|$)", tolower(basename(names)))
}

plain_name <- function(names) {
  sub("\\.gz$", "", tolower(names))
}

# "" or "folder/", whichever holds the study.
study_top <- function(names, path, call) {
  names <- names[!is_ignored(names)]
  names <- names[!grepl("/.*/", names)]
  tops <- function(chosen) unique(sub("[^/]*$", "", names[chosen]))
  found <- tops(is_meta_file(names) | plain_name(basename(names)) %in% unlist(usual_study_files))
  if (length(found) == 0) {
    cli::cli_abort(c(
      "{.file {path}} holds no cBioPortal study: it has no meta files and no {.file data_clinical_sample.txt}.",
      i = "For loose files, use {.fn read_genomic}."
    ), call = call)
  }
  if (length(found) > 1 && !"" %in% found) {
    cli::cli_abort("{.file {path}} holds several studies: {.file {first_few(found)}}. Name one.", call = call)
  }
  min(found)
}

cached_study <- function(id, call) {
  if (!grepl("^[A-Za-z0-9][A-Za-z0-9_-]*$", id)) {
    cli::cli_abort("There is no folder or file {.file {id}}, nor is that a study id.", call = call)
  }
  unpacked <- file.path(data_folder(), "cbioportal", id)
  if (dir.exists(unpacked)) unpacked else resource_file(cbioportal_resource(id), call)
}

cbioportal_resource <- function(id) {
  new_resource(
    paste0("cbioportal/", id, ".tar.gz"), paste0("https://datahub.assets.cbioportal.org/", id, ".tar.gz"), NA, NA,
    "A study from cBioPortal, under the ODbL unless its LICENSE file says otherwise.", store_archive
  )
}

# With no checksum to go by, only an archive that unpacks whole is kept.
store_archive <- function(download, file) {
  open_archive(download, withr::local_tempdir(), call = NULL)
  file.rename(download, file)
}
