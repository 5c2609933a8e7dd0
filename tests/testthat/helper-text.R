# A temporary file of exactly these bytes.
local_bytes <- function(..., name = "table.txt", env = parent.frame()) {
  path <- file.path(withr::local_tempdir(.local_envir = env), name)
  parts <- lapply(list(...), function(part) if (is.raw(part)) part else charToRaw(part))
  writeBin(c(raw(), unlist(parts)), path)
  path
}

gzip_bytes <- function(text) {
  path <- withr::local_tempfile()
  to <- gzfile(path, "wb")
  writeBin(if (is.raw(text)) text else charToRaw(text), to)
  close(to)
  readBin(path, "raw", file.size(path))
}
