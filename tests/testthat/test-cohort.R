small_matrix <- function(values = c(1, 0, NA, 0, 2, 0), genes = c("TP53", "AR")) {
  matrix(values, 3, 2, dimnames = list(c("a", "b", "c"), genes))
}

test_that("matrices are joined by name, and what one lacks is not measured", {
  deletion <- small_matrix(c(0, 0, 1, 1, 0, 0), c("PTEN", "TP53"))[3:1, ]
  cohort <- as_cohort(list(mutation = small_matrix(), deletion = deletion), c(c = 1, a = 0, b = 0))
  expect_equal(dim(cohort), c(3, 3))
  expect_equal(feature_matrix(cohort, "mutation"), cbind(small_matrix(), PTEN = NA))
  expect_equal(feature_matrix(cohort, "deletion")["c", ], c(TP53 = 0, AR = NA, PTEN = 1))
  expect_equal(sample_table(cohort)$outcome, factor(c(0, 0, 1)))
  expect_named(sample_table(cohort), c("sample", "patient", "study", "outcome", "split"))
  exome <- as_cohort(list(mutation = small_matrix(), deletion = deletion), exome = TRUE)
  expect_equal(unname(feature_matrix(exome, "mutation")[, "PTEN"]), c(0, 0, 0))
})

test_that("sparse and dense matrices give one cohort, and read back alike", {
  other <- small_matrix(0, c("X", "Y"))
  cohort <- as_cohort(list(mutation = Matrix::Matrix(small_matrix(), sparse = TRUE), deletion = other))
  expect_equal(channel_matrices(cohort), channel_matrices(as_cohort(list(mutation = small_matrix(), deletion = other))))
  expect_equal(as.matrix(feature_matrix(cohort, "mutation", sparse = TRUE)), feature_matrix(cohort, "mutation"))
})

test_that("subsetting a cohort is subsetting its matrices", {
  withr::local_seed(1)
  cohort <- simulate_cohort(samples = 30, features = 60)
  for (trial in 1:10) {
    i <- sample(30, sample(30, 1))
    j <- sample(colnames(cohort), sample(60, 1))
    expect_equal(channel_matrices(cohort[i, j]), lapply(channel_matrices(cohort), `[`, i, j, drop = FALSE))
  }
  expect_failure_naming(cohort["nobody", ], "no sample .nobody")
  expect_failure_naming(cohort[c(1, 1), ], "Repeated sample")
})

test_that("assigning a sample table joins by id and keeps the rest", {
  cohort <- as_cohort(small_matrix(), c("case", "control", "case"))
  sample_table(cohort) <- data.frame(sample = c("c", "a"), age = c(70, 50), outcome = c("control", "case"))
  expect_equal(sample_table(cohort)$age, c(50, NA, 70))
  expect_equal(sample_table(cohort)$outcome, factor(c("case", "control", "control"), c("control", "case")))
  expect_failure_naming(sample_table(cohort) <- data.frame(sample = "z"), "not in the cohort: .z")
  expect_failure_naming(sample_table(cohort) <- data.frame(sample = "a", split = "later"), "later")
})

test_that("bad matrices are refused by cause", {
  expect_failure_naming(as_cohort(small_matrix(c(1, NaN))), "NaN for sample .b")
  expect_failure_naming(as_cohort(small_matrix(c(1, 1, -Inf))), "Inf for sample .c")
  expect_failure_naming(as_cohort(list(mutation = small_matrix(-1))), "never negative")
  expect_failure_naming(as_cohort(small_matrix()[c(1, 1, 2), ]), "Repeated sample ids: .a")
  expect_failure_naming(as_cohort(small_matrix(genes = c("AR", "AR"))), "Repeated feature ids: .AR")
  expect_failure_naming(as_cohort(list(mutation = small_matrix(), deletion = t(small_matrix()))), "none of the other")
  expect_failure_naming(as_cohort(small_matrix(), "stage"), "no column .stage")
  expect_failure_naming(as_cohort(small_matrix(), c("x", "y", "x")), "levels")
  expect_failure_naming(as_cohort(small_matrix(), 0:1), "each of the 3 samples")
})

test_that("a split is stratified, keeps patients whole and ignores row order", {
  withr::local_seed(2)
  for (seed in 1:10) {
    cohort <- simulate_cohort(samples = 300, features = 60, seed = seed)
    sample_table(cohort) <- data.frame(sample = rownames(cohort), patient = sample(200, 300, replace = TRUE))
    samples <- sample_table(split_cohort(cohort, c(0.6, 0.3, 0.1), seed))
    expect_true(all(tapply(samples$split, samples$patient, function(x) length(unique(x))) == 1))
    shares <- prop.table(table(samples$split, samples$outcome), 2)[c("train", "validation", "test"), ]
    expect_lt(max(abs(shares - c(0.6, 0.3, 0.1))), 0.04)
    expect_equal(rev(sample_table(split_cohort(cohort[300:1, ], c(0.6, 0.3, 0.1), seed))$split), samples$split)
  }
  expect_failure_naming(split_cohort(cohort, c(0.8, 0.1)), "three shares")
})

test_that("simulated cohorts of other seeds share their priors and not their patients", {
  for (kind in c("genomic", "metabolomic")) {
    first <- simulate_cohort(kind, 20, seed = 1)
    second <- simulate_cohort(kind, 30, seed = 2)
    expect_identical(first$priors, second$priors)
    expect_identical(feature_table(first), feature_table(second))
    expect_length(intersect(rownames(first), rownames(second)), 0)
  }
})

test_that("a one-class study outside the split stays out of new splits and of folds", {
  placed <- split_cohort(simulate_cohort("metabolomic", samples = 60))
  other <- simulate_cohort("metabolomic", samples = 40, seed = 2)
  other$samples$study <- "cases"
  cohort <- bind_cohorts(placed, other[sample_table(other)$outcome == "case", ])
  expect_message(dealt <- split_cohort(cohort, seed = 2), "Left out 16 samples")
  expect_equal(is.na(sample_table(dealt)$split), sample_table(cohort)$study == "cases")
  result <- suppressMessages(cross_validate(cohort, folds = 2, seeds = 1, control = fit_control(epochs = 1)))
  expect_setequal(tidy(result, "predictions")$sample, rownames(placed))

  expect_false(anyNA(sample_table(split_cohort(bind_cohorts(placed, other)))$split))
  sample_table(cohort) <- data.frame(sample = rownames(cohort), split = NA)
  expect_false(anyNA(sample_table(split_cohort(cohort))$split))
})

test_that("a misspelt level is pointed out, and one that new data merely lack is not", {
  x <- matrix(1:4, dimnames = list(NULL, "a"))
  expect_warning(as_cohort(x, c("N", "N", "P", "Q"), c("N", "P", "GC")), "GC.*misspelt.*Q")
  expect_no_warning(as_cohort(x, rep("N", 4), c("N", "P")))
  expect_output(print(as_cohort(x, c(0, 1, 1, 1))), '1 "0", 3 "1"')
})

test_that("a study with a class of its own is dealt out like any other", {
  x <- matrix(1:30, dimnames = list(NULL, "a"))
  cohort <- as_cohort(x, factor(rep(c("a", "b", "c"), each = 10)), samples = data.frame(
    sample = 1:30, study = rep(c("old", "new"), c(20, 10)), split = rep(c("train", NA), c(20, 10))
  ))
  expect_false(anyNA(sample_table(split_cohort(cohort))$split))
})

test_that("a sparse matrix has the dense one's cells, also where an event lies off its panel", {
  channel <- new_cells(1:3, c(3, 1, 2), c(2, NA, 1), c(1, 1, 2), list(new_panel(c("a", "b")), new_panel("b")))
  assay <- alteration_assay(channel, 3)
  cohort <- new_cohort(list(sample = 1:3), list(feature = c("a", "b", "c")), list(mutation = assay))
  expect_equal(unname(feature_matrix(cohort)), rbind(c(0, 0, 2), c(NA, 0, NA), c(NA, 1, NA)))
  expect_equal(as.matrix(feature_matrix(cohort, sparse = TRUE)), feature_matrix(cohort))
})
