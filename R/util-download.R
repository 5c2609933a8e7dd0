download_resource <- function(resource, file, call) {
  url <- mirrored(resource$url)
  size <- if (is.na(resource$bytes)) "size unknown" else format_bytes(resource$bytes)
  cli::cli_inform(c(
    i = paste0("Downloading {.file {resource$path}} (", size, ") from {.url {url}}"), " " = "{resource$terms}"
  ))
  # Staging beside the target keeps the last step a rename within one file system, which is atomic.
  staging <- tempfile(".download-", dirname(file))
  if (!dir.create(staging, recursive = TRUE, showWarnings = FALSE)) {
    cli::cli_abort(c(
      "Cannot store {.file {resource$path}}: {.file {dirname(file)}} is not writable.",
      i = "Set {.envvar TFGATENET_DATA} to a folder that is."
    ), call = call)
  }
  withr::defer(unlink(staging, recursive = TRUE))
  download <- file.path(staging, "download")
  prepared <- file.path(staging, basename(file))
  withCallingHandlers(
    {
      fetch(url, download)
      check_download(download, resource$sha256)
      resource$prepare(download, prepared)
      stopifnot("The finished file could not be moved into place." = file.rename(prepared, file))
    },
    error = function(problem) {
      cli::cli_abort(c(
        "Could not get {.file {resource$path}} from {.url {url}}.",
        i = "With no network, copy it from another machine's data folder to {.file {file}}."
      ), parent = problem, call = call)
    }
  )
}

mirrored <- function(url) {
  mirror <- getOption("tfgatenet.mirror")
  if (is.null(mirror)) url else paste(sub("/$", "", mirror), sub("^[a-z]+://", "", url), sep = "/")
}

format_bytes <- function(bytes) {
  format(structure(bytes, class = "object_size"), units = "auto", standard = "SI")
}

fetch <- function(url, file) {
  # R's default of one minute is too short for a large file.
  withr::local_options(timeout = max(3600, getOption("timeout")))
  # download.file() gives the cause of a failure in its warnings, and some failures only there.
  causes <- character()
  failure <- tryCatch(
    withCallingHandlers(
      utils::download.file(url, file, method = "libcurl", mode = "wb", quiet = !rlang::is_interactive()),
      warning = function(problem) {
        causes <<- c(causes, conditionMessage(problem))
        invokeRestart("muffleWarning")
      }
    ),
    error = conditionMessage
  )
  causes <- c(if (is.character(failure)) failure, causes)
  if (length(causes) > 0) {
    cli::cli_abort("{causes[length(causes)]}", call = NULL)
  }
}

check_download <- function(file, sha256) {
  impostor <- describe_impostor(file_start(file))
  if (!is.null(impostor)) {
    cli::cli_abort("The server sent {impostor} in place of the data.", call = NULL)
  }
  if (!is.na(sha256) && digest::digest(file = file, algo = "sha256") != sha256) {
    cli::cli_abort("The checksum is wrong: the download is damaged, or the file has changed at its source.",
      call = NULL
    )
  }
}

# The first bytes of a file, unpacked if it is gzipped.
file_start <- function(file) {
  suppressWarnings(readBin(withr::local_connection(gzfile(file, "rb")), "raw", 1024))
}

# What a file with this `start` is, if it is one of the things that servers send in place of data; otherwise NULL.
describe_impostor <- function(start) {
  starts_with <- function(pattern) {
    grepl(pattern, rawToChar(start[start != 0]), ignore.case = TRUE, perl = TRUE, useBytes = TRUE)
  }
  if (length(start) < 1024 && starts_with("^(\\xef\\xbb\\xbf)?\\s*$")) {
    "an empty file"
  } else if (starts_with("^[^[:alnum:]<]*(<[?!][^>]*>[[:space:]]*)*<(!doctype html|html|head|body)")) {
    "a web page (HTML)"
  } else if (starts_with("^version https://git-lfs")) {
    "a Git LFS pointer"
  }
}
