pick_one <- function(...) {
  sample(list(...), 1)[[1]]
}

random_study <- function() {
  ids <- sample(c("007", "7", "1E5", "a b", "x,y", "p;q", "NA1", "\u00e9t\u00e9", "TCGA-AA-0001-01"), sample(3:9, 1))
  genes <- sample(c("TP53", "AR", "MAF", "C11orf30", "HLA-A", "T", "NKX2-1"), sample(2:7, 1))
  draw <- function(values) matrix(sample(values, length(ids) * length(genes), TRUE), length(ids), , , list(ids, genes))
  list(
    ids = ids, genes = genes, counts = draw(c(0, 0, 1, 3)), calls = draw(c(-2, -1.5, -1, 0, 0, 1, 2, NA)),
    patient = paste0("0", sample(4, length(ids), TRUE)), outcome = sample(c("primary", "metastatic"), length(ids), TRUE)
  )
}

random_maf <- function(study) {
  cells <- which(study$counts > 0, arr.ind = TRUE)
  cells <- cells[rep(seq_len(nrow(cells)), study$counts[cells]), , drop = FALSE]
  events <- data.frame(
    Hugo_Symbol = study$genes[c(cells[, 2], 1)], Tumor_Sample_Barcode = study$ids[c(cells[, 1], 1)],
    Variant_Classification = c(rep("Missense_Mutation", nrow(cells)), "Silent"),
    Start_Position = seq_len(nrow(cells) + 1), Note = pick_one("", "5\" core, left; #2")
  )
  events[sample(c(seq_len(nrow(events)), sample(nrow(events), 3, TRUE))), sample(5)]
}

random_calls <- function(study, mark) {
  calls <- study$calls
  calls[] <- chartr(".", mark, sprintf(pick_one("%g", "%.1f"), calls))
  calls[is.na(study$calls)] <- pick_one("NA", "")
  if (pick_one(TRUE, FALSE)) {
    return(data.frame(Hugo_Symbol = study$genes, t(calls[sample(nrow(calls)), ]), check.names = FALSE))
  }
  long <- data.frame(Hugo_Symbol = study$genes[col(calls)], Sample_Id = study$ids[row(calls)], Value = c(calls))
  long <- long[!is.na(c(study$calls)) | c(row(calls) == 1 | col(calls) == 1), ]
  long[sample(nrow(long)), ]
}

# Saves a table in one of the ways that people do, and gives the name that it used.
save_somehow <- function(table, path, delimiter, encoding) {
  fixed <- names(table) %in% c("Hugo_Symbol", "Sample_Id", "SAMPLE_ID", "SAMPLE_TYPE", "Variant_Classification")
  names(table)[fixed] <- pick_one(identity, toupper, tolower)(names(table)[fixed])
  cells <- rbind(names(table), vapply(table, as.character, character(nrow(table))))
  quoted <- pick_one(TRUE, FALSE) | (delimiter != "\t" & grepl("[,;\"]", cells))
  cells[quoted] <- paste0("\"", gsub("\"", "\"\"", cells[quoted]), "\"")
  lines <- paste0(apply(cells, 1, paste, collapse = delimiter), pick_one("", delimiter))
  lines <- append(lines, pick_one("", strrep(delimiter, 2), "#note"), sample(length(lines), 1))
  lines <- c(pick_one(NULL, "#version 2.4", "Exported, by hand"), lines)
  text <- paste0(lines, pick_one("\n", "\r\n", "\r"), collapse = "")
  text <- paste0(if (encoding == "UTF-8") pick_one("", "\ufeff"), text)
  bytes <- iconv(text, "UTF-8", encoding, toRaw = TRUE)[[1]]
  zipped <- pick_one(TRUE, FALSE)
  path <- paste0(path, if (zipped) ".gz")
  writeBin(if (zipped) gzip_bytes(bytes) else bytes, path)
  path
}

test_that("random cohorts come back from every layout", {
  for (seed in 1:60) {
    withr::local_seed(seed)
    study <- random_study()
    folder <- withr::local_tempdir()
    encoding <- pick_one("UTF-8", "UTF-8", "windows-1252")
    delimiter <- pick_one("\t", ",", ";")
    names <- pick_one(
      c("data_mutations.txt", "data_cna.txt", "data_clinical_sample.txt"),
      c("data_mutations_extended.txt", "data_CNA.txt", "data_clinical.txt"), c("calls.maf", "gains.tsv", "tumours.csv")
    )
    tables <- list(
      random_maf(study), random_calls(study, if (delimiter == ";") "," else "."),
      data.frame(SAMPLE_ID = study$ids, PATIENT_ID = study$patient, SAMPLE_TYPE = toupper(study$outcome))
    )
    paths <- Map(save_somehow, tables, file.path(folder, names), delimiter, encoding)
    listed <- iconv(paste("case_list_ids:", paste(study$ids, collapse = "\t")), "UTF-8", encoding)
    write_files(folder, list("case_lists/a.txt" = c("stable_id: a_sequenced", listed)))
    if (names[1] == "calls.maf") {
      write_files(folder, stats::setNames(Map(
        c, "genetic_alteration_type: COPY_NUMBER_ALTERATION", paste("data_filename:", names),
        paste("datatype:", c("MAF", "DISCRETE", "SAMPLE_ATTRIBUTES"))
      ), paste0(1:3, "_meta.txt")))
    }
    cohort <- switch(pick_one("folder", "archive", "loose"),
      folder = read_cbioportal(folder, encoding = encoding),
      archive = read_cbioportal(pack_study(folder, withr::local_tempfile()), encoding = encoding),
      loose = read_genomic(paths[[1]], paths[[2]], paths[[3]], encoding = encoding)
    )
    expected <- list(mutation = study$counts, amplification = study$calls == 2, deletion = study$calls < -1)
    expect_equal(channel_matrices(cohort[, study$genes]), lapply(expected, `+`, 0), info = seed)
    expect_equal(sample_table(cohort)$patient, study$patient, info = seed)
    expect_equal(as.character(sample_table(cohort)$outcome), study$outcome, info = seed)
  }
})
