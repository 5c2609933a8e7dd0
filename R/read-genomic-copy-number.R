copy_number_columns <- list(
  symbol = c(symbol_keys, "gene", "symbol"), entrez = entrez_keys, sample = "sampleid", value = "value"
)
neutral_calls <- -1:1
max_long_pairs <- 2.5e8

# A discrete table, wide or long: its sample `ids` and `genes`, and the cells that are events or not measured, as
# `sample` (a position in `ids`), `gene` (in `genes`) and `call`. With `known` ids, other samples' calls are not read.
read_copy_number <- function(file, known = NULL) {
  header <- genomic_header(file, copy_number_columns, list(Hugo_Symbol = c("symbol", "entrez")))
  read <- if (all(c("sample", "value") %in% names(header$at))) read_long_calls else read_wide_calls
  calls <- read(file, header, known)
  if (length(calls$genes) == 0 || length(calls$ids) == 0) {
    abort_file(file, "has no calls: it needs a named gene and a sample.")
  }
  # Other scales share some of their values with this one, but have no deep deletion.
  if (!any(calls$call < 0, na.rm = TRUE)) {
    check_not_absolute(calls, file, header)
    check_not_scores(calls, file, header)
  }
  c(calls, list(file = file))
}

# `calls` has the number of `samples` and the `columns` that were read.
check_not_absolute <- function(calls, file, header) {
  cells <- length(calls$genes) * calls$samples - sum(is.na(calls$call))
  gains <- sum(calls$call == 2, na.rm = TRUE)
  # A long table may list nothing but events.
  if (cells >= 12 && gains > 0.6 * cells && (gains < cells || !"value" %in% names(header$at))) {
    abort_file(
      file, "is not a discrete table from -2 to 2: most of its values are 2, as in absolute copy numbers.",
      i = "Give calls relative to the tumour's ploidy, as GISTIC makes them, in which 0 is unchanged."
    )
  }
}

check_not_scores <- function(calls, file, header) {
  # A few samples may well have no deep event, so their table must be known by the GDC's names for its genes.
  from_gdc <- all(startsWith(calls$genes, "ENSG"))
  if (all(is.na(calls$call)) && (from_gdc || (calls$samples >= 20 && length(calls$genes) >= 1000))) {
    shallow <- parse_numbers(levels(text_table(file, header, sparse = calls$columns)$sparse$text))$value
    if (any(abs(shallow) == 1, na.rm = TRUE)) {
      abort_file(
        file, "has only -1, 0 and 1, as the GDC's scores do, so it has no amplification or deep deletion.",
        i = "Give discrete calls from -2 to 2, such as GISTIC's {.file all_thresholded.by_genes.txt}."
      )
    }
  }
}

read_wide_calls <- function(file, header, known) {
  keys <- column_key(header$names)
  naming <- header$at[intersect(c("symbol", "entrez"), names(header$at))]
  columns <- setdiff(which(!keys %in% c(symbol_keys, entrez_keys, "cytoband", "")), naming)
  ids <- header$names[columns]
  check_decoded(ids, file, "a sample id")
  sample <- match_sample_ids(ids, known %||% ids)
  repeated <- duplicated(sample, incomparables = NA)
  read <- which(!is.na(sample) & !repeated)
  table <- text_table(file, header, naming, sparse = columns[read], background = neutral_calls)
  gene <- gene_names(table$text, file)
  header$names[columns] <- ""
  headers <- repeated_headers(table$text, header, file, table$line)
  if (length(headers) > 0) {
    again <- lapply(table$sparse, `[`, table$sparse$row %in% headers)
    check_same_order(again$text, ids[read][again$column], table$line[again$row], file)
  }
  rows <- sift_rows(length(gene), list(
    "repeated header" = headers, "no gene" = which(is.na(gene)), "repeats a gene" = which(duplicated(gene))
  ))
  cells <- discrete_calls(table, headers, file)
  if (length(rows$dropped) > 0) {
    cells$row <- positions_in(rows$kept, length(gene))[cells$row]
    cells <- lapply(cells, `[`, which(cells$row > 0))
  }
  list(
    ids = ids, genes = as.character(gene[rows$kept]), sample = read[cells$column], gene = cells$row, call = cells$call,
    samples = length(read), columns = columns[read],
    provenance = bind_provenance(
      new_provenance("record", ids[repeated], "dropped", "repeats a sample's column", NA, file$name, header$line),
      new_provenance(
        "record", rep(NA, length(rows$dropped)), "dropped", rows$reason, gene[rows$dropped], file$name,
        table$line[rows$dropped]
      )
    )
  )
}

read_long_calls <- function(file, header, known) {
  naming <- header$at[names(header$at) != "value"]
  table <- text_table(file, header, naming, sparse = header$at[["value"]], background = neutral_calls)
  check_decoded(levels(table$text$sample), file, "a sample id")
  headers <- repeated_headers(table$text, header, file, table$line)
  cells <- discrete_calls(table, headers, file)
  gene <- gene_names(table$text, file)
  ids <- setdiff(levels(table$text$sample), c("", as.character(table$text$sample[headers])))
  # Each sample stands under the first of its spellings.
  matched <- match_sample_ids(ids, known %||% ids)
  sample <- by_level(table$text$sample, function(id) match(matched, matched, incomparables = NA)[match(id, ids)])
  genes <- levels(gene)[tabulate(gene, nlevels(gene)) > tabulate(gene[headers], nlevels(gene))]
  check_pair_count(length(ids), length(genes), file)
  pair <- (sample - 1L) * length(genes) + by_level(gene, match, genes)
  counts <- tabulate(pair, length(ids) * length(genes))
  rows <- sift_rows(length(gene), list(
    "repeated header" = headers, "its sample is not in the cohort" = which(is.na(sample)),
    "no gene" = which(is.na(pair)), "repeats a gene and sample" = if (max(counts, 0) > 1) which(duplicated(pair))
  ))
  counted <- !cells$row %in% rows$dropped
  absent <- which(counts == 0L)
  pair <- c(pair[cells$row[counted]], absent) - 1L
  sample <- pair %/% length(genes) + 1L
  read <- which((!is.na(matched) & !duplicated(matched))[sample])
  list(
    ids = ids, genes = genes, sample = sample[read], gene = pair[read] %% length(genes) + 1L,
    call = c(cells$call[counted], rep(NA, length(absent)))[read],
    samples = length(unique(matched[!is.na(matched)])), columns = header$at[["value"]],
    provenance = new_provenance(
      "record", table$text$sample[rows$dropped], "dropped", rows$reason, gene[rows$dropped], file$name,
      table$line[rows$dropped]
    )
  )
}

# Each pair that a long table leaves out is stored, as not measured.
check_pair_count <- function(samples, genes, file) {
  if (as.double(samples) * genes > max_long_pairs) {
    abort_file(
      file, "has {samples} samples by {genes} genes, past a long table's limit of 250 million pairs.",
      i = "Give it as a wide table."
    )
  }
}

# The sparse cells of a text_table(), with their `call` as a number. The rows `headers` may hold anything.
discrete_calls <- function(table, headers, file) {
  cells <- table$sparse
  labels <- levels(cells$text)
  calls <- parse_numbers(labels)$value
  valid <- calls %in% c(-2, -1.5, neutral_calls, 2) | toupper(labels) %in% c("", "NA")
  if (!all(valid)) {
    bad <- which(!valid[cells$text] & (length(labels) > 1000 | !cells$row %in% headers))[1]
    check_decoded(as.character(cells$text[bad]), file, "a value")
    if (!is.na(bad)) {
      abort_file(
        file, "is not a discrete table: line {table$line[cells$row[bad]]} has {.val {labels[cells$text[bad]]}}.",
        i = "Copy-number calls are -2, -1.5, -1, 0, 1, 2 or NA. Log ratios must be thresholded first, as by GISTIC."
      )
    }
  }
  list(row = cells$row, column = cells$column, call = calls[cells$text])
}
