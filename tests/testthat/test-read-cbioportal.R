mutations_of <- function(..., variants = "pnet") {
  feature_matrix(read_cbioportal(local_toy_study(data_mutations.txt = c(...)), variants = variants), "mutation")
}

test_that("a study gives its samples, patients and three channels", {
  cohort <- read_cbioportal(local_toy_study())
  expect_equal(sample_table(cohort)$patient, c("P1", "P1", "P2"))
  expect_equal(as.character(sample_table(cohort)$outcome), c("primary", "metastatic", "primary"))
  cells <- function(...) matrix(c(...), 3, dimnames = list(c("S1", "S2", "S3"), c("MYC", "PTEN", "TP53")))
  expect_equal(channel_matrices(cohort), list(
    mutation = cells(0, 0, 0, 0, 1, 0, 1, 0, 0),
    amplification = cells(1, 0, 0, 0, 0, NA, NA, NA, NA),
    deletion = cells(0, 0, 0, 0, 1, NA, NA, NA, NA)
  ))
})

test_that("the provenance has every file and everything dropped", {
  study <- local_toy_study(
    data_mutations.txt = c(toy_maf_header, "TP53 | x | S1", "ATM | silent | S2", "AR | x | S3", "AR | x | S9"),
    data_cna.txt = c("Hugo_Symbol | S1 | S2", "MYC | 2 | 1", "MYC | 0 | 0")
  )
  cohort <- read_cbioportal(study)
  log <- provenance(cohort)
  files <- log[log$item == "file", ]
  expect_setequal(files$id, names(toy_files()))
  expect_equal(files$checksum, unname(tools::md5sum(file.path(study, files$id))))
  expect_setequal(with(log[log$item != "file", ], paste(item, id, feature, line, reason)), c(
    "sample S3 NA NA no copy number", "sample S9 NA NA not in the sample table",
    "feature ATM NA NA no mutation that counts", "feature AR NA NA no mutation that counts",
    "record S2 ATM 3 variant class Silent", "record S3 AR 4 its sample is not in the cohort",
    "record S9 AR 5 its sample is not in the cohort", "record NA MYC 3 repeats a gene",
    paste("sample", c("S1", "S2"), "NA NA one patient by the column \"PATIENT_ID\"")
  ))
  expect_output(print(cohort), "4 files.*1 sample: no copy number")
  expect_equal(utils::tail(provenance(cohort["S1", "MYC"]), 2)$id, c("S2", "TP53"))
})

test_that("events are counted once, by position or else by protein change", {
  counts <- mutations_of(
    paste(toy_maf_header, "| Chromosome | Start_Position | Tumor_Seq_Allele2 | HGVSp_Short | Mutation_Status"),
    "A | x | S1 | 1 | 10 | T | p.1 | Somatic", "A | x | S1 | chr1 | 10 | T | p.2", "A | x | S1 | 1 | 10 | G | p.1",
    "A | x | S2 | 1 | NA | T | p.1", "A | x | S2 | 2 |  | G | p.1", "A | x | S2 | 1", "A | x | S2 | 1",
    "A | x | S3 | 1 | 10 | T | p.1 | GERMLINE"
  )
  expect_equal(counts[, "A"], c(S1 = 2, S2 = 3, S3 = 0))
})

test_that("the portal's filter drops flanks but not TERT's promoter", {
  rows <- c(toy_maf_header, "TERT | 5'Flank | S1", "AR | 5'Flank | S1", "H19 | RNA | S1", "ERG | Fusion | S1")
  expect_equal(names(which(mutations_of(rows)[1, ] > 0)), c("AR", "TERT"))
  expect_equal(names(which(mutations_of(rows, variants = "portal")[1, ] > 0)), c("H19", "TERT"))
})

test_that("genes are named by symbol or else by Entrez id", {
  expect_warning(counts <- mutations_of(
    paste(toy_maf_header, "| Entrez_Gene_Id"), "RB1|x | x | S1 | -1", "Unknown | x | S1 | 7157", "NA | x | S1 | 0",
    "2-Sep | x | S1"
  ), "date")
  expect_equal(names(which(counts[1, ] > 0)), c("2-Sep", "7157", "RB1"))
})

test_that("pasted files are read only if their columns agree", {
  expect_equal(sum(mutations_of(toy_maf_header, "A | x | S1", "#x", toy_maf_header, "A | x | S2")), 2)
  swapped <- "Hugo_Symbol | Tumor_Sample_Barcode | Variant_Classification"
  expect_error(mutations_of(toy_maf_header, "A | x | S1", swapped, "A | S2 | x"), "second header on line 3")
  calls <- c("Hugo_Symbol | S1 | S2", "A | 2 | 0", "Hugo_Symbol | S2 | S1", "B | 2 | 0")
  expect_error(read_cbioportal(local_toy_study(data_cna.txt = calls)), "second header on line 3")
})

test_that("any sample or patient column can be the outcome", {
  patients <- c("PATIENT_ID;Relapse;PSA;Site", "P2;no;0,5;01", "P1;YES;2,5;02")
  study <- local_toy_study(data_clinical_patient.txt = patients)
  samples <- sample_table(read_cbioportal(study, "relapse"))
  expect_equal(samples$outcome, factor(c("YES", "YES", "no"), c("no", "YES")))
  expect_equal(samples$PSA, c(2.5, 2.5, 0.5))
  expect_equal(samples$Site, c("02", "02", "01"))
  reversed <- read_cbioportal(study, levels = c("Metastasis", "Primary"))
  expect_equal(as.integer(sample_table(reversed)$outcome), c(2, 1, 2))
  expect_error(read_cbioportal(study, "stage"), "no column \"stage\"")
})

test_that("a panel study does not pass for an exome, nor an exome for a panel", {
  covers <- function(cohort) vapply(cohort$assays$mutation$panels, panel_covers, TRUE, "ELSEWHERE")
  many <- c(toy_maf_header, sprintf("G%d | Silent | S1", 1:2001))
  expect_false(covers(read_cbioportal(local_toy_study())))
  expect_true(covers(read_cbioportal(local_toy_study(), exome = TRUE)))
  expect_true(covers(read_cbioportal(local_toy_study(data_mutations.txt = many))))
  matrix <- c("SAMPLE_ID | mutations", "S1 | BIG", "S2 | WES", "S3 | NA")
  mixed <- read_cbioportal(local_toy_study(data_mutations.txt = many, data_gene_matrix.txt = matrix))
  expect_equal(covers(mixed), c(FALSE, TRUE, FALSE))
})

test_that("a meta file's panel holds for all samples, and its definition may come from elsewhere", {
  study <- local_toy_study(meta_x.txt = c("datatype: MAF", "data_filename: data_mutations.txt", "gene_panel: A"))
  folder <- local_files(a = c("stable_id: A", "gene_list: TP53"), b = c("stable_id: B", "gene_list: TP53 | PTEN"))
  counts <- feature_matrix(read_cbioportal(study, panels = file.path(folder, c("a", "b"))), "mutation")
  expect_equal(counts[, "PTEN"], c(S1 = NA, S2 = 1, S3 = NA))
  expect_equal(counts[, "MYC"], c(S1 = 0, S2 = 0, S3 = 0))
})

test_that("samples that only the panel matrix vouches for come with a warning", {
  study <- local_toy_study(
    "case_lists/cases_sequenced.txt" = NULL, data_gene_matrix.txt = c("SAMPLE_ID | mutations", "S3 | A")
  )
  expect_warning(expect_equal(nrow(read_cbioportal(study)), 3), "No case list")
})

test_that("faults are named", {
  fails <- function(pattern, ...) expect_error(read_cbioportal(local_toy_study(...)), pattern)
  fails("no sample table", data_clinical_sample.txt = NULL)
  fails("neither mutations", data_mutations.txt = NULL, data_cna.txt = NULL)
  fails("lacks the column Variant_Classification", data_mutations.txt = "Hugo_Symbol | Tumor_Sample_Barcode")
  fails("names no gene", data_mutations.txt = c(toy_maf_header, "Unknown | x | S1"))
  fails("has no calls", data_cna.txt = "Hugo_Symbol | S1")
  fails("not a discrete table: line 2", data_cna.txt = c("Hugo_Symbol | S1", "MYC | 0.31"))
  fails("not a discrete", data_cna.txt = c("Hugo_Symbol | S1", sprintf("G%d | 0.%d", 1:3000, 1:3000)))
  fails("\"X1\".*\"S1\"", data_cna.txt = c("Hugo_Symbol | X1", "MYC | 0"))
  fails("differ for one sample", data_clinical_sample.txt = c("SAMPLE_ID | SAMPLE_TYPE", "S1 | a", "S1 | b"))
  fails("gone.txt", meta_x.txt = c("datatype: MAF", "data_filename: ../gone.txt"))
  fails("LFS", "case_lists/cases_sequenced.txt" = "version https://git-lfs.github.com/spec/v1")
  fails("data_mutations.txt.*encoding", data_mutations.txt = c(toy_maf_header, "A | x | S1", "A | x | caf\xe9"))
  expect_error(read_cbioportal(local_files(notes.txt = "x")), "no cBioPortal study")
  expect_error(read_cbioportal(local_files("a/meta_study.txt" = "x", "b/meta_study.txt" = "x")), "several studies")
  expect_error(read_cbioportal("no/such folder"), "no folder or file")
})

test_that("loose files follow the same rules", {
  folder <- local_files(
    maf = c(toy_maf_header, "TP53 | Missense_Mutation | 100000"),
    gistic = c("Gene Symbol | Locus ID | Cytoband | 100000 | 007", "MYC|chr8 | 4609 | 8q24 | 2.000 | -2"),
    sheet = c("Sample ID,Subject,Group,Split", "007,a,case,Train", "100000,b,control,test")
  )
  path <- function(name) file.path(folder, name)
  cohort <- read_genomic(path("maf"), path("gistic"), path("sheet"), "group")
  expect_equal(feature_matrix(cohort, "mutation")[, "TP53"], c("007" = 0, "100000" = 1))
  expect_equal(feature_matrix(cohort, "deletion")[, "MYC"], c("007" = 1, "100000" = 0))
  expect_equal(sample_table(cohort)$split, c("train", "test"))
  frame <- data.frame(sample = 1e5, group = factor("b", c("b", "a")))
  expect_equal(sample_table(read_genomic(path("maf"), NULL, frame, "group"))$outcome, frame$group)
  expect_equal(rownames(expect_silent(read_genomic(path("maf"), path("gistic")))), "100000")
  expect_error(read_genomic(samples = path("sheet")), "mutations")

  skip_if_not_installed("openxlsx")
  sheets <- list(notes = data.frame(x = 1), samples = data.frame(id = 1e5, sample_type = "Metastatic"))
  openxlsx::write.xlsx(sheets, path("sheet.xlsx"))
  samples <- sample_table(read_genomic(path("maf"), samples = path("sheet.xlsx")))
  expect_equal(paste(samples$sample, samples$outcome), "100000 metastatic")
})

test_that("the public studies have their published counts", {
  skip_without_data()
  expected <- list(
    breast_msk_2018 = c(1918, 1756, 918, 1000), prad_mskcc_2017 = c(501, 448, 274, 227),
    gct_msk_2016 = c(180, 180, 108, 72), odg_msk_2017 = c(22, 19, 0, 0), study_es_0 = c(21, 21, 0, 0)
  )
  listed <- c(1918, 504, 180, 22, 845)
  maf_rows <- c(9314, 1709, 334, 281, 36)
  for (k in seq_along(expected)) {
    cohort <- suppressWarnings(read_cbioportal(names(expected)[k]))
    samples <- sample_table(cohort)
    log <- provenance(cohort)
    expect_equal(c(nrow(cohort), length(unique(samples$patient)), tabulate(samples$outcome, 2)), expected[[k]])
    expect_equal(nrow(cohort) + sum(log$reason %in% c("not sequenced", "no copy number")), listed[k])
    dropped <- sum(log$item == "record" & grepl("mutations", log$file))
    expect_equal(sum(feature_matrix(cohort, "mutation"), na.rm = TRUE) + dropped, maf_rows[k])
  }
})

test_that("Markdown fences around a table are no rows", {
  fenced <- lapply(toy_files()[1:3], function(lines) c("```tsv", lines, "```"))
  study <- write_files(local_toy_study(), fenced)
  expect_equal(channel_matrices(read_cbioportal(study)), channel_matrices(read_cbioportal(local_toy_study())))
})
