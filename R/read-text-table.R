delimiters <- c("\t", ";", ",")
max_title_rows <- 1000

# The first row for which `is_header(cells)` holds under any delimiter, or NULL. With no `is_header`, the first row
# that is as wide as the table. A header has `names`, `delimiter`, `line`, `last_line` and `comments`.
find_header <- function(file, is_header = NULL, comments = FALSE) {
  UseMethod("find_header")
}

#' @export
find_header.default <- function(file, is_header = NULL, comments = FALSE) { # nolint
  if (is.null(is_header)) {
    return(widest_header(file, comments))
  }
  # Nearly every header is the first row, and a row can be megabytes long.
  for (n in c(1, 10, max_title_rows)) {
    found <- lapply(delimiters, function(delimiter) {
      rows <- text_rows(file, delimiter, n, comments)
      new_header(rows, Position(is_header, rows$cells), delimiter, comments)
    })
    found <- found[lengths(found) > 0]
    if (length(found) > 0) {
      return(found[[which.min(vapply(found, `[[`, 0, "line"))]])
    }
  }
  NULL
}

widest_header <- function(file, comments) {
  candidates <- lapply(delimiters, function(delimiter) text_rows(file, delimiter, 50, comments))
  usual <- vapply(candidates, function(rows) ceiling(stats::quantile(lengths(rows$cells), 0.6, type = 1)), 0)
  best <- c(which(usual > 1), 1)[1]
  widths <- lengths(candidates[[best]]$cells)
  at <- which(widths >= usual[best])[1]
  # A header that lacks a cell must lead to an error, not pass for a title.
  if (isTRUE(at > 1 && widths[at - 1] > 2 && widths[at - 1] == widths[at] - 1)) {
    at <- at - 1
  }
  new_header(candidates[[best]], at, delimiters[best], comments)
}

# Row number `at` of text_rows() as a header.
new_header <- function(rows, at, delimiter, comments = FALSE) {
  if (!is.na(at)) {
    list(
      names = rows$cells[[at]], delimiter = delimiter, line = rows$line[at], last_line = rows$last_line[at],
      comments = comments
    )
  }
}

# The rows below `header`, padded to its width. Columns are chosen by position, each in any of three forms:
#   text     a list of factors, named as `text` is, in which an empty cell is ""
#   numbers  `value` and `shape`, matrices as from parse_numbers(). `words` has their other cells that are not empty.
#   sparse   the cells that are not one of the small whole numbers in `background`. These columns must hold a few
#            codes: after 1000 distinct values no more rows are read, and the caller has to refuse the file.
# `words` and `sparse` have `row`, `column` (an index into the argument) and the factor `text`.
# The result also has each row's `line`, and the file's `comments`.
text_table <- function(file, header, text = integer(), numbers = integer(), sparse = integer(), background = 0L) {
  UseMethod("text_table")
}

#' @export
text_table.default <- function(file, header, text = integer(), numbers = integer(), sparse = integer(), # nolint
                               background = 0L) {
  columns <- list(text = text - 1, numbers = numbers - 1, sparse = sparse - 1)
  table <- scanning(file, scan_table(file, header, columns, background))
  table$text <- stats::setNames(lapply(table$text, coded_factor), names(text))
  table$words$text <- coded_factor(table$words$text)
  table$sparse$text <- coded_factor(table$sparse$text)
  table$comments <- as_valid_text(table$comments)
  table
}

coded_factor <- function(coded) {
  x <- structure(coded$codes, levels = coded$values, class = "factor")
  if (all(validUTF8(coded$values))) x else recode(x, as_valid_text)
}

# `f` of a factor's values, computed once for each level.
by_level <- function(x, f, ...) {
  f(levels(x), ...)[x]
}

# As by_level(), but the result is a factor again.
recode <- function(x, f, ...) {
  values <- f(levels(x), ...)
  distinct <- unique(values[!is.na(values)])
  structure(match(values, distinct)[x], levels = distinct, class = "factor")
}
