# What every source of metabolite levels has in common.

identifier_patterns <- c(
  hmdb = "^hmdb", kegg = "^kegg", chebi = "^chebi", pubchem = "^pubchem(id|cid|compound|$)|^cid$",
  refmet = "^refmet(name)?$", inchi_key = "^inchikey"
)
feature_id_names <- c("feature", "metabolite_name", "metabolite", "compound_name", "compound", "name")
gene_name_columns <- c("hugo_symbol", "hugo_gene_symbol", "gene_symbol")
feature_note_names <- c(
  "mz", "m/z", "moverz", "moverz_quant", "row m/z", "mzmed", "mass", "exact mass", "molecular weight", "rt",
  "rt (min)", "rt [min]", "ri", "rtmed", "retention time", "row retention time", "retention index", "row id", "id",
  "idx", "index", "formula", "adduct", "units", "lod", "loq", "entrez_gene_id", "entrez_id", "entrez", "gene_id",
  "locus_id", "start", "end", "length", "gene_length", "chr", "chromosome", "description", "transcript_id"
)

# The columns `at` of a sheet whose rows are the samples `ids`: the `ids` and `names` as written, the features'
# `annotations`, and the `provenance` of text that was read as NA. To spare a copy, `values` keeps the other columns.
sheet_abundance <- function(sheet, at, ids, annotations = list()) {
  file <- sheet$file
  if (length(ids) == 0 || length(at) == 0) {
    abort_file(
      file, "has no {if (length(ids) == 0) 'samples' else 'measurements'}.",
      i = "Its header was read as {.val {first_few(sheet$names, 10)}}."
    )
  }
  check_sample_ids(ids, sheet)
  check_decoded(sheet$names[at], file, "a feature's name")
  words <- lapply(sheet$words, `[`, sheet$words$column %in% at)
  check_decoded(words$text, file, "a value")
  if (length(words$text) > 0) {
    cli::cli_warn(paste(
      "{.file {file$name}} has text among its measurements, read as `NA` in {length(words$text)} cell{?s}:",
      "{.val {first_few(unique(as.character(words$text)))}}."
    ))
  }
  numbers <- sheet[c("value", "shape")]
  numbers$shape[, -at] <- as.raw(0)
  check_no_minus_infinity(numbers, ids, sheet)
  list(
    values = settle_decimals(numbers, file, sheet$delimiter), at = at, shapes = find_shapes(numbers$shape),
    ids = ids, names = sheet$names[at], annotations = lapply(annotations, `[`, at),
    provenance = new_provenance(
      "record", ids[words$row], "changed", sprintf("text \"%s\" read as NA", words$text),
      feature = sheet$names[words$column], file = file$name, line = sheet$line[words$row]
    )
  )
}

# In a cohort -Inf means below detection, which the logarithm of a zero must not pass for.
check_no_minus_infinity <- function(numbers, ids, sheet) {
  if (first_invalid(numbers$value, least_number) > 0) {
    cells <- which(numbers$value == -Inf)
    own <- arrayInd(cells[numbers$shape[cells] > 0], dim(numbers$value))
    if (nrow(own) > 0) {
      abort_value("abundance", -Inf, ids[own[1, 1]], sheet$names[own[1, 2]], sheet$file$call)
    }
  }
}

check_sample_ids <- function(ids, sheet) {
  blank <- which(is.na(ids) | ids == "")[1]
  if (!is.na(blank)) {
    where <- if (is.na(sheet$line[blank])) "for sample number {blank}." else "on line {sheet$line[blank]}."
    abort_file(sheet$file, paste("has no sample id", where))
  }
  check_decoded(ids, sheet$file, "a sample id")
}

# A sheet with a row a feature, turned so that its rows are samples. Columns that describe the features become its
# `annotations`: those named as such, and with `by_content` those that hold only notes.
samples_from_columns <- function(sheet, by_content = TRUE) {
  counts <- count_cells(sheet)
  filled <- which(nzchar(sheet$names) | counts$numbers + counts$words > 0)
  # The first column has the features' names, or else the row numbers that write.csv() adds.
  first <- if (is.null(sheet$ids)) filled[1]
  named <- first_few(c(stats::na.omit(find_name(sheet$names, c(feature_id_names, gene_name_columns))), first), 1)
  describes <- is_annotation(sheet$names) | (by_content & has_only_notes(sheet, counts))
  describes[c(first, named)] <- TRUE
  annotated <- setdiff(which(describes & nzchar(sheet$names)), named)
  names <- if (length(named) == 0) sheet$ids else as_id(sheet$columns(named)[[1]])
  flipped <- flip_sheet(sheet, replace(names, is.na(names), ""), setdiff(filled, which(describes)))
  flipped$annotations <- stats::setNames(sheet$columns(annotated), sheet$names[annotated])
  flipped
}

# Whether a column has no number, but words in rows of numbers. A sample's words stand in rows of labels.
has_only_notes <- function(sheet, counts) {
  measured <- !is.na(sheet$value[, which.max(counts$numbers)])
  counts$numbers == 0 & tabulate(sheet$words$column[measured[sheet$words$row]], length(sheet$names)) > 0
}

is_annotation <- function(names) {
  key <- column_key(names)
  key %in% column_key(c(feature_note_names, feature_id_names)) | grepl(paste(identifier_patterns, collapse = "|"), key)
}

# Annotation columns as a feature table keeps them: identifiers first, as text, under this package's names.
tidy_annotations <- function(columns) {
  columns <- lapply(columns[nzchar(names(columns))], function(x) {
    if (is.character(x)) replace(mend_text(x), is_null_token(x), NA) else x
  })
  at <- vapply(identifier_patterns, function(pattern) grep(pattern, column_key(names(columns)))[1], 0L)
  identifiers <- stats::setNames(lapply(columns[at[!is.na(at)]], as_id), names(at)[!is.na(at)])
  # The Workbench has a column for any other identifier, and one that says which it is.
  kind <- column_key(columns[["other_id_type"]])
  for (name in names(identifier_patterns)) {
    rows <- grep(identifier_patterns[[name]], kind)
    if (length(rows) > 0 && !is.null(columns[["other_id"]])) {
      given <- identifiers[[name]] %||% rep(NA_character_, length(kind))
      identifiers[[name]] <- replace(given, rows, data.table::fcoalesce(given[rows], as_id(columns$other_id[rows])))
    }
  }
  others <- columns[setdiff(seq_along(columns), at)]
  taken <- c("feature", "analysis", names(identifier_patterns))
  c(identifiers, stats::setNames(others, free_names(names(others), taken)))
}

as_id <- function(x) {
  if (is.numeric(x)) number_text(x) else as.character(x)
}

free_names <- function(names, taken) {
  make.unique(c(taken, mend_text(as.character(names))))[-seq_along(taken)]
}

# The text of a clinical column as clinical_values() types it, under the decimal mark of the measurements, whose
# `shapes` are given.
as_clinical <- function(x, delimiter = "\t", shapes = FALSE) {
  # Beside "+", as for a receptor's status, "-" is a result.
  if (!is.character(x) || all(c("+", "-") %in% x)) {
    return(x)
  }
  seen <- number_shapes[shapes]
  witnesses <- c(point = "0.5", point_settled = "1,000.5", comma = "0,5", comma_settled = "1.000,5")
  witnesses <- if (any(grepl("[.,][0-9]{3}$", x))) witnesses[names(witnesses) %in% seen]
  clinical_values(factor(unname(c(x, witnesses))), list(delimiter = delimiter))[seq_along(x)]
}

# `abundance` is as from sheet_abundance(). `samples` has any of `patient`, `study`, `outcome` and `split`, and
# `clinical` the other columns, each with a value for every row.
abundance_cohort <- function(abundance, samples, clinical, provenance, call) {
  ids <- make.unique(abundance$ids)
  features <- make.unique(abundance$names)
  patient <- samples[["patient"]] %||% abundance$ids
  samples$patient <- if (anyDuplicated(abundance$ids)) link_patients(list(patient, abundance$ids)) else patient
  renamed <- function(item, new, old) new_provenance(item, new[new != old], "changed", "repeated name given a suffix")
  new_cohort(
    c(list(sample = ids), samples, stats::setNames(clinical, free_names(names(clinical), sample_columns))),
    c(list(feature = features), abundance$annotations),
    abundance_assays(abundance$values[, abundance$at, drop = FALSE]),
    bind_provenance(
      provenance, abundance$provenance,
      renamed("sample", ids, abundance$ids), renamed("feature", features, abundance$names)
    ),
    call = call
  )
}

# As match(), but the second occurrence in `x` takes the second in `table`, if there is one.
match_repeats <- function(x, table) {
  nth <- function(ids) paste(ids, data.table::rowid(ids))
  data.table::fcoalesce(match(nth(x), nth(table)), match(x, table))
}

# `rows` are the measured `ids`' positions among those `listed` in a sample sheet.
unmatched_provenance <- function(ids, listed, rows, file) {
  spare <- listed[setdiff(seq_along(listed), rows)]
  bind_provenance(
    new_provenance("sample", ids[is.na(rows)], "changed", "measured but not described", file = file),
    new_provenance("sample", setdiff(spare, ids), "dropped", "described but not measured", file = file),
    new_provenance("record", spare[spare %in% ids], "dropped", "repeated description of a sample", file = file)
  )
}
