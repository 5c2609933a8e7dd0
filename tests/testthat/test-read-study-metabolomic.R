test_that("the gastric cohort is the authors', and cohort 3 is in no part", {
  skip_without_data()
  cohort <- study_cohort("gastric")
  samples <- sample_table(cohort)
  expect_identical(dim(cohort), c(702L, 147L))
  counts <- table(factor(samples$split, c(split_parts, NA), exclude = NULL), samples$outcome)
  expect_equal(c(counts), c(187, 94, 32, 0, 97, 48, 63, 181))
  expect_identical(is.na(samples$split), samples$study == "cohort 3")
  # The authors' ids end in N for a control and P for a patient.
  expect_identical(samples$outcome == "control", endsWith(samples$sample, "N"))
  expect_equal(unname(rowSums(feature_matrix(cohort))), rep(1, 702))
  expect_identical(sum(tapply(samples$outcome == "control", samples$run, all)), 8L)
})

test_that("the breast cohort has the paper's counts", {
  skip_without_data()
  cohort <- study_cohort("breast_metabolomics")
  expect_identical(dim(cohort), c(211L, 128L))
  expect_identical(c(table(sample_table(cohort)$outcome)), c(Control = 76L, `Breast cancer` = 135L))
  expect_identical(feature_table(cohort)$hmdb[1], "HMDB00168")
  expect_setequal(provenance(cohort)$id[-1], c("PN00502", "PN00358", "PN00339"))
})

test_that("both cohorts can be had with an empty data folder", {
  skip_without_data()
  names <- c("gastric", "breast_metabolomics")
  expected <- lapply(names, study_cohort)
  root <- withr::local_tempdir()
  sources <- utils::read.delim(data_path("SOURCES.tsv"))
  sources <- sources[grepl("^gastric/.*xlsx|ST000355_AN", sources$path), ]
  file.copy(data_path(sources$path), vapply(sources$pinned_url, mirror_path, "", root = root))
  local_empty_data_folder()
  local_mirror(root)
  expect_identical(suppressMessages(lapply(names, study_cohort)), expected)
})
