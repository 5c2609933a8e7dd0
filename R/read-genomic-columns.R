# How genomic files name their columns, genes and samples. Files that sort after this one use its constants.

symbol_keys <- c("hugosymbol", "genesymbol")
entrez_keys <- c("entrezgeneid", "locusid", "geneid")

column_key <- function(names) {
  gsub("[ ._]", "", tolower(names), perl = TRUE)
}

# The header, with `at`: the position of the first name found for each of the `columns` that the file has. `required`
# lists sets of `columns`, one of each of which is needed, under the names that the error uses.
genomic_header <- function(file, columns, required) {
  positions <- function(cells) {
    # Under the wrong delimiter a cell is a whole row.
    keys <- column_key(substr(cells, 1, 40))
    at <- vapply(columns, function(wanted) stats::na.omit(match(column_key(wanted), keys))[1], 0L)
    at[!is.na(at)]
  }
  has <- function(cells) {
    found <- names(positions(cells))
    vapply(required, function(set) any(set %in% found), TRUE)
  }
  header <- find_header(file, function(cells) all(has(cells)), comments = TRUE)
  if (is.null(header)) {
    nearest <- find_header(file, function(cells) any(has(cells)), comments = TRUE)
    abort_file(file, "lacks the column{?s} {.field {absent}}.", envir = rlang::env(
      absent = names(required)[!has(as.character(nearest$names))]
    ))
  }
  header$at <- positions(header$names)
  header
}

# Which rows repeat the header, as where files were pasted together. `text` has the columns of `header$at`.
repeated_headers <- function(text, header, file, lines) {
  names <- setdiff(header$names, "")
  rows <- lapply(utils::head(text, 2), function(column) {
    named <- which(levels(column) %in% c(names, toupper(names), tolower(names)))
    if (length(named) > 0) which(unclass(column) %in% named)
  })
  rows <- as.integer(Reduce(intersect, rows))
  for (name in names(text)) {
    check_same_order(text[[name]][rows], header$names[header$at[[name]]], lines[rows], file)
  }
  rows
}

check_same_order <- function(found, expected, lines, file) {
  moved <- lines[tolower(found) != tolower(expected)]
  if (length(moved) > 0) {
    abort_file(file, "has a second header on line {moved[1]}, whose columns are not those of the first.")
  }
}

# A factor of each row's gene, NA if it has none. `text` has the factors `symbol`, `entrez` or both.
gene_names <- function(text, file) {
  symbols <- if (!is.null(text$symbol)) recode(text$symbol, clean_symbols)
  check_decoded(levels(symbols), file, "a gene's name")
  warn_of_dates(levels(symbols), file)
  if (is.null(text$entrez) || (!is.null(symbols) && !anyNA(unclass(symbols)))) {
    return(symbols)
  }
  ids <- recode(text$entrez, function(id) ifelse(grepl("^[1-9][0-9]*([.,]0+)?$", id), sub("[.,].*", "", id), NA))
  if (is.null(symbols)) {
    return(ids)
  }
  genes <- union(levels(symbols), levels(ids))
  codes <- data.table::fcoalesce(as.integer(symbols), by_level(ids, match, genes))
  structure(codes, levels = genes, class = "factor")
}

clean_symbols <- function(symbols) {
  symbols <- trimws(sub("\\|.*", "", symbols))
  replace(symbols, tolower(symbols) %in% c("", "na", "unknown"), NA)
}

warn_of_dates <- function(symbols, file) {
  month <- paste0("(", paste(month.abb, collapse = "|"), ")")
  pattern <- sprintf("^(\\d{1,2}[-. ]+%s(-\\d+)?|%s-\\d{1,2}|\\d+[-/.]\\d+[-/.]\\d+)$", month, month)
  dates <- grep(pattern, symbols, ignore.case = TRUE, perl = TRUE, value = TRUE)
  if (length(dates) > 0) {
    cli::cli_warn(c(
      "{.file {file$name}} has {length(dates)} gene{?s} that a spreadsheet turned into a date, kept as written.",
      i = "For example {.val {first_few(dates)}}."
    ))
  }
}
