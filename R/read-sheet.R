# A sheet is a table under its header, from a text file, a workbook or memory, before its columns have roles:
#   names, line     the columns' names, and where each row stands in `file`
#   value, shape    every cell as a number, as from parse_numbers(). One below detection is -Inf, and has no shape
#   words           `row`, `column` and the factor `text` of the cells that are neither numbers nor null
#   columns(at)     those columns as written, in a list; rows(at) likewise
#   ids             the rows' names, if they have any outside the columns
new_sheet <- function(file, delimiter, names, line, numbers, words, columns, rows = NULL, ids = NULL) {
  undetected <- which(by_level(words$text, is_below_detection))
  if (length(undetected) > 0) {
    numbers$value[cbind(words$row[undetected], words$column[undetected])] <- -Inf
  }
  kept <- which(!by_level(words$text, is_null_token))
  list(
    file = file, delimiter = delimiter, names = names, line = line, value = numbers$value, shape = numbers$shape,
    words = lapply(words, `[`, kept), columns = columns, rows = rows, ids = ids
  )
}

null_tokens <- c("", "-", "\u2212", "--", "---", "na", "n/a", "n.a.", "#n/a", "nan", "null", "none", "unspecified", ".")

is_null_token <- function(x) {
  is.na(x) | label_key(x) %in% null_tokens | is_below_detection(x)
}

is_below_detection <- function(x) {
  limit <- "(l?lo[dq]|[dq]l)"
  number <- "[0-9.,]*[0-9](e[-+]?[0-9]+)?"
  words <- "n\\.? ?[df]\\.?|n/[df]|not (detected|found)|blq"
  key <- sub("\u2264", "<", label_key(x), fixed = TRUE)
  grepl(sprintf("^(%s|(<=?|b|below)\\h*%s|<=?\\h*%s)$", words, limit, number), key, perl = TRUE)
}

# `wanted` are columns that will be needed as text. With those that start with words, they are kept from the one pass
# that most files need.
text_sheet <- function(file, header, wanted = 1) {
  width <- length(header$names)
  read_rows <- function(skip, n) lapply(text_rows(file, header$delimiter, n, skip = skip)$cells, pad_cells, width)
  top <- unlist(read_rows(header$last_line, 3))
  wordy <- which(is.na(parse_numbers(top)$value))
  wanted <- union(wanted, (wordy[!is_null_token(top[wordy])] - 1) %% width + 1)
  table <- text_table(file, header, text = wanted, numbers = seq_len(width))
  columns <- function(at) {
    others <- setdiff(at, wanted)
    text <- c(table$text, if (length(others) > 0) text_table(file, header, text = others)$text)
    lapply(text[match(at, c(wanted, others))], as.character)
  }
  rows <- function(at) {
    if (length(at) == 0) list() else read_rows(table$line[min(at)] - 1, diff(range(at)) + 1)[at - min(at) + 1]
  }
  new_sheet(file, header$delimiter, header$names, table$line, table$numbers, table$words, columns, rows)
}

pad_cells <- function(cells, width) {
  c(cells, character(width))[seq_len(width)]
}

# `text` is a character matrix. Where the matrix `stored` is not NA, the cell is that number, whatever the decimal mark.
cell_sheet <- function(file, names, text, stored = NULL, line = rep(NA, nrow(text)), ids = NULL) {
  numbers <- parse_numbers(text)
  exact <- which(!is.na(stored))
  numbers$value[exact] <- stored[exact]
  numbers$shape[exact] <- stored_shape()
  words <- which(is.na(numbers$value) & !is.na(text) & text != "", arr.ind = TRUE)
  written <- function(i, j) {
    cells <- text[i, j]
    if (is.null(stored)) cells else ifelse(is.na(stored[i, j]), cells, number_text(stored[i, j]))
  }
  new_sheet(
    file, "\t", names, line, numbers, list(row = words[, 1], column = words[, 2], text = factor(text[words])),
    columns = function(at) lapply(at, written, i = seq_len(nrow(text))),
    rows = function(at) lapply(at, written, j = seq_len(ncol(text))), ids = ids
  )
}

stored_shape <- function() {
  as.raw(match("whole", number_shapes) - 1)
}

# Whole numbers in full, so that an id of 100000 is not 1e+05.
number_text <- function(x) {
  known <- which(!is.na(x))
  replace(rep(NA_character_, length(x)), known, sprintf(c("%.15g", "%.0f")[1 + (x[known] %% 1 %in% 0)], x[known]))
}

# Columns keep their types. Only numeric and character ones can hold measurements.
frame_sheet <- function(x, name, call) {
  ids <- own_row_names(x)
  n <- nrow(x)
  x <- as.list(x)
  check_plain_columns(x, name, call)
  # One "<LOD" is enough for `stringsAsFactors` to make a factor of measurements.
  censored <- vapply(x, function(column) is.factor(column) && are_censored_numbers(levels(column)), TRUE)
  x[censored] <- lapply(x[censored], as.character)
  is_text <- vapply(x, is.character, TRUE)
  is_number <- vapply(x, is.numeric, TRUE)
  x[is_text] <- lapply(x[is_text], function(column) trim_label(as_valid_text(enc2utf8(column))))
  text <- matrix(as.character(unlist(x[is_text], use.names = FALSE)), n, sum(is_text))
  parsed <- cell_sheet(memory_file(name, call), names(x)[is_text], text)
  numbers <- list(value = matrix(NA_real_, n, length(x)), shape = matrix(stored_shape(), n, length(x)))
  numbers$value[, is_number] <- as.double(unlist(lapply(x[is_number], as.double), use.names = FALSE))
  numbers$value[is.nan(numbers$value)] <- NA
  numbers$value[, is_text] <- parsed$value
  numbers$shape[, is_text] <- parsed$shape
  parsed$words$column <- which(is_text)[parsed$words$column]
  new_sheet(
    parsed$file, "\t", trim_label(names(x)), parsed$line, numbers, parsed$words,
    columns = function(at) x[at], ids = ids,
    rows = function(at) lapply(at, function(row) vapply(x, function(column) as_id(column[row]), "", USE.NAMES = FALSE))
  )
}

are_censored_numbers <- function(labels) {
  any(is_below_detection(labels)) && !anyNA(parse_numbers(trim_label(labels[!is_null_token(labels)]))$value)
}

# A data frame's row names, unless they are row numbers.
own_row_names <- function(x) {
  if (is.character(attr(x, "row.names")) && !all(grepl("^[1-9][0-9]*(\\.[0-9]+)?$", rownames(x)))) rownames(x)
}

# What stands for a file in messages about data in memory.
memory_file <- function(name, call) {
  list(name = name, encoding = "UTF-8", call = call)
}

# The sheet on its side: the columns `samples` become rows, and the rows become columns called `names`.
flip_sheet <- function(sheet, names, samples) {
  row <- match(sheet$words$column, samples)
  kept <- which(!is.na(row))
  new_sheet(
    sheet$file, sheet$delimiter, names, rep(NA, length(samples)),
    list(value = columns_as_rows(sheet$value, samples), shape = t(sheet$shape[, samples, drop = FALSE])),
    list(row = row[kept], column = sheet$words$row[kept], text = sheet$words$text[kept]),
    columns = function(at) lapply(sheet$rows(at), `[`, samples), ids = sheet$names[samples]
  )
}

# For each column, how many of its cells are `numbers` and how many are `words`.
count_cells <- function(sheet) {
  numbers <- count_numbers(sheet$value)
  words <- tabulate(sheet$words$column, length(sheet$names))
  # Beside words and no number, "ND" or "<50" is a label.
  mixed <- which(numbers > 0 & words > 0)
  numbers[mixed[colSums(sheet$value[, mixed, drop = FALSE] > -Inf, na.rm = TRUE) == 0]] <- 0L
  list(numbers = numbers, words = words)
}

# The position of the first of `wanted` among `names`, or NA.
find_name <- function(names, wanted) {
  at <- match(column_key(wanted), column_key(names))
  at[!is.na(at)][1]
}
