summary_words <- c("total", "totals", "grandtotal", "sum", "mean", "average", "median", "min", "max", "sd", "stdev")

# The sheet without the rows that people add around their data, which go to its `provenance`: units under the header,
# totals and notes at the end, and the header again where files were pasted together.
without_asides <- function(sheet) {
  n <- nrow(sheet$value)
  edge <- unique(c(first_few(seq_len(n), 1), utils::tail(seq_len(n), 20)))
  numbers <- replace(rep(Inf, n), edge, rowSums(!is.na(sheet$value[edge, , drop = FALSE])))
  words <- sheet$words
  filled <- numbers + tabulate(words$row, n)
  first <- which(nzchar(sheet$names) | count_numbers(sheet$value[first_few(edge, 1), , drop = FALSE]) > 0)[1]
  rows_where <- function(found) seq_len(n) %in% words$row[found]
  is_total <- rows_where(by_level(words$text, function(x) sub(":$", "", column_key(x)) %in% summary_words))
  is_total <- is_total & tabulate(words$row, n) == 1
  is_note <- filled == 1 & rows_where(words$column == first) & sum(nzchar(sheet$names)) > 2
  at_end <- seq_len(n) > max(0, which(!is_total & !is_note))
  echoes <- tabulate(words$row[by_level(words$text, label_key) == label_key(sheet$names)[words$column]], n)
  rows <- sift_rows(n, list(
    "units under the header" = if (n > 1 && is_units_row(sheet, numbers[1], first)) 1,
    "repeated header" = which(echoes > max(1, length(sheet$names) / 2)),
    "summary under the table" = which(at_end & is_total), "note under the table" = which(at_end)
  ))
  if (length(rows$dropped) == 0) {
    return(sheet)
  }
  provenance <- new_provenance(
    "record", words$text[match(rows$dropped, words$row)], "dropped", rows$reason,
    file = sheet$file$name, line = sheet$line[rows$dropped]
  )
  c(sheet_rows(sheet, rows$kept), list(provenance = provenance))
}

# Whether the first row has no number and no name of its own, and its words stand above numbers.
is_units_row <- function(sheet, numbers, first) {
  at <- which(sheet$words$row == 1)
  columns <- sheet$words$column[at]
  name <- as.character(sheet$words$text[at][columns == first])
  over_numbers <- length(columns) == 0 || any(!is.na(sheet$value[2, columns]))
  numbers == 0 && over_numbers && all(grepl("^[[(]|^units?$", name, ignore.case = TRUE))
}

sheet_rows <- function(sheet, kept) {
  words <- lapply(sheet$words, `[`, sheet$words$row %in% kept)
  words$row <- match(words$row, kept)
  new_sheet(
    sheet$file, sheet$delimiter, sheet$names, sheet$line[kept],
    lapply(sheet[c("value", "shape")], function(cells) cells[kept, , drop = FALSE]), words,
    columns = function(at) lapply(sheet$columns(at), `[`, kept), rows = function(at) sheet$rows(kept[at])
  )
}
