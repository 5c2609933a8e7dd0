# A cohort from MAF rows of gene, class and sample.
maf_cohort <- function(rows, ids = NULL, ..., header = toy_maf_header) {
  sheet <- if (!is.null(ids)) data.frame(sample = ids, sample_type = "Primary")
  read_genomic(file.path(local_files(maf = c(header, rows)), "maf"), samples = sheet, ...)
}

mutated_in <- function(barcodes, ids) {
  unname(feature_matrix(maf_cohort(paste("TP53 | Missense_Mutation |", barcodes), ids))[, 1])
}

test_that("ids match as barcodes and as R's names, and a near miss is an error", {
  expect_equal(mutated_in(c("A.1", "X2"), c("A-1", "2", "B")), c(1, 1, 0))
  patients <- paste0("TCGA-AA-000", 1:3)
  expect_equal(mutated_in(paste0(patients[c(1, 1, 2)], c("-01A", "-06A", "-06A-11D")), patients), c(1, 1, 0))
  expect_equal(mutated_in(patients[1], paste0(patients, "-06")), c(1, 0, 0))
  expect_equal(mutated_in("TCGA.AA.0001.01B.11D", paste0(patients[1], c("-01A", "-01B"))), c(0, 1))
  expect_failure_naming(mutated_in(paste0(patients[c(1, 2, 2)], c("-01", "-06", "-07")), patients), "0002-06")
  for (near in c("pr-02", "PR02_T", "PR2")) {
    expect_failure_naming(mutated_in(c("PR01", near), c("PR01", "PR02")), paste0(near, ".*PR02"))
  }
  expect_equal(mutated_in(c("1-1", "1-11"), c("1-1", "11-1")), c(1, 0))
})

test_that("VEP's and ANNOVAR's classes are dropped as the MAF's are", {
  classes <- c(
    "synonymous SNV", "UTR3", "intron_variant&non_coding_transcript_variant", "upstream_gene_variant",
    "splice_region_variant,intron_variant", "nonsynonymous SNV"
  )
  rows <- paste(LETTERS[1:6], classes, "S1", sep = " | ")
  expect_equal(colnames(maf_cohort(rows)), c("D", "E", "F"))
  expect_equal(colnames(maf_cohort(rows, variants = "portal")), c("C", "E", "F"))
})

test_that("rejected calls do not count, and DepMap's ids are read", {
  filters <- c("PASS", ".", "wga", "germline", "common_variant;weak_evidence", "LowQual")
  header <- "Hugo_Symbol | Variant_Classification | DepMap_ID | FILTER"
  cohort <- maf_cohort(paste(LETTERS[1:6], "Missense_Mutation | ACH-1", filters, sep = " | "), header = header)
  expect_equal(dimnames(cohort), list("ACH-1", c("A", "B", "C")))
})

test_that("copy number on another scale is refused, and a quiet tumour is not", {
  read <- function(genes, calls) {
    folder <- local_files(calls = c("Gene Symbol | S1", paste(genes, calls, sep = " | ")))
    read_genomic(copy_number = file.path(folder, "calls"))
  }
  expect_failure_naming(read(sprintf("ENSG%011d.1", 1:12), -1:1), "only -1, 0 and 1")
  expect_failure_naming(read(LETTERS[1:12], c(2, 2, 2, 1)), "absolute")
  expect_equal(sum(feature_matrix(read(LETTERS[1:12], -1:1), "amplification")), 0)
})

test_that("the latest of no visits is no follow-up, and files that were not read are listed", {
  sheet <- c("SAMPLE_ID | DAYS | DIED", "S1 | 40 | 1", "S2 | -Inf | 1", "S3 | 9 | 0")
  study <- local_toy_study(data_clinical_sample.txt = sheet, data_sv.txt = "Sample_Id")
  cohort <- read_cbioportal(study, c(time = "DAYS", event = "DIED"))
  expect_equal(is.na(sample_table(cohort)$outcome), c(FALSE, TRUE, FALSE))
  expect_match(with(provenance(cohort), reason[id == "data_sv.txt"]), "not read")
})

test_that("the public list defines panels, and is needed only for its own", {
  folder <- local_empty_data_folder()
  rows <- paste(c("TP53", "AR", "MLL2"), "Missense_Mutation", "S1", sep = " | ")
  maf <- file.path(local_files(maf = c(toy_maf_header, rows)), "maf")
  read <- function(panel, ...) {
    sheet <- data.frame(sample = c("S1", "S2"), sample_type = "Primary", panel)
    feature_matrix(read_genomic(maf, samples = sheet, ...))["S2", ]
  }
  expect_equal(expect_silent(read("in-house")), c(AR = 0, MLL2 = 0, TP53 = 0))
  expect_warning(suppressMessages(read("IMPACT341")), "infer")
  expect_failure_naming(read(NA, panels = "IMPACT341"), "Could not get")
  expect_failure_naming(read(NA, panels = "IMPACT342"), "no panel")

  panel <- function(id, ...) list(genePanelId = id, genes = data.frame(hugoGeneSymbol = c(...)))
  json <- jsonlite::toJSON(list(panel("IMPACT341", "TP53"), panel("IMPACT468", "TP53", "AR")), auto_unbox = TRUE)
  write_files(folder, stats::setNames(list(json), public_panels_resource()$path))
  expect_equal(read(c("IMPACT468", "MSK-IMPACT341")), c(AR = NA, MLL2 = 0, TP53 = 0))
  expect_equal(read(NA, panels = "impact341"), c(AR = NA, MLL2 = 0, TP53 = 0))
  expect_equal(read("IMPACT341", panels = list(IMPACT341 = "AR", other = "TP53")), c(AR = 0, MLL2 = 0, TP53 = NA))
})

test_that("the ids of the public panels are those of the pinned list", {
  skip_without_data()
  expect_setequal(names(public_panels(NULL)), public_panel_ids)
  expect_false(anyDuplicated(role_key(public_panel_ids)) > 0)
})
