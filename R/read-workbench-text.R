# The Workbench's layouts in delimited text. Each function named *_exports returns a list of new_export().

table_exports <- function(file) {
  header <- find_header(file, function(cells) {
    sum(nzchar(cells)) > 1 && any(column_key(cells) %in% c("samples", "metabolitename", "metabolite"))
  })
  if (is.null(header)) {
    abort_file(
      file, "is no Workbench export: not mwTab, JSON or a table headed {.field Samples} or {.field Metabolite_name}.",
      i = "For a results file, give the mwTab file that names it. For any other table, use {.fn read_cohort}."
    )
  }
  id <- find_name(header$names, "samples")
  class <- find_name(header$names, c("class", "group", "factors"))
  if (is.na(id) || is.na(class)) {
    return(list(matrix_export(file, header)))
  }
  sheet <- without_asides(text_sheet(file, header, c(id, class)))
  text <- sheet$columns(c(id, class))
  abundance <- named_abundance(sheet, setdiff(seq_along(sheet$names), c(id, class)), text[[1]])
  list(new_export(file, abundance, new_listing(text[[1]], split_pairs(text[[2]]))))
}

# Sample ids, perhaps a row of factors, then a row a metabolite.
matrix_export <- function(file, header = find_header(file)) {
  if (is.null(header)) {
    abort_file(file, "has no measurements.")
  }
  sheet <- text_sheet(file, header, union(1, which(is_annotation(header$names))))
  flipped_export(samples_from_columns(sheet, by_content = FALSE))
}

# `sheet` has the samples' `ids`, and a column a metabolite.
flipped_export <- function(sheet) {
  is_factors <- label_key(sheet$names) == "factors"
  listing <- if (any(is_factors)) new_listing(sheet$ids, split_pairs(sheet$columns(which(is_factors)[1])[[1]]))
  new_export(sheet$file, named_abundance(sheet, which(!is_factors), sheet$ids), listing)
}

# All of the columns `at` are metabolites, whatever they hold, unless they have no name.
named_abundance <- function(sheet, at, ids) {
  unnamed <- at[!nzchar(sheet$names[at])]
  abundance <- sheet_abundance(sheet, setdiff(at, unnamed), ids, tidy_annotations(sheet$annotations))
  unnamed <- unnamed[count_numbers(sheet$value[, unnamed, drop = FALSE]) > 0]
  abundance$provenance <- bind_provenance(
    sheet$provenance, abundance$provenance,
    new_provenance("feature", sprintf("number %d", unnamed), "dropped", "no name", file = sheet$file$name)
  )
  abundance
}

# A download of a whole study has its analyses one after another.
mwtab_exports <- function(file) {
  lines <- text_lines(file)
  tags <- toupper(sub("^[\"\\s]*(#?\\w*(:\\w+)?).*", "\\1", substr(lines, 1, 60), perl = TRUE))
  analysis <- pmax(1, cumsum(tags == "#METABOLOMICS"))
  lapply(unique(analysis), function(k) mwtab_export(file, lines, replace(tags, analysis != k, "")))
}

# `tags` has the first word of each of the `lines` of this analysis.
mwtab_export <- function(file, lines, tags) {
  start <- match(TRUE, tags %in% paste0(data_sections, "_START"))
  export <- if (is.na(start)) {
    named <- lines[grepl("(MS|NMR)_RESULTS_FILE$", tags)]
    results_export(file, sub("^.*?_RESULTS_FILE[\"\\s,;]*", "", named, perl = TRUE, ignore.case = TRUE))
  } else {
    block <- block_lines(tags, start)
    if (is.null(block)) {
      abort_file(file, "is cut off: its measurements have no {.field {sub('START$', 'END', tags[start])}} line.")
    }
    matrix_export(part_of(file, lines, block))
  }
  header <- lines[tags == "#METABOLOMICS"][1]
  id <- function(pattern) if (grepl(pattern, header)) regmatches(header, regexpr(pattern, header))
  listing <- extend_listing(mwtab_listing(file, lines, which(tags == "SUBJECT_SAMPLE_FACTORS")), export$listing)
  abundance <- with_annotations(export$abundance, mwtab_annotations(file, lines, tags))
  new_export(file, abundance, listing, id("ST[0-9]{6}"), id("AN[0-9]{6}"), c(file$path, export$paths))
}

data_sections <- c("MS_METABOLITE_DATA", "NMR_METABOLITE_DATA", "NMR_BINNED_DATA")

# The numbers of the lines between a START and its END, or NULL if it has none.
block_lines <- function(tags, start) {
  after <- seq_along(tags)[-seq_len(start)]
  size <- match(TRUE, tags[after] %in% c(sub("START$", "END", tags[start]), "#METABOLITES", "#END")) - 1
  if (!is.na(size)) after[seq_len(size)]
}

# Some of the `lines` of a file, as a file of their own in which they keep their numbers.
part_of <- function(file, lines, kept, scope = parent.frame()) {
  file$source <- withr::local_tempfile(.local_envir = scope)
  writeLines(replace(character(max(0, kept)), kept, lines[kept]), file$source, useBytes = TRUE)
  file
}

mwtab_listing <- function(file, lines, at) {
  if (length(at) == 0) {
    return(NULL)
  }
  delimiter <- regmatches(lines[at], regexpr("[\t;,]", lines[at]))
  cells <- text_rows(part_of(file, lines, at), c(delimiter, "\t")[1])$cells
  cells <- vapply(cells, pad_cells, character(5), 5)
  check_decoded(cells[2:3, ], file, "a sample or subject id")
  new_listing(cells[3, ], split_pairs(cells[4, ]), split_pairs(cells[5, ], ";", "="), cells[2, ])
}

# Columns of text, of which the first names the metabolites. Their faults must not stop the read, so long rows are cut.
mwtab_annotations <- function(file, lines, tags) {
  start <- match("METABOLITES_START", tags)
  block <- if (!is.na(start)) block_lines(tags, start)
  if (!is.na(start) && is.null(block)) {
    cli::cli_warn("{.file {file$name}} is cut off after its measurements, so that its identifiers were not read.")
  }
  part <- part_of(file, lines, block)
  header <- if (length(block) > 0) find_header(part, function(cells) length(cells) > 1)
  if (is.null(header)) {
    return(NULL)
  }
  width <- length(header$names)
  cells <- vapply(text_rows(part, header$delimiter, skip = header$last_line)$cells, pad_cells, character(width), width)
  stats::setNames(lapply(seq_len(width), function(k) cells[k, ]), header$names)
}

with_annotations <- function(abundance, columns) {
  if (length(columns) > 1) {
    rows <- match_repeats(abundance$names, columns[[1]])
    added <- lapply(tidy_annotations(columns[-1]), `[`, rows)
    abundance$annotations <- c(abundance$annotations, added[setdiff(names(added), names(abundance$annotations))])
  }
  abundance
}

# `entry` is the value of MS_RESULTS_FILE, if there is one: a file's name, then its units.
results_export <- function(file, entry) {
  name <- basename(trimws(sub("[\t\",;].*|\\s+(UNITS|Has m/z|Has RT|RT units):.*", "", c(entry, "")[1])))
  if (!nzchar(name)) {
    abort_file(file, "has no measurements and names no results file. It may be cut off.")
  }
  path <- results_path(file, name)
  matrix_export(text_file(path, file$encoding, call = file$call))
}
