plasma_cells <- function(study) {
  rbind(
    c("Sample ID", "Subject", "GROUP", colnames(study$values)),
    cbind(rownames(study$values), study$patient, study$group, study$cells)
  )
}

test_that("random cohorts come back from every dialect, either way round", {
  for (seed in 1:24) {
    study <- random_plasma(seed)
    delimiter <- c("\t", ",", ";")[seed %% 3 + 1]
    if (delimiter == ";") {
      study$cells[] <- chartr(".", ",", study$cells)
    }
    features_in <- c("columns", "rows")[seed %% 2 + 1]
    cells <- plasma_cells(study)
    lines <- delimited(if (features_in == "rows") t(cells) else cells, delimiter)
    lines <- c(if (seed > 12) c("\ufeffPlasma run 3", ""), append(lines, "", 2))
    text <- paste0(lines, c("\n", "\r\n", "\r", "\n")[seed %% 4 + 1], collapse = "")
    path <- local_bytes(if (seed %% 5 == 0) gzip_bytes(text) else text)
    expect_plasma(read_cohort(path, "group", features_in = features_in), study)
  }
})

test_that("random cohorts come back from workbooks and data frames", {
  skip_if_not_installed("openxlsx")
  for (seed in 1:4) {
    study <- random_plasma(seed)
    table <- data.frame(
      id = rownames(study$values), patient = study$patient, group = study$group, drawn = as.Date("2020-01-31"),
      study$values,
      check.names = FALSE
    )
    path <- withr::local_tempfile(fileext = ".xlsx")
    openxlsx::write.xlsx(list(notes = data.frame(a = "see", b = "next"), data = table), path, startRow = seed)
    cohort <- read_cohort(path, "group")
    expect_plasma(cohort, study)
    expect_identical(unique(sample_table(cohort)$drawn), "2020-01-31")
    expect_plasma(as_cohort(table, "group"), study)
  }
})

test_that("a workbook's numbers keep their value beside text with decimal commas", {
  skip_if_not_installed("openxlsx")
  path <- withr::local_tempfile(fileext = ".xlsx")
  openxlsx::write.xlsx(data.frame(sample = c(1e5, 2e15), urate = c(1.234, 2), citrate = c("0,5", "ND")), path)
  expected <- matrix(c(1.234, 2, 0.5, NA), 2, dimnames = list(c("100000", "2000000000000000"), c("urate", "citrate")))
  expect_identical(feature_matrix(read_cohort(path)), expected)
  expect_error(read_cohort(path, "group"), "no header with a column")
  expect_error(read_cohort(local_bytes(readBin(path, "raw", 900), name = "cut.xlsx")), "cut.xlsx.*cut off")
})

test_that("clinical numbers never become features", {
  path <- local_lines(
    "Idx;sample;Group;Age (years);BMI;OS_months;Run order;label;psa;ER;code;OS (18:1);timepoint acid",
    "1;a;no;61;21,5;3;1;0;4,5;+;007;1,5;1", "2;b;yes;58;1.234;NA;2;1;6;-;7;2,5;2"
  )
  cohort <- read_cohort(path, "group", clinical = c("PSA", "code"))
  expect_identical(colnames(cohort), c("OS (18:1)", "timepoint acid"))
  expect_equal(
    as.list(sample_table(cohort)[c("BMI", "OS_months", "psa", "ER", "code")]),
    list(BMI = c(21.5, 1234), OS_months = c(3, NA), psa = c(4.5, 6), ER = c("+", "-"), code = c("007", "7"))
  )
  expect_error(read_cohort(path, "group", clinical = "pas"), "no column \"pas\"")
})

test_that("ids are named, first or the row numbers, and never cost a metabolite", {
  ids <- function(...) rownames(read_cohort(local_lines(...), "group"))
  expect_identical(ids("tube,group,name,a", "t1,no,x,1", "t2,yes,y,2"), c("x", "y"))
  expect_identical(ids(",tube,group,a", ",01,no,1", ",1,yes,2"), c("01", "1"))
  expect_identical(ids("group,a", "no,5", "yes,6"), c("1", "2"))
  expect_identical(ids("sex,group,a", "F,no,5", "F,yes,6"), c("1", "2"))
  expect_identical(colnames(read_cohort(local_lines("a,b,group", "1.5,2,no", "2,3,yes"), "group")), c("a", "b"))
  expect_identical(rownames(as_cohort(data.frame(a = 1:2, row.names = c("x", "y")))), c("x", "y"))
  expect_error(ids("sample,group,a", "s,no,1", ",yes,2"), "no sample id on line 3")
})

test_that("text among the values is NA, with a warning and a record", {
  path <- local_lines("sample,a,b", "s,1,high", "s,{x},low", "t,3,4", "u,4,low")
  expect_warning(cohort <- read_cohort(path), "{x}", fixed = TRUE)
  expect_identical(feature_matrix(cohort)[, "a"], c(s = 1, s.1 = NA, t = 3, u = 4))
  expect_identical(sample_table(cohort)$patient, c("s", "s", "t", "u"))
  expect_true(all(is.na(sample_table(cohort)$outcome)))
  events <- provenance(cohort)
  expect_identical(events$id, c("table.csv", "b", "s", "s.1"))
  expect_identical(events$line[3], 3L)
})

test_that("a sample sheet is joined by id", {
  path <- local_lines("sample,a", "1,1.5", "01,2.5", "new,3.5")
  sheet <- local_lines("Visit list", "id;dose;Group;split", "01;0,5;case;Training", "9;1;case;", "1;2;control;test")
  cohort <- read_cohort(path, "group", samples = sheet)
  expect_identical(colnames(cohort), "a")
  expect_identical(sample_table(cohort)$outcome, factor(c("control", "case", NA), c("control", "case")))
  expect_identical(sample_table(cohort)$split, c("test", "train", NA))
  expect_identical(sample_table(cohort)$dose, c(2, 0.5, NA))
  expect_setequal(provenance(cohort)$id[provenance(cohort)$item == "sample"], c("new", "9"))
  expect_warning(by_dose <- read_cohort(path, "dose", samples = sheet, levels = c(2, 1)), "No sample has")
  expect_identical(sample_table(by_dose)$outcome, factor(c(2, NA, NA), c(2, 1)))
  expect_true("outcome \"0.5\" is not one of the levels" %in% provenance(by_dose)$reason)
  expect_error(read_cohort(path, "y", samples = data.frame(sample = "z", y = 1)), "names none of the samples")
  expect_error(read_cohort(path, "y", samples = data.frame(sample = "1", y = 0:1)), "disagree")
})

test_that("columns that describe features in rows go to the feature table", {
  path <- local_lines("No,Metabolite,HMDB ID,m/z,Pathway,S1,S2", ",Label,,,,0,1", "1,urate,HMDB0000289,167,purine,4,5")
  expect_error(read_cohort(local_lines("Sample,a,b,c,d", "Label,0,1,0,1", "urate,1,2,3,4"), "label"), "features_in")
  cohort <- read_cohort(path, "label", features_in = "rows")
  expect_identical(feature_matrix(cohort), matrix(c(4, 5), dimnames = list(c("S1", "S2"), "urate")))
  expect_identical(feature_table(cohort)$hmdb, "HMDB0000289")
  expect_identical(sample_table(cohort)$outcome, factor(0:1))
  frame <- data.frame(S1 = 1:2, S2 = 3:4, row.names = c("a", "b"))
  expect_equal(feature_matrix(as_cohort(frame, features_in = "rows")), t(as.matrix(frame)) + 0)
})

test_that("what is ambiguous or undecodable is an error that names the cause", {
  expect_error(read_cohort(local_lines("sample\ta", "s\t1,234")), "ambiguous decimal mark")
  expect_error(read_cohort(local_lines("sample,a", "s,1", "t,1", "u,1,2")), "beyond its header")
  expect_error(read_cohort(local_lines("sample,a")), "no samples")
  expect_error(read_cohort(local_lines("sample,a", "s,x")), "no measurements")
  expect_error(read_cohort(local_lines("sample,g,a", "s,x,1"), "g", c("p", "q")), "match no sample")
  latin <- local_bytes("sample,note,g,a\ns,caf", as.raw(0xe9), ",no,1\n")
  expect_identical(dim(read_cohort(latin, "g")), c(1L, 1L))
  expect_error(read_cohort(latin, "note"), "encoding")
  expect_identical(sample_table(read_cohort(latin, encoding = "latin1"))$note, "caf\u00e9")
})

test_that("a data frame takes an outcome by column or as a vector", {
  table <- data.frame(sample = c("a", "b", "c"), y = c(1.5, 2, 7), site = factor(1:3), urate = c(1, NaN, 3))
  expect_identical(sample_table(as_cohort(table, "y"))$outcome, table$y)
  cohort <- as_cohort(table[-2], c(c = "yes", a = "no", b = "no"))
  expect_identical(as.character(sample_table(cohort)$outcome), c("no", "no", "yes"))
  expect_identical(feature_matrix(cohort), matrix(c(1, NA, 3), dimnames = list(table$sample, "urate")))
  expect_identical(colnames(as_cohort(data.table::as.data.table(table), "y")), "urate")
  expect_identical(colnames(as_cohort(table, table$y)), "urate")
  expect_error(as_cohort(tibble::tibble(a = list(1))), "list or matrix")
})

test_that("units, totals, notes and a second header are no samples", {
  header <- "sample,group,visit_date,a"
  path <- local_lines(header, ",,,(mM)", "s,no,44000,1", header, "mean,yes,44001,2", "Total:,,,3", "* fasting")
  cohort <- expect_silent(read_cohort(path, "group"))
  expect_identical(feature_matrix(cohort), matrix(c(1, 2), dimnames = list(c("s", "mean"), "a")))
  expect_identical(provenance(cohort)$line, c(NA, 2L, 4L, 6L, 7L))
})

test_that("dates saved as numbers are clinical, unless they could be peak areas", {
  table <- data.frame(sample = c("a", "b", "c"), drawn = c(45292, 45301, 44950), x = c(1.5, 2, 3), y = 45292 + 1:3 / 2)
  cohort <- as_cohort(table)
  expect_equal(colnames(cohort), c("x", "y"))
  expect_equal(sample_table(cohort)$drawn, table$drawn)
  expect_equal(provenance(cohort)$id, "drawn")
  table[c("x", "y")] <- list(c(1200, 90000, 3), c(51000, 52000, 50000))
  expect_equal(colnames(as_cohort(table)), c("drawn", "x", "y"))
})
