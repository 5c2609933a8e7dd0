stored_abundance <- function(cohort) {
  assay_matrix(cohort, "abundance")
}

undetected_table <- function(token = "<LOD") {
  data.frame(sample = c("a", "b", "c", "d"), ala = c("1.5", NA, "0", "2"), dopa = c(token, token, token, "0.4"))
}
undetected_values <- cbind(c(1.5, NA, 0, 2), c(-Inf, -Inf, -Inf, 0.4))

test_that("every way to write below detection is a low measurement, in every reader", {
  path <- withr::local_tempfile()
  for (token in c("<LOD", "< LOD", "<lloq", "< LOQ", "ND", "n.d.", "NF", "<0.5", "< 1e-3", "<0,5", "BLQ")) {
    table <- undetected_table(token)
    expect_equal(stored_abundance(as_cohort(table)), undetected_values)
    expect_equal(stored_abundance(as_cohort(transform(table, dopa = factor(dopa)))), undetected_values)
    utils::write.csv(table, path, row.names = FALSE)
    expect_equal(stored_abundance(read_cohort(path)), undetected_values)
  }
  utils::write.table(t(stats::setNames(table, c("Samples", "ala", "dopa"))), path, sep = "\t", col.names = FALSE)
  expect_equal(stored_abundance(read_cohort(path, features_in = "rows")), undetected_values)
  expect_equal(stored_abundance(read_workbench(path, NA)), undetected_values)
})

test_that("such cells show as NA, and survive subsetting and binding", {
  cohort <- as_cohort(undetected_table())
  shown <- replace(undetected_values, undetected_values == -Inf, NA)
  expect_equal(unname(feature_matrix(cohort)), shown)
  expect_equal(stored_abundance(bind_cohorts(cohort[1:2, ], cohort[3:4, 2:1])), undetected_values)
  expect_equal(stored_abundance(as_cohort(undetected_table()[1, ])), undetected_values[1, , drop = FALSE])
  skip_if_not_installed("SummarizedExperiment")
  expect_equal(unname(as.matrix(feature_matrix(cohort, sparse = TRUE))), shown)
  experiment <- as_summarized_experiment(cohort)
  SummarizedExperiment::assay(experiment)["dopa", "b"] <- 7
  expect_equal(stored_abundance(as_cohort(experiment[2:1, 4:1])), replace(undetected_values, 6, 7)[4:1, 2:1])
})

test_that("among labels ND is a label", {
  cohort <- as_cohort(data.frame(undetected_table(), disease = c("ND", "ND", "ND", "T2D")))
  expect_equal(sample_table(cohort)$disease, c("ND", "ND", "ND", "T2D"))
})

test_that("an infinite number is still an error", {
  x <- cbind(ala = c(a = 1, b = -Inf))
  expect_error(as_cohort(x), "-Inf for sample \"b\"")
  expect_error(as_cohort(data.frame(x, dopa = "ND")), "-Inf for sample \"b\"")
  expect_error(as_cohort(list(expression = x)), "finite")
  expect_error(as_cohort(-x), "finite")
})

test_that("a limit may be written with the sign for at most", {
  expect_identical(is_below_detection(c("\u22640.5", "\u2264 LOD", "\u22650.5")), c(TRUE, TRUE, FALSE))
})
