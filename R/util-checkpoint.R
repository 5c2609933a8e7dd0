# A checkpoint is a folder with a file for each finished replicate, and a fingerprint of each part of the `run`.
# Returns its full `path`, which workers on other nodes can follow, and the `key` of the whole run.
open_checkpoint <- function(folder, run, call) {
  if (is.null(folder)) {
    return(NULL)
  }
  check_string(folder, "checkpoint", call)
  run$`package version` <- getNamespaceVersion("tfgatenet")
  fingerprint <- vapply(run, checkpoint_digest, "")
  manifest <- file.path(folder, "tfgatenet-checkpoint.rds")
  if (file.exists(manifest)) {
    saved <- read_whole(manifest)
    if (!is.character(saved)) {
      cli::cli_abort("The checkpoint {.file {folder}} has a damaged record of its run. Give another.", call = call)
    }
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
    write_whole(serialize(fingerprint, NULL), manifest)
  }
  list(path = normalizePath(folder), key = checkpoint_digest(fingerprint))
}

checkpoint_digest <- function(x) {
  digest::digest(x, algo = "xxhash64", serializeVersion = 2)
}

# Where a replicate is saved, with a `key` that no other replicate or run has.
checkpoint_slot <- function(checkpoint, job, seed) {
  if (!is.null(checkpoint)) {
    name <- sprintf("replicate-%d-%d.rds", job, seed)
    list(file = file.path(checkpoint$path, name), key = paste(checkpoint$key, name))
  }
}

# NULL for a file that is absent, damaged or another replicate's, so that its own is trained again.
read_replicate <- function(slot) {
  saved <- if (!is.null(slot)) read_whole(slot$file)
  if (is.list(saved) && identical(saved$digest, checkpoint_digest(list(slot$key, saved$bytes)))) {
    unserialize(saved$bytes)
  }
}

# A failure is not saved, since its cause may pass.
save_replicate <- function(result, slot) {
  if (!is.null(slot) && is.null(result[["error"]])) {
    bytes <- serialize(result, NULL)
    write_whole(serialize(list(bytes = bytes, digest = checkpoint_digest(list(slot$key, bytes))), NULL), slot$file)
  }
}

read_whole <- function(file) {
  if (file.exists(file)) {
    tryCatch(readRDS(file), error = function(e) NULL, warning = function(w) NULL)
  }
}
