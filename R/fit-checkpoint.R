# A checkpoint is a folder with a file for each finished replicate, and a fingerprint of each part of the `run`.
# Returns its full path, which workers on other nodes can follow.
open_checkpoint <- function(folder, run, call) {
  if (is.null(folder)) {
    return(NULL)
  }
  check_string(folder, "checkpoint", call)
  run$`package version` <- getNamespaceVersion("tfgatenet")
  fingerprint <- vapply(run, digest::digest, "", algo = "xxhash64", serializeVersion = 2)
  manifest <- file.path(folder, "tfgatenet-checkpoint.rds")
  if (file.exists(manifest)) {
    saved <- read_replicate(manifest)
    changed <- names(fingerprint)[!paste(names(fingerprint), fingerprint) %in% paste(names(saved), saved)]
    if (length(changed) > 0) {
      cli::cli_abort(c(
        "The checkpoint {.file {folder}} is from a run with other {changed}.",
        i = "Give another folder, or delete this one to start again."
      ), call = call)
    }
  } else {
    if (length(list.files(folder, "^replicate-")) > 0) {
      cli::cli_abort("The checkpoint {.file {folder}} has lost the record of its run. Give another.", call = call)
    }
    dir.create(folder, showWarnings = FALSE, recursive = TRUE)
    if (!dir.exists(folder) || file.access(folder, 2) != 0) {
      cli::cli_abort("Cannot write a checkpoint in {.file {folder}}.", call = call)
    }
    save_whole(fingerprint, manifest)
  }
  normalizePath(folder)
}

checkpoint_file <- function(checkpoint, job, seed) {
  if (!is.null(checkpoint)) file.path(checkpoint, sprintf("replicate-%d-%d.rds", job, seed))
}

# NULL for a file that is absent or damaged, so that its replicate is trained again.
read_replicate <- function(file) {
  if (!is.null(file) && file.exists(file)) {
    tryCatch(readRDS(file), error = function(e) NULL, warning = function(w) NULL)
  }
}

# A failure is not saved, since its cause may pass.
save_replicate <- function(result, file) {
  if (!is.null(file) && is.null(result[["error"]])) {
    save_whole(result, file)
  }
}

# A process that is killed leaves the whole file or none.
save_whole <- function(object, file) {
  partial <- tempfile("partial-", dirname(file))
  saveRDS(object, partial, compress = FALSE)
  file.rename(partial, file)
}
