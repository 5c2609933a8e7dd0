# The table in a text file or workbook. Its header is the first row with a column `outcome` and another, or with no
# `outcome` the first as wide as the table. `wanted(names)` tells which columns will be needed as text.
read_sheet <- function(path, outcome, wanted, encoding, call) {
  is_header <- if (!is.null(outcome)) {
    function(cells) sum(nzchar(cells)) > 1 && label_key(outcome) %in% label_key(cells)
  }
  if (utils::file_test("-f", path) && !is.na(readxl::format_from_signature(path))) {
    return(workbook_sheet(path, outcome, is_header, call))
  }
  # A decoded copy must outlive this call, since a sheet may go back to its file.
  file <- text_file(path, encoding, call = call, scope = call)
  header <- find_header(file, is_header)
  if (is.null(header)) {
    abort_headerless(file, outcome, find_header(file)$names)
  }
  text_sheet(file, header, union(1, which(wanted(header$names))))
}

abort_headerless <- function(file, outcome, names) {
  if (length(names) == 0) {
    abort_file(file, "is empty.")
  }
  check_decoded(names, file, "its header")
  abort_file(
    file, "has no header with a column {.val {outcome}}, the {.arg outcome}.",
    i = "Its columns are {.val {first_few(names, 20)}}.",
    i = "If samples are in columns, give {.code features_in = \"rows\"}; if labels are elsewhere, {.arg samples}."
  )
}

workbook_sheet <- function(path, outcome, is_header, call) {
  file <- memory_file(basename(path), call)
  format <- readxl::format_from_signature(path)
  if (format == "xlsx" && sum(opening_workbook(file, utils::unzip(path, list = TRUE))$Length) > max_whole_file_bytes) {
    abort_file(file, "unpacks to more than the size limit of {format_bytes(max_whole_file_bytes)}.")
  }
  first_header <- NULL
  for (tab in opening_workbook(file, readxl::excel_sheets(path))) {
    cells <- workbook_cells(opening_workbook(file, read_tab(path, tab, format)))
    filled <- cells$text != "" | !is.na(cells$stored)
    lines <- which(rowSums(filled) > 0)
    widths <- max.col(filled[lines, , drop = FALSE], "last")
    written <- function(at) ifelse(is.na(cells$stored[at, ]), cells$text[at, ], number_text(cells$stored[at, ]))
    widest <- lines[widths >= stats::quantile(first_few(widths, 50), 0.6, type = 1)][1]
    top <- if (is.null(is_header)) widest else Find(function(at) is_header(written(at)), first_few(lines, 1000))
    if (isTRUE(top > 0)) {
      names <- written(top)[seq_len(widths[lines == top])]
      return(cells_below(file, cells, names, lines[lines > top], widths[lines > top]))
    }
    first_header <- first_header %||% if (!is.na(widest)) written(widest)
  }
  abort_headerless(file, outcome, first_header)
}

opening_workbook <- function(file, code) {
  withCallingHandlers(code, error = function(problem) {
    cli::cli_abort(
      "{.file {file$name}} cannot be opened as a workbook: it is cut off, damaged or another kind of archive.",
      parent = problem, call = file$call
    )
  })
}

# Cell by cell, since a guess at a column's type would turn dates into numbers and ids into doubles.
read_tab <- function(path, tab, format) {
  read <- if (format == "xlsx") readxl::read_xlsx else readxl::read_xls
  read(
    path, tab, readxl::cell_limits(c(1, 1), c(NA, NA)),
    col_names = FALSE, col_types = "list", .name_repair = "minimal", progress = FALSE
  )
}

# Matrices of the cells `stored` as numbers, and of the `text` of the others.
workbook_cells <- function(tab) {
  cells <- unlist(tab, recursive = FALSE, use.names = FALSE)
  is_number <- vapply(cells, is.numeric, TRUE)
  has_text <- !is_number & !is.na(cells)
  stored <- matrix(NA_real_, nrow(tab), ncol(tab))
  text <- matrix("", nrow(tab), ncol(tab))
  stored[is_number] <- as.double(unlist(cells[is_number]))
  text[has_text] <- trim_label(vapply(cells[has_text], as.character, ""))
  list(stored = stored, text = text)
}

cells_below <- function(file, cells, names, lines, widths) {
  too_wide <- lines[widths > length(names)]
  if (length(too_wide) > 0) {
    abort_file(file, "has content in row {too_wide[1]} beyond its header's {length(names)} columns.")
  }
  cells <- lapply(cells, function(all) all[lines, seq_along(names), drop = FALSE])
  cell_sheet(file, names, cells$text, cells$stored, lines)
}
