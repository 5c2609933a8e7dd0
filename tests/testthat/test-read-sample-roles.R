role_ids <- paste0("S", 1:6)

# The cohorts that each route makes of the same `sheet`, which has a column `y`.
by_every_route <- function(sheet) {
  sheet <- data.frame(sample = role_ids, y = rep(0:1, 3), sheet, check.names = FALSE)
  x <- cbind(ala = stats::setNames(1:6 + 0.5, role_ids))
  folder <- local_files(data_mutations.txt = c(toy_maf_header, paste("TP53 | Missense_Mutation |", role_ids)))
  saved <- function(table, name) {
    utils::write.table(table, file.path(folder, name), sep = "\t", row.names = FALSE, quote = FALSE)
    file.path(folder, name)
  }
  saved(sheet, "data_clinical_sample.txt")
  factors <- do.call(paste, c(Map(paste0, names(sheet)[-1], ":", sheet[-1]), sep = " | "))
  routes <- list(
    function() read_cohort(saved(cbind(sheet, x), "table"), "y"),
    function() read_cohort(saved(data.frame(sample = role_ids, x), "values"), "y", samples = sheet),
    function() read_genomic(file.path(folder, "data_mutations.txt"), samples = sheet, outcome = "y"),
    function() read_cbioportal(folder, "y"),
    function() read_workbench(saved(data.frame(Samples = role_ids, Class = factors, x), "export"), "y"),
    function() as_cohort(x, "y", samples = sheet),
    function() as_cohort(cbind(sheet, x), "y"),
    function() `sample_table<-`(as_cohort(x), sheet)
  )
  if (rlang::is_installed("MultiAssayExperiment")) {
    columns <- S4Vectors::DataFrame(sheet, row.names = role_ids, check.names = FALSE)
    routes <- c(
      routes, function() as_cohort(SummarizedExperiment::SummarizedExperiment(t(x), colData = columns), "y"),
      function() as_cohort(MultiAssayExperiment::MultiAssayExperiment(list(plasma = t(x)), columns), "y")
    )
  }
  lapply(routes, function(route) tryCatch(route(), rlang_error = conditionMessage))
}

patient_groups <- function(cohort) {
  patient <- sample_table(cohort)$patient
  match(patient, unique(patient))
}

test_that("every route knows a person and a split by the same words", {
  words <- c("Training", "train", "valid", "DEV", "Testing", "hold-out")
  for (cohort in by_every_route(list("Donor No." = c(7, 7, 8, 8, 9, 100000), Split = words))) {
    expect_equal(patient_groups(cohort), c(1, 1, 2, 2, 3, 4))
    expect_equal(sample_table(cohort)$split, rep(split_parts, each = 2))
    expect_equal(ncol(cohort), 1)
    expect_match(provenance(cohort)$reason, "by the column \"Donor No.\"", all = FALSE)
  }
})

test_that("samples stay together if any column of people joins them", {
  sheet <- list(subject = c("a", "a", "b", NA, "unknown", "unknown"), mouse_id = c(1, 2, 2, 1, 3, 4))
  for (cohort in by_every_route(sheet)) {
    expect_equal(patient_groups(cohort), c(1, 1, 1, 1, 2, 3))
  }
  cohort <- as_cohort(cbind(ala = c(a = 1, b = 2, c = 3)))
  sample_table(cohort) <- data.frame(sample = c("a", "b"), patient = "P1")
  sample_table(cohort) <- data.frame(sample = c("b", "c"), donor = "D1")
  expect_equal(sample_table(cohort)$patient, rep("P1", 3))
})

test_that("people go by their usual names, and nothing else does", {
  expect_true(all(is_person_name(c(
    "participant_id", "subject-code", "PatientID", "bcr_patient_barcode", "case_submitter_id", "cases.submitter_id",
    "USUBJID", "SUBJID", "Mouse", "animal #", "Case No", "individual", "host_subject_id", "PT_ID"
  ))))
  expect_false(any(is_person_name(c("Pt", "patient_age", "case_control", "casein", "subject_type", "NO", "peptide"))))
})

test_that("a column called case is a person only if it names people", {
  cohort <- function(case, ...) as_cohort(data.frame(case, ala = 1:6 + 0.5, row.names = role_ids), ...)
  for (case in list(rep(0:1, 3), rep(c("Case", "Control"), 3), rep(c(TRUE, FALSE), 3))) {
    expect_equal(sample_table(cohort(case))$patient, role_ids)
    expect_equal(colnames(cohort(case)), "ala")
  }
  expect_equal(sample_table(cohort(rep(c("AD", "CN"), 3), "case", c("CN", "AD")))$patient, role_ids)
  expect_equal(patient_groups(cohort(rep(11:13, 2))), rep(1:3, 2))
})

test_that("a split that is not understood is an error on every route, unless it is something else", {
  for (problem in by_every_route(list(split = rep(c("train", "blind"), 3)))) {
    expect_match(problem, "blind")
  }
  cohort <- function(...) as_cohort(data.frame(sample = role_ids, ala = 1:6 + 0.5, ...))
  expect_error(cohort(split = 0:1), "another name")
  expect_equal(sample_table(cohort(split = "1:10"))$split.1, rep("1:10", 6))
  expect_equal(sample_table(cohort(Set = c("Training set", "Test set")))$split, rep(c("train", "test"), 3))
  expect_true(all(is.na(sample_table(cohort(set = c("discovery", "validation")))$split)))
})
