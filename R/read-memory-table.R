# Columns in memory, which find_header() and text_table() read as they do a text_file().
memory_table <- function(columns, name, call) {
  columns <- as.list(columns)
  check_plain_columns(columns, name, call)
  structure(c(memory_file(name, call), list(columns = columns)), class = "tfgatenet_memory_table")
}

check_plain_columns <- function(columns, name, call) {
  nested <- names(columns)[!vapply(columns, function(column) is.atomic(column) && NCOL(column) == 1, TRUE)]
  if (length(nested) > 0) {
    cli::cli_abort("{.arg {name}} has a list or matrix in column {.field {first_few(nested)}}.", call = call)
  }
}

#' @export
find_header.tfgatenet_memory_table <- function(file, is_header = NULL, comments = FALSE) { # nolint
  names <- trim_label(names(file$columns))
  if (is.null(is_header) || is_header(names)) list(names = names, delimiter = "\t", line = 1L)
}

#' @export
text_table.tfgatenet_memory_table <- function(file, header, text = integer(), numbers = integer(), # nolint
                                              sparse = integer(), background = 0L) {
  columns <- unname(file$columns)
  n <- length(columns[[1]])
  as_number <- function(x) if (is.numeric(x)) as.double(x) else parse_numbers(x)$value
  rows <- lapply(columns[sparse], function(x) which(!x %in% background))
  list(
    line = seq_len(n) + 1L, text = stats::setNames(lapply(columns[text], as_cells), names(text)),
    numbers = list(value = matrix(vapply(columns[numbers], as_number, numeric(n)), n, length(numbers))),
    sparse = list(
      row = as.integer(unlist(rows)), column = rep(seq_along(rows), lengths(rows)),
      text = as_cells(unlist(Map(function(x, at) as.vector(x[at]), columns[sparse], rows)))
    ),
    comments = character()
  )
}

# A column as a factor of its text, in which NA is "".
as_cells <- function(x) {
  distinct <- unique(x)
  text <- trim_label(as_valid_text(enc2utf8(as_id(distinct))))
  text[is.na(text)] <- ""
  structure(as_codes(text)[match(x, distinct)], levels = unique(text), class = "factor")
}
