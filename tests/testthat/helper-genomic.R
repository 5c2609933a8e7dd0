# A folder of files, each given as its lines, in which " | " stands for a tab.
local_files <- function(..., env = parent.frame()) {
  folder <- withr::local_tempdir(.local_envir = env)
  write_files(folder, list(...))
}

write_files <- function(folder, files) {
  for (name in names(files)) {
    path <- file.path(folder, name)
    dir.create(dirname(path), recursive = TRUE, showWarnings = FALSE)
    writeLines(gsub(" | ", "\t", files[[name]], fixed = TRUE, useBytes = TRUE), path, useBytes = TRUE)
  }
  folder
}

toy_maf_header <- "Hugo_Symbol | Variant_Classification | Tumor_Sample_Barcode"

toy_files <- function(...) {
  utils::modifyList(list(
    data_clinical_sample.txt = c(
      "#Patient | Sample | Type", "PATIENT_ID | SAMPLE_ID | SAMPLE_TYPE",
      "P1 | S1 | Primary", "P1 | S2 | Metastasis", "P2 | S3 | Primary"
    ),
    data_mutations.txt = c(toy_maf_header, "TP53 | Missense_Mutation | S1", "PTEN | Nonsense_Mutation | S2"),
    data_cna.txt = c("Hugo_Symbol | S1 | S2 | S3", "MYC | 2 | 1 | 0", "PTEN | 0 | -2 | NA"),
    "case_lists/cases_sequenced.txt" = c("stable_id: toy_sequenced", "case_list_ids: S1 | S2 | S3")
  ), list(...))
}

# A study of three samples. `...` replaces its files, or with NULL removes them.
local_toy_study <- function(..., env = parent.frame()) {
  write_files(withr::local_tempdir(.local_envir = env), toy_files(...))
}

# The bytes of a tar archive with `members`, given as lines, under any names and of any `types`.
tar_bytes <- function(members, types = "0") {
  entries <- Map(function(name, lines, type) {
    body <- charToRaw(paste0(gsub(" | ", "\t", lines, fixed = TRUE), "\n", collapse = ""))
    header <- raw(512)
    put <- function(at, text) replace(header, at + seq_len(nchar(text)), charToRaw(text))
    header <- put(0, name)
    header <- put(124, sprintf("%011o", length(body)))
    header <- put(148, paste0(strrep(" ", 8), type))
    header <- put(148, sprintf("%06o", sum(as.integer(header))))
    c(header, body, raw(-length(body) %% 512))
  }, names(members), members, types)
  c(unlist(entries, use.names = FALSE), raw(1024))
}

pack_study <- function(folder, archive) {
  withr::with_dir(dirname(folder), utils::tar(archive, basename(folder), "gzip", tar = "internal"))
  archive
}

channel_matrices <- function(cohort) {
  lapply(stats::setNames(nm = names(cohort$assays)), feature_matrix, cohort = cohort)
}

# A cohort of samples that have the genes `mutated`, a named list.
mutated_cohort <- function(mutated, genes = unique(unlist(mutated)), ...) {
  x <- do.call(rbind, lapply(mutated, function(own) as.numeric(genes %in% own)))
  as_cohort(list(mutation = `colnames<-`(x, genes)), ...)
}
