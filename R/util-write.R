# A process that is killed, or a disk that fills, leaves the whole file or none.
write_whole <- function(bytes, file, call = NULL) {
  force(bytes)
  partial <- withr::local_tempfile(pattern = ".partial-", tmpdir = dirname(file))
  problem <- rlang::catch_cnd(writeBin(bytes, partial), c("error", "warning"))
  if (file.exists(file)) {
    Sys.chmod(partial, file.mode(file), use_umask = FALSE)
  }
  # R says only that there was a problem, whatever the system's reason.
  if (isTRUE(file.size(partial) < length(bytes))) {
    cli::cli_abort("Cannot write {.file {file}}: the disk is full, or your quota is used up.", call = call)
  }
  if (!is.null(problem) || !suppressWarnings(file.rename(partial, file))) {
    cli::cli_abort("Cannot write {.file {file}}.", parent = problem, call = call)
  }
}
