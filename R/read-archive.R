max_archive_members <- 1e5

# The files of a zip or tar archive: their `names`, and `locate(name)`, which gives a path to one's bytes. Members are
# copied to numbered files in `folder`. Their own names never reach the file system, so none can land elsewhere.
open_archive <- function(path, folder, call = caller_env(), max_bytes = max_file_bytes) {
  archive <- list(source = path, name = basename(path), max_bytes = max_bytes, call = call)
  check_file_size(archive)
  start <- file_start(path)
  impostor <- describe_impostor(start)
  if (!is.null(impostor)) {
    abort_file(archive, "is {impostor}, not an archive.")
  }
  members <- if (identical(start[1:2], charToRaw("PK"))) open_zip(archive, folder) else open_tar(archive, folder)
  names <- gsub("^(\\.?/)+", "", gsub("\\", "/", as_valid_text(members$names), fixed = TRUE))
  # Of members with one name the last counts, as when an archive is unpacked.
  list(names = unique(names), locate = function(name) members$unpack(max(which(names == name))))
}

open_zip <- function(archive, folder) {
  members <- unpacking(archive, utils::unzip(archive$source, list = TRUE))
  members <- members[!endsWith(members$Name, "/"), ]
  check_archive_size(archive, sum(members$Length), nrow(members))
  unpack <- function(k) {
    from <- withr::local_connection(unpacking(archive, unz(archive$source, members$Name[k], "rb")))
    copy_member(archive, from, members$Length[k], file.path(folder, k))
  }
  list(names = members$Name, unpack = unpack)
}

# utils::untar() is not used because it follows links and `..` out of its folder.
open_tar <- function(archive, folder) {
  from <- withr::local_connection(gzfile(archive$source, "rb"))
  names <- character()
  long_name <- NULL
  bytes <- 0
  count <- 0
  while (!is.null(member <- next_tar_header(archive, from, first = count == 0))) {
    bytes <- bytes + member$size
    count <- count + 1
    check_archive_size(archive, bytes, count)
    copy <- copy_member(archive, from, member$size, file.path(folder, length(names) + 1))
    read_member_bytes(archive, from, -member$size %% 512)
    if (member$type %in% c("0", "")) {
      names[length(names) + 1] <- long_name %||% member$name
    }
    long_name <- extended_name(member$type, copy)
  }
  # gzip checks its sum at the end of the stream.
  unpacking(archive, readBin(from, "raw", 2^20))
  list(names = names, unpack = function(k) file.path(folder, k))
}

# NULL at the archive's end.
next_tar_header <- function(archive, from, first) {
  block <- unpacking(archive, readBin(from, "raw", 512))
  if (length(block) == 512 && all(block == 0)) {
    return(NULL)
  }
  field <- function(start, size) until_nul(block[start + seq_len(size)])
  octal <- function(start, size) {
    digits <- as.integer(block[start + seq_len(size)]) - 48
    digits <- digits[digits %in% 0:7]
    sum(digits * 8^(rev(seq_along(digits)) - 1))
  }
  if (length(block) < 512 || octal(148, 8) != sum(as.integer(block[-(149:156)])) + 8 * 32) {
    abort_file(archive, if (first) "is cut off, or is no study folder, .tar.gz or .zip." else "is cut off or damaged.")
  }
  prefix <- if (field(257, 6) == "ustar") field(345, 155) else ""
  # From 8 GB up a size is binary, which its first bit marks.
  size <- if (block[125] >= 128) sum(as.integer(block[126:136]) * 256^(10:0)) else octal(124, 12)
  list(name = paste0(prefix, if (nzchar(prefix)) "/", field(0, 100)), size = size, type = field(156, 1))
}

until_nul <- function(bytes) {
  rawToChar(bytes[cumsum(bytes == 0) == 0])
}

# GNU and POSIX tar put a long name in a member of its own, before the one that it names.
extended_name <- function(type, copy) {
  if (!type %in% c("L", "x")) {
    return(NULL)
  }
  text <- as_valid_text(until_nul(readBin(copy, "raw", 2^16)))
  path <- regmatches(text, regexec("(^|\n)[0-9]+ path=([^\n]*)", text))[[1]][3]
  if (type == "L") text else if (!is.na(path)) path
}

copy_member <- function(archive, from, size, path) {
  to <- withr::local_connection(file(path, "wb"))
  while (size > 0) {
    chunk <- read_member_bytes(archive, from, min(size, 2^22))
    # A full disk is only a warning to R.
    withCallingHandlers(writeBin(chunk, to), warning = function(problem) {
      abort_file(archive, "cannot be unpacked: is {.file {tempdir()}} full?")
    })
    size <- size - length(chunk)
  }
  path
}

read_member_bytes <- function(archive, from, size) {
  bytes <- unpacking(archive, readBin(from, "raw", size))
  if (length(bytes) < size) {
    abort_file(archive, "is cut off or damaged.")
  }
  bytes
}

unpacking <- function(archive, code) {
  result <- tryCatch(code, error = identity, warning = identity)
  if (inherits(result, "condition")) {
    abort_file(archive, "is cut off or damaged.")
  }
  result
}

check_archive_size <- function(archive, bytes, count) {
  if (bytes > archive$max_bytes || count > max_archive_members) {
    abort_file(archive, "unpacks to more than the limit of {format_bytes(archive$max_bytes)} or 100,000 files.")
  }
}
