maf_columns <- list(
  sample = c("tumorsamplebarcode", "depmapid", "modelid"), class = "variantclassification", symbol = symbol_keys,
  entrez = "entrezgeneid", status = "mutationstatus", validation = "validationstatus", filter = "filter",
  chromosome = "chromosome", reference = "referenceallele", allele = c("tumorseqallele2", "alternateallele"),
  start = "startposition", end = "endposition", protein = "hgvspshort"
)
dropped_classes <- list(
  pnet = c("Silent", "Intron", "3'UTR", "5'UTR", "RNA", "lincRNA", "Fusion"),
  portal = c("Silent", "Intron", "IGR", "3'UTR", "5'UTR", "3'Flank", "5'Flank", "Fusion")
)
dropped_statuses <- c("None", "LOH", "Wildtype", "Germline")
# VEP's and ANNOVAR's words for the classes that may be dropped.
class_synonyms <- list(
  Silent = c(
    "synonymous_variant", "stop_retained_variant", "start_retained_variant", "incomplete_terminal_codon_variant",
    "nmd_transcript_variant", "synonymous_snv", "synonymous"
  ),
  Intron = c("intron_variant", "intronic"),
  "3'UTR" = c("3_prime_utr_variant", "utr3"),
  "5'UTR" = c("5_prime_utr_variant", "5_prime_utr_premature_start_codon_gain_variant", "utr5"),
  RNA = c(
    "non_coding_transcript_exon_variant", "non_coding_transcript_variant", "non_coding_exon_variant",
    "nc_transcript_variant", "mature_mirna_variant", "ncrna", "ncrna_exonic", "ncrna_intronic", "ncrna_splicing",
    "ncrna_utr3", "ncrna_utr5"
  ),
  IGR = c(
    "intergenic_variant", "intergenic_region", "intergenic", "regulatory_region_variant", "tf_binding_site_variant"
  ),
  "5'Flank" = c("upstream_gene_variant", "upstream"),
  "3'Flank" = c("downstream_gene_variant", "downstream"),
  Fusion = "gene_fusion"
)
# As in a VCF, FILTER names the checks that a call failed. These are no failure: the last are remarks on a sample or a
# site, which TCGA and vcf2maf add to calls that passed.
passing_filters <- c(
  "pass", "passed", "keep", "ok", "accept", "somatic", "true", "wga", "native_wga_mix", "nonpreferredpair",
  "common_variant", "common_in_exac"
)

# A MAF's rows: the factors of `maf_columns` in `text`, `gene`, `position` and `line`. `barcodes` are the ids that have
# rows, and `listed` those on its #sequenced_samples lines, or NULL.
read_maf <- function(file) {
  header <- genomic_header(file, maf_columns, list(
    Hugo_Symbol = c("symbol", "entrez"), Variant_Classification = "class", Tumor_Sample_Barcode = "sample"
  ))
  at <- header$at
  positions <- at[intersect(c("start", "end"), names(at))]
  table <- text_table(file, header, at[!names(at) %in% c("start", "end", "protein")], positions)
  text <- table$text
  check_decoded(levels(text$sample), file, "a sample id")
  lapply(text[intersect(c("class", "status", "validation", "filter"), names(text))], check_decoded, file, "a value")
  headers <- repeated_headers(text, header, file, table$line)
  gene <- gene_names(text, file)
  if (length(gene) > 0 && nlevels(gene) == 0) {
    abort_file(file, "names no gene in any row. Annotate it first, so that {.field Hugo_Symbol} is filled.")
  }
  list(
    file = file, header = header, text = text, gene = gene, line = table$line, headers = headers,
    position = structure(table$numbers$value, dimnames = list(NULL, names(positions))),
    barcodes = setdiff(levels(text$sample), c("", as.character(text$sample[headers]))),
    listed = sequenced_on_comments(table$comments, header$delimiter, file)
  )
}

sequenced_on_comments <- function(comments, delimiter, file) {
  label <- "^\"?#\\s*sequenced_samples\\s*:"
  lines <- grep(label, comments, ignore.case = TRUE, value = TRUE)
  if (length(lines) > 0) {
    check_decoded(lines, file, "a sample id")
    ids <- strsplit(sub(label, "", lines, ignore.case = TRUE), paste0("[[:space:]\"", delimiter, "]+"))
    setdiff(unlist(ids), "")
  }
}

# The events of the samples `kept`, which are positions in `ids`: `sample` (a position in `kept`), the factor `gene`
# and their number, `value`; and the provenance of the rows that do not count.
count_mutations <- function(maf, ids, kept, variants) {
  text <- maf$text
  sample <- by_level(text$sample, function(barcodes) match(match_sample_ids(barcodes, ids), kept))
  gene <- as.integer(maf$gene)
  reasons <- c(
    list("repeated header" = maf$headers, "its sample is not in the cohort" = which(is.na(sample))),
    list("no gene" = which(is.na(gene))), filtered_classes(maf, variants),
    rows_by_value(text$status, dropped_statuses, "mutation status"),
    rows_by_value(text$validation, "Redacted", "validation status"),
    list("rejected in FILTER" = if (!is.null(text$filter)) which(by_level(text$filter, is_rejected)))
  )
  rows <- sift_rows(length(sample), reasons)$kept
  pair <- data.table::frankv(list(sample[rows], gene[rows]), ties.method = "dense")
  value <- tabulate(pair, max(pair, 0L))
  shared <- which(value[pair] > 1)
  repeats <- shared[is_repeated_event(maf, rows[shared], pair[shared])]
  reasons[["repeats an event"]] <- rows[repeats]
  example <- replace(integer(length(value)), pair, rows)
  sifted <- sift_rows(length(sample), reasons)
  list(
    sample = sample[example], gene = maf$gene[example], value = value - tabulate(pair[repeats], length(value)),
    provenance = new_provenance(
      "record", text$sample[sifted$dropped], "dropped", sifted$reason, maf$gene[sifted$dropped], maf$file$name,
      maf$line[sifted$dropped]
    )
  )
}

# For each of `values`, the rows of a factor that hold it in any letter case, named as a reason to drop them.
rows_by_value <- function(column, values, what) {
  if (is.null(column)) {
    return(list())
  }
  found <- by_level(column, function(labels) match(tolower(labels), tolower(values)))
  rows <- which(!is.na(found))
  split(rows, structure(found[rows], levels = paste(what, values), class = "factor"))
}

# Each label's terms, in lower case, where it lists several.
label_terms <- function(labels) {
  strsplit(chartr("\u2019 ", "'_", gsub("\\s*[,;&|]\\s*", ",", tolower(labels))), ",", fixed = TRUE)
}

is_rejected <- function(filters) {
  passed <- vapply(label_terms(filters), function(terms) all(terms %in% c(passing_filters, null_tokens)), TRUE)
  !passed & !is_missing_label(filters)
}

# The first class that each of `labels` lists if all are among `dropped`, and otherwise "".
class_if_dropped <- function(labels, dropped) {
  classes <- c(dropped, rep(names(class_synonyms), lengths(class_synonyms)))
  words <- c(tolower(dropped), unlist(class_synonyms))
  vapply(label_terms(labels), function(terms) {
    found <- classes[match(terms, words)]
    if (length(found) > 0 && all(found %in% dropped)) found[1] else ""
  }, "")
}

filtered_classes <- function(maf, variants) {
  dropped <- dropped_classes[[variants]]
  rows <- rows_by_value(recode(maf$text$class, class_if_dropped, dropped), dropped, "variant class")
  promoters <- "variant class 5'Flank"
  rows[[promoters]] <- rows[[promoters]][!maf$gene[rows[[promoters]]] %in% "TERT"]
  rows
}

# Which of the MAF's `rows` repeat an earlier one of the same `pair` of sample and gene.
is_repeated_event <- function(maf, rows, pair) {
  position <- maf$position[rows, , drop = FALSE]
  placed <- if ("start" %in% colnames(position)) position[, "start"] > 0 else NA
  placed <- rep_len(placed %in% TRUE, length(rows))
  alleles <- maf$text[intersect(c("chromosome", "reference", "allele"), names(maf$text))]
  alleles <- lapply(alleles, function(column) recode(column[rows], function(x) sub("^CHR", "", toupper(x))))
  repeated <- placed & data.table::rowidv(c(list(pair), alleles, as.data.frame(position))) > 1
  # Protein changes are the costliest column to read, and most files never need them.
  if (!all(placed) && "protein" %in% names(maf$header$at)) {
    protein <- text_table(maf$file, maf$header, maf$header$at["protein"])$text$protein[rows]
    named <- which(!placed & by_level(protein, function(x) !is_missing_label(x) & x != "."))
    repeated[named] <- data.table::rowidv(list(pair[named], protein[named])) > 1
  }
  repeated
}
