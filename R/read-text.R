# The text layer, through which every reader gets at a delimited file. src/text/ does the scanning.
#   text_file()                checks a file once; the others take its result
#   text_lines(), text_rows()  all of a small or ragged file
#   find_header(), text_table()  chosen columns of a table of any size (read-text-table.R)
#   parse_numbers(), settle_decimals()  numbers with either decimal mark (read-text-numbers.R)
# All text comes back as valid UTF-8, in which `undecodable` stands for each byte that was not. Pass ids, feature
# names, values and outcomes to check_decoded(), and other text that is kept to mend_text().

undecodable <- "\u001a"
max_file_bytes <- 50e9
max_whole_file_bytes <- 2e9

# `name` is what messages and the provenance call the file. A file in another `encoding` is decoded to a temporary
# copy, which lasts until the frame `scope` ends.
text_file <- function(path, encoding = "UTF-8", name = basename(path), call = caller_env(), scope = parent.frame()) {
  check_string(path, call = call)
  check_string(encoding, call = call)
  if (!utils::file_test("-f", path)) {
    cli::cli_abort("There is no file {.file {path}}.", call = call)
  }
  file <- list(
    path = path, source = enc2native(path.expand(path)), name = name, encoding = encoding,
    max_bytes = max_file_bytes, call = call
  )
  check_file_size(file)
  if (!toupper(encoding) %in% c("UTF-8", "UTF8", "UTF-8-BOM")) {
    decoded <- withr::local_tempfile(.local_envir = scope)
    writeBin(decode_file(held_whole(file)), decoded)
    file$source <- decoded
  }
  check_is_text(file)
  file
}

check_file_size <- function(file) {
  if (file.size(file$source) > file$max_bytes) {
    abort_file(file, "is past the size limit of {format_bytes(file$max_bytes)}.")
  }
}

# A file that is read into memory whole has a lower limit.
held_whole <- function(file) {
  file$max_bytes <- min(file$max_bytes, max_whole_file_bytes)
  check_file_size(file)
  file
}

decode_file <- function(file) {
  # The scanner goes first because R's connections pass over a gzipped file that is cut off.
  scanning(file, scan_rows(file, "\t", FALSE, .Machine$integer.max, 1))
  plain <- withr::local_tempfile()
  copy_bytes(gzfile(file$source, "rb"), file(plain, "wb"))
  tryCatch(
    iconv(list(readBin(plain, "raw", file.size(plain))), file$encoding, "UTF-8", undecodable, toRaw = TRUE)[[1]],
    error = function(problem) {
      cli::cli_abort("Unknown {.arg encoding} {.val {file$encoding}}. See {.fn iconvlist}.", call = file$call)
    }
  )
}

check_is_text <- function(file) {
  start <- file_start(file$source)
  impostor <- describe_impostor(start)
  if (!is.null(impostor)) {
    scanning(file, scan_lines(file, 1))
    abort_file(file, "is {impostor}, not data.", i = if (grepl("LFS", impostor)) "Fetch it with {.code git lfs pull}.")
  }
  if (sum(start == 0) > 2) {
    abort_file(
      file, "is not {file$encoding} text: it is a binary file, or has another {.arg encoding}.",
      i = "For a spreadsheet's \"Unicode Text\", give {.code encoding = \"UTF-16\"}."
    )
  }
}

# An error that starts with the file's name. `problem` and `...` are cli templates, filled in from the caller's frame.
abort_file <- function(file, problem, ..., envir = parent.frame()) {
  cli::cli_abort(
    c(paste("{.file {file_name}}", problem), ...),
    call = file$call, .envir = rlang::env(envir, file_name = file$name)
  )
}

scanning <- function(file, code) {
  tryCatch(code, `std::runtime_error` = function(problem) abort_file(file, "{conditionMessage(problem)}."))
}

as_valid_text <- function(x) {
  invalid <- !validUTF8(x)
  x[invalid] <- iconv(x[invalid], "UTF-8", "UTF-8", sub = undecodable)
  x
}

# `x` is text or a factor; `what` completes "has undecodable bytes in".
check_decoded <- function(x, file, what) {
  x <- if (is.factor(x)) levels(x)[tabulate(x, nlevels(x)) > 0] else x
  bad <- x[grepl(undecodable, x, fixed = TRUE)]
  if (length(bad) > 0) {
    abort_file(
      file, "has bytes that are not {file$encoding} in {what}: {.val {mend_text(bad[1])}}.",
      i = "Name the file's {.arg encoding}, such as {.code encoding = \"windows-1252\"}."
    )
  }
}

mend_text <- function(x) {
  gsub(undecodable, "\ufffd", x, fixed = TRUE)
}

# The first `n` lines as they stand, blank ones too, so that the index is the line number.
text_lines <- function(file, n = Inf) {
  as_valid_text(scanning(file, scan_lines(if (is.finite(n)) file else held_whole(file), n)))
}

# The first `n` rows with content after `skip` lines. `cells` has a character vector for each, without the empty cells
# at its end; `line` and `last_line` say where it stands. With `comments`, lines that start with # are left out.
text_rows <- function(file, delimiter = "\t", n = Inf, comments = FALSE, skip = 0) {
  rows <- scanning(file, scan_rows(if (is.finite(n)) file else held_whole(file), delimiter, comments, skip, n))
  cells <- as_valid_text(rows$cells)
  list(
    cells = Map(function(end, width) cells[seq.int(end - width + 1, end)], cumsum(rows$width), rows$width),
    line = rows$line, last_line = rows$last_line
  )
}
