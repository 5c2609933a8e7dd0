#' The data folder
#'
#' Public cohorts and priors are kept in one folder: the environment variable `TFGATENET_DATA` if it is set, or else
#' `tools::R_user_dir("tfgatenet", "cache")`. A file that is missing there is downloaded when it is first needed.
#'
#' Each download is announced with its size and terms of use. Where the published bytes are fixed they are checked
#' against a SHA-256 checksum. A file enters the folder only when it is complete, so an interrupted download is simply
#' repeated.
#'
#' On a machine with no network, copy the folder from one that has run the same call. To download through a mirror,
#' set `options(tfgatenet.mirror = "https://mirror.example/path")`: `https://host/file` is then fetched from
#' `https://mirror.example/path/host/file`.
#'
#' @name data_folder
NULL

data_folder <- function() {
  folder <- Sys.getenv("TFGATENET_DATA")
  if (nzchar(folder)) path.expand(folder) else tools::R_user_dir("tfgatenet", "cache")
}

# A public file, stored at `path` under the data folder. `bytes` and `sha256` describe the download; `sha256` is NA
# where the bytes may change. `prepare(download, file)` turns the download into the stored file.
new_resource <- function(path, url, bytes, sha256, terms, prepare = file.rename) {
  list(path = path, url = url, bytes = bytes, sha256 = sha256, terms = terms, prepare = prepare)
}

# The local path of a resource, which is downloaded if it is missing.
resource_file <- function(resource, call = caller_env()) {
  file <- file.path(data_folder(), resource$path)
  if (!file.exists(file)) {
    download_resource(resource, file, call)
  }
  file
}

# Calls `read` on the resource's local path, and names the file if that fails.
read_resource <- function(resource, read, call = caller_env()) {
  file <- resource_file(resource, call)
  unreadable <- function(problem) {
    cli::cli_abort(
      c("Cannot read {.file {file}}.", i = "Delete it, and it will be downloaded again."),
      parent = problem, call = call
    )
  }
  # A warning here means a file that was cut short.
  withCallingHandlers(read(file), error = unreadable, warning = unreadable)
}

prepared <- new.env(parent = emptyenv())

# The `value` that is made from these `resources`, kept under `name` until one of their files changes. Keeping it in
# memory only lets the folder be read-only, and leaves no copy to go stale when the rules change.
prepared_once <- function(name, resources, value) {
  files <- file.path(data_folder(), vapply(resources, `[[`, "", "path"))
  state <- function() list(files, file.size(files), file.mtime(files))
  if (!identical(prepared[[name]]$state, state())) {
    prepared[[name]] <- list(value = value, state = state())
  }
  prepared[[name]]$value
}

github_file <- function(repository, commit, path) {
  paste("https://raw.githubusercontent.com", repository, commit, path, sep = "/")
}

store_gzipped <- function(download, file) {
  copy_bytes(file(download, "rb"), gzfile(file, "wb"))
}

# Closes both connections.
copy_bytes <- function(from, to) {
  withr::local_connection(from)
  withr::local_connection(to)
  while (length(chunk <- readBin(from, "raw", 2^20)) > 0) {
    writeBin(chunk, to)
  }
}

store_table <- function(table, file) {
  data.table::fwrite(table, file, sep = "\t", eol = "\n", quote = FALSE, na = "NA")
}

load_rda <- function(file) {
  objects <- new.env()
  objects[[load(file, objects)[1]]]
}

# A public table, gzipped or not, as a data frame. `columns` are names or positions, which their own names rename.
# Cells are text unless `types` says otherwise, or is NULL to have them guessed.
read_public_table <- function(file, columns = NULL, header = TRUE, sep = "\t", types = "character", quote = "",
                              na = NULL) {
  plain <- file
  if (identical(readBin(file, "raw", 2), as.raw(c(0x1f, 0x8b)))) {
    # fread() would need another package for this.
    plain <- withr::local_tempfile()
    copy_bytes(gzfile(file, "rb"), file(plain, "wb"))
  }
  read <- function(...) {
    data.table::fread(
      file = plain, sep = sep, header = header, quote = quote, na.strings = na, colClasses = types, encoding = "UTF-8",
      data.table = FALSE, showProgress = FALSE, ...
    )
  }
  absent <- if (is.character(columns)) setdiff(columns, names(read(nrows = 1)))
  if (length(absent) > 0) {
    cli::cli_abort("The file lacks the column{?s} {.field {absent}}.", call = NULL)
  }
  table <- read(select = unname(columns))
  stats::setNames(table, names(columns) %||% names(table))
}
