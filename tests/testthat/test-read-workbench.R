test_that("random cohorts come back from every layout", {
  for (seed in 1:8) {
    study <- random_plasma(seed)
    layouts <- workbench_layouts(study)
    for (layout in names(layouts)) {
      folder <- withr::local_tempdir()
      paths <- file.path(folder, paste0(seq_along(layouts[[layout]]), ".txt"))
      Map(writeLines, layouts[[layout]], paths, sep = c("\n", "\r\n")[seed %% 2 + 1], useBytes = TRUE)
      cohort <- read_workbench(if (seed > 4) folder else paths)
      expect_plasma(cohort, study, patients = layout %in% c("text", "results", "json"))
      expect_setequal(setdiff(provenance(cohort)$checksum, NA), unname(tools::md5sum(paths)))
    }
  }
})

test_that("factors, extra data, repeats and identifiers land in their tables", {
  path <- local_lines(mwtab_lines(
    c("M1\tS1\tDiet:1:4 | Group:Case\tNote=pH=7; dry; Age=3", "-\tS2\tGroup:Control", "-\tS2\tGroup:case", "-\tS9\t"),
    c("Samples\tS2\tS1\tS2\tS3\tS4", "Factors\t\t\t\tGroup:Control", "b\t1\t2\t3\t4\t5", "a\t\t0", "b\t6"),
    c(
      "METABOLITES_START", "metabolite_name\tPubChem ID\tother_id\tother_id_type", "a\t1176\tHMDB00294\tHMDB_ID\textra",
      "b\t1", "b\t2", "c\t3", "METABOLITES_END"
    )
  ))
  cohort <- read_workbench(path)
  expect_identical(dimnames(cohort), list(c("S2", "S1", "S2.1", "S3", "S4"), c("b", "a", "b.1")))
  samples <- sample_table(cohort)
  expect_identical(as.character(samples$outcome), c("Control", "Case", "Case", "Control", NA))
  expect_identical(samples$patient, c("S2", "M1", "S2", "S3", "S4"))
  expected <- list(study = "ST999001", Diet = "1:4", Note = "pH=7; dry", Age = 3)
  expect_identical(as.list(samples[2, names(expected)]), expected)
  expect_identical(feature_table(cohort)$pubchem, c("1", "1176", "2"))
  expect_identical(feature_table(cohort)$hmdb, c(NA, "HMDB00294", NA))
  expect_setequal(provenance(cohort)$id[-1], c("S4", "S9", "S2.1", "b.1"))
})

test_that("the default outcome is never a guess", {
  read <- function(...) read_workbench(local_lines("Samples\tClass\ta", "S1\tX:1 | Y:p\t1", "S2\tX:2 | Y:q\t2"), ...)
  expect_error(read(), "X \\(1, 2\\) and Y \\(p, q\\)")
  expect_error(read("z"), "no column \"z\"")
  expect_identical(sample_table(read("y", c("q", "p")))$outcome, factor(c("p", "q"), c("q", "p")))
  expect_true(all(is.na(sample_table(read(NA))$outcome)))
})

test_that("analyses are joined by id, in one file or several", {
  first <- mwtab_lines(c(two_samples, "-\tS3\tGroup:Case"), c("Samples\tS1\tS2\tS3", "a\t1\t2\t3"))
  second <- function(...) mwtab_lines(..., data = c("Samples\tS2\tS1", "a\t20\t10"), analysis = "AN999002")
  cohort <- read_workbench(c(local_lines(first), local_lines(second(two_samples))))
  expect_identical(feature_matrix(cohort), matrix(c(1, 2, 10, 20), 2, dimnames = list(c("S1", "S2"), c("a", "a.1"))))
  expect_null(attr(feature_table(cohort), ".internal.selfref"))
  expect_identical(feature_table(cohort)$analysis, c("AN999001", "AN999002"))
  expect_identical(provenance(cohort)$reason[provenance(cohort)$id == "S3"], "not in every analysis")
  expect_identical(feature_matrix(read_workbench(local_lines(first, second(two_samples)))), feature_matrix(cohort))
  expect_warning(read_workbench(local_lines(first, second("-\tS1\tGroup:Control"))), "disagree on Group of \"S1\"")
  expect_error(read_workbench(local_lines(first, second(two_samples, study = "ST999002"))), "different studies")
  stranger <- local_lines("Samples\tT1", "a\t1", name = "other.txt")
  expect_error(read_workbench(c(local_lines(first), stranger)), "other.txt.*shares no sample")
})

test_that("a damaged export is called that", {
  lines <- mwtab_lines(two_samples, c("Samples\tS1\tS2", "a\t1\t2\t3"))
  expect_error(read_workbench(local_lines(lines)), "line 8, beyond")
  expect_error(read_workbench(local_lines(lines[1:7])), "cut off")
  expect_error(read_workbench(local_lines(lines[1:3])), "cut off")
  expect_error(read_workbench(local_lines("{\"MS_METABOLITE_DATA\": [")), "cut off")
  expect_error(read_workbench(local_lines("{\"a\": \"C\\C\"}")), "not valid JSON")
  expect_error(read_workbench(local_lines("{\"a\": 1}")), "neither mwTab")
  expect_error(read_workbench(local_lines("id,a", "s,1")), "read_cohort")
  outside <- mwtab_lines(two_samples, more = "MS:MS_RESULTS_FILE\t../elsewhere/R.txt")
  expect_error(read_workbench(local_lines(outside)), "'R.txt', which is not in")
})

test_that("undecodable bytes matter only in names, values and the outcome", {
  read <- function(note, name, ...) {
    text <- as_json(list(note = note, MS_METABOLITE_DATA = list(Data = list(list(Metabolite = name, S1 = 1)))))
    read_workbench(local_bytes(iconv(text, "UTF-8", "latin1", toRaw = TRUE)[[1]]), NA, ...)
  }
  expect_identical(colnames(read("caf\u00e9", "a")), "a")
  expect_error(read("", "caf\u00e9ine"), "encoding")
  expect_identical(colnames(read("", "caf\u00e9ine", encoding = "latin1")), "caf\u00e9ine")
})

test_that("an id is downloaded once, and a failure is not stored", {
  folder <- local_empty_data_folder()
  root <- withr::local_tempdir()
  serve <- function(address, ...) writeLines(c(...), mirror_path(root, paste0(workbench_host, address)))
  analysis <- function(id, ...) serve(sprintf("/rest/study/analysis_id/%s/mwtab/txt", id), ...)
  listing <- list(`1` = list(analysis_id = "AN999001"), `2` = list(analysis_id = "AN999002"))
  serve("/rest/study/study_id/ST999001/analysis", as_json(listing))
  serve("/rest/study/study_id/ST999002/analysis", "[]")
  analysis("AN999001", mwtab_lines(two_samples, c("Samples\tS1\tS2", "a\t1\t2")))
  analysis("AN999002", "Please try again later")
  serve("/studydownload/R.txt", "mz_rt\tS2\tS1", "b\t4\t3")
  local_mirror(root)
  read <- function(id) suppressMessages(read_workbench(id))
  expect_error(read("ST999002"), "lists no analysis")
  expect_error(read("ST999001"), "no whole mwTab")
  analysis("AN999002", mwtab_lines(two_samples, more = "MS:MS_RESULTS_FILE\tR.txt UNITS:area"))
  expected <- matrix(c(1, 2, 3, 4), 2, dimnames = list(c("S1", "S2"), c("a", "b")))
  expect_identical(feature_matrix(read("ST999001")), expected)
  unlink(list.files(root, full.names = TRUE), recursive = TRUE)
  expect_identical(feature_matrix(expect_silent(read_workbench("st999001"))), expected)
  expect_identical(colnames(read("AN999001")), "a")
})

test_that("the analysis that study_cohort() stores does not pass for its whole study", {
  folder <- local_empty_data_folder()
  root <- withr::local_tempdir()
  serve <- function(address, ...) writeLines(c(...), mirror_path(root, paste0(workbench_host, "/rest/study/", address)))
  serve("study_id/ST000355/analysis", as_json(list(list(analysis_id = "AN000580"), list(analysis_id = "AN000581"))))
  serve("analysis_id/AN000580/mwtab/txt", mwtab_lines(two_samples, c("Samples\tS1\tS2", "a\t1\t2")))
  serve("analysis_id/AN000581/mwtab/txt", mwtab_lines(two_samples, c("Samples\tS1\tS2", "b\t3\t4")))
  local_mirror(root)
  write_files(folder, stats::setNames(list("{}"), breast_metabolomics_file))
  expect_identical(colnames(suppressMessages(read_workbench("ST000355"))), c("a", "b"))
})

test_that("public exports have their published sizes", {
  skip_without_data()
  sizes <- list(
    mwtab_json = list(
      AN000001 = c(24, 107), AN000204 = c(42, 14), AN000580 = c(211, 128), AN000582 = c(134, 101),
      AN000583 = c(134, 171), AN002444 = c(15, 58), AN004834 = c(162, 19), AN004835 = c(162, 22), AN006532 = c(20, 81)
    ),
    mwtab_txt = list(
      AN000001 = c(24, 107), AN000002 = c(12, 142), AN000035 = c(42, 319), AN000041 = c(36, 216),
      AN000060 = c(16, 301), AN000204 = c(42, 14), AN002444 = c(15, 58)
    ),
    datatable = list(
      ST000002 = c(12, 142), ST000899 = c(60, 311), ST001412 = c(131, 842), ST001420 = c(750, 405),
      ST001736 = c(102, 61), ST002016 = c(322, 87)
    ),
    mwtab_with_results_file = list(ST002993 = c(110, 341)), rest_json = list(ST000001 = c(24, 102)),
    msdata = list(MetENP = c(28, 223))
  )
  read <- function(layout, id) read_workbench(list.files(data_path("workbench", layout), id, full.names = TRUE), NA)
  for (layout in names(sizes)) {
    found <- lapply(stats::setNames(nm = names(sizes[[layout]])), function(id) dim(read(layout, id)))
    expect_equal(found, sizes[[layout]])
  }
  for (id in c("AN000001", "AN000204", "AN002444")) {
    expect_identical(feature_matrix(read("mwtab_json", id)), feature_matrix(read("mwtab_txt", id)))
  }
  expect_identical(c(table(sample_table(read_workbench("ST000356"))$outcome)), c(control = 31L, `breast cancer` = 103L))
})
