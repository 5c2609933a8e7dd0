test_that("the external prostate cohort's overlap with P-NET is found", {
  skip_without_data()
  prostate <- study_cohort("prostate")
  external <- study_cohort("prostate_external")
  samples <- sample_table(external)
  expect_equal(c(table(samples$outcome)), c(primary = 488, metastatic = 444))
  external$samples <- samples[sample_columns]
  found <- find_overlap(prostate, external)
  listed <- utils::read.delim(data_path("prostate_external", "overlap_with_pnet.tsv"))
  listed <- listed[listed$sample %in% rownames(external) & listed$pnet_id %in% rownames(prostate), ]
  expect_equal(nrow(listed), 448)
  expect_true(all(paste(listed$pnet_id, listed$sample) %in% paste(found$sample_a, found$sample_b)))
  is_found <- samples$sample %in% found$sample_b
  expect_gt(mean(is_found[samples$INDEPENDENT_OF_PNET == "FALSE"]), 0.95)
  expect_false(any(is_found[samples$INDEPENDENT_OF_PNET == "TRUE"]))
})

test_that("with an empty data folder the external prostate cohort is downloaded", {
  local_empty_data_folder()
  root <- withr::local_tempdir()
  serve <- function(id, files) {
    pack_study(write_files(withr::local_tempdir(), files), mirror_path(root, cbioportal_resource(id)$url))
  }
  serve("prad_tcga_pan_can_atlas_2018", toy_files())
  serve("prad_su2c_2019", lapply(toy_files(), function(lines) gsub("S([1-3])|SAMPLE_TYPE", "M\\1", lines)))
  local_mirror(root)
  cohort <- suppressMessages(study_cohort("prostate_external"))
  expect_equal(rownames(cohort), c("S1", "S2", "S3", "M1", "M2", "M3"))
  expect_equal(as.integer(sample_table(cohort)$outcome), rep(1:2, each = 3))
})

test_that("the breast recipe labels the real clinical tables", {
  skip_without_data()
  source <- data_path("paper_cohorts_clinical")
  root <- withr::local_tempdir()
  for (id in breast_studies) {
    folder <- file.path(withr::local_tempdir(), id)
    listed <- split_field(read_fields(text_file(file.path(source, id, "case_lists/cases_all.txt")))[["case_list_ids"]])
    write_files(folder, list(
      data_mutations.txt = c(toy_maf_header, paste("TP53 | Missense_Mutation |", listed[1])),
      data_cna.txt = c(paste(c("Hugo_Symbol", listed), collapse = "\t"), paste0("MYC", strrep("\t0", length(listed))))
    ))
    file.copy(file.path(source, id, "case_lists"), folder, recursive = TRUE, copy.mode = FALSE)
    file.copy(Sys.glob(file.path(source, id, "*clinical*")), file.path(folder, "data_clinical.txt"), copy.mode = FALSE)
    pack_study(folder, mirror_path(root, cbioportal_resource(id)$url))
  }
  labels <- utils::read.delim(file.path(source, "breast_labels_derived.tsv"))
  labels <- labels[labels$in_cases_cnaseq, ]
  local_empty_data_folder()
  local_mirror(root)
  samples <- sample_table(suppressMessages(study_cohort("breast")))
  expect_equal(c(table(samples$outcome)), c(primary = 1111, metastatic = 466))
  expect_setequal(
    paste(samples$study, samples$sample, as.integer(samples$outcome) - 1),
    paste(labels$study, labels$sample, labels$label)
  )
})
