# How the sample ids of a study's files are matched to those of its sample table.

# Positions in `known`. Failing an exact match, an id may be a TCGA barcode of another length, or have been through
# make.names(), as a column's name is in read.delim().
match_sample_ids <- function(ids, known) {
  at <- match(ids, known)
  if (!anyNA(at)) {
    return(at)
  }
  barcodes <- which(startsWith(ids, "TCGA-") | startsWith(ids, "TCGA."))
  if (anyNA(at[barcodes])) {
    at[barcodes] <- data.table::fcoalesce(at[barcodes], match_barcodes(chartr(".", "-", ids[barcodes]), known))
  }
  replace(at, is.na(at), match_single(ids[is.na(at)], make.names(known)))
}

# As match(), but what `table` has twice matches nothing.
match_single <- function(x, table) {
  match(x, replace(table, table %in% table[duplicated(table)], NA), incomparables = NA)
}

# 12 characters name a patient, 15 a sample and 16 its vial. A patient stands for sample 01, or else its only tumour.
match_barcodes <- function(ids, known) {
  sample <- function(id) substr(ifelse(nchar(id) == 12, paste0(id, "-01"), id), 1, 15)
  patient_of_only_tumour <- function(id) {
    tumours <- unique(substr(id, 1, 15)[grepl("^.{12}-0[0-9]", id)])
    only <- tumours[match_single(substr(id, 1, 12), substr(tumours, 1, 12))]
    replace(substr(only, 1, 12), which(only != substr(id, 1, 15)), NA)
  }
  data.table::fcoalesce(
    match_single(substr(ids, 1, 16), substr(known, 1, 16)), match_single(sample(ids), sample(known)),
    match_single(patient_of_only_tumour(ids), known), match_single(ids, patient_of_only_tumour(known))
  )
}

# A sample whose records stand under a misspelt id would pass for one with no alteration, or be dropped.
check_ids_match <- function(ids, file, table) {
  at <- match_sample_ids(as.character(ids), table$ids)
  if (!anyNA(at)) {
    return(invisible())
  }
  if (all(is.na(at))) {
    abort_file(
      file, "has no sample id that matches one in {.file {table$file$name}}.",
      i = "Its first is {.val {ids[1]}}, and the sample table's is {.val {table$ids[1]}}."
    )
  }
  strays <- ids[is.na(at)]
  bare <- table$ids[-at[!is.na(at)]]
  patients <- ifelse(grepl("^TCGA.{8}-0", strays), substr(strays, 1, 12), NA)
  similar <- data.table::fcoalesce(match(loose_id(strays), loose_id(bare)), match(patients, bare))
  first <- which(!is.na(similar))[1]
  if (!is.na(first)) {
    abort_file(
      file, "has the id {.val {strays[first]}}, which does not match the sample table's {.val {bare[similar[first]]}}.",
      i = "That sample has no record there. Spell the ids alike in both: {sum(!is.na(similar))} {?is/are} this close."
    )
  }
}

# An id without its letter case, punctuation, leading zeros, or a suffix that only says that it is the tumour's.
loose_id <- function(ids) {
  ids <- sub("^(tcga.{11}).*", "\\1", tolower(ids))
  ids <- gsub("^x(?=[0-9])|([-_. ](t|tumou?r|dna|wes|bam)|(?<=[0-9])t)+$", "", ids, perl = TRUE)
  ids <- gsub("(?<![0-9])0+(?=[0-9])", "", ids, perl = TRUE)
  gsub("(?<![0-9])[^a-z0-9]+|[^a-z0-9]+(?![0-9])", "", gsub("[^a-z0-9]+", "-", ids), perl = TRUE)
}
