test_that("bound cohorts share one gene space and keep what was not measured", {
  panel <- mutated_cohort(list(a = "TP53", b = "AR"))
  exome <- mutated_cohort(list(b = "TP53", c = "TTN"), exome = TRUE)
  calls <- as_cohort(list(deletion = matrix(1, dimnames = list("d", "AR"))))
  expect_message(bound <- bind_cohorts(first = panel, exome, calls), "Dropped 1 sample")
  expected <- rbind(a = c(TP53 = 1, AR = 0, TTN = NA), b = c(0, 1, NA), c = c(0, 0, 1), d = NA)
  expect_equal(feature_matrix(bound, "mutation"), expected)
  expect_equal(feature_matrix(bound, "deletion")[, "AR"], c(a = NA, b = NA, c = NA, d = 1))
  expect_equal(sample_table(bound)$study, c("first", "first", NA, NA))
  expect_equal(provenance(bound)$id, "b")
})

test_that("binding undoes subsetting", {
  cohort <- example_cohort()
  bound <- bind_cohorts(list(cohort[1:150, ], cohort[-(1:150), ]))
  expect_equal(channel_matrices(bound), channel_matrices(cohort))
  fields <- c("samples", "features", "priors")
  expect_equal(unclass(bound)[fields], unclass(cohort)[fields])
  expect_length(bound$assays$mutation$panels, 1)
})

test_that("outcomes and clinical columns are reconciled, or refused", {
  one <- function(id, outcome, ...) {
    mutated_cohort(stats::setNames(list("A"), id), samples = data.frame(sample = id, outcome = outcome, ...))
  }
  stage <- function(value) factor(value, c("primary", "metastatic"))
  samples <- sample_table(bind_cohorts(
    one("a", "Metastatic", age = 61L, day = as.Date("2020-01-02")), one("b", stage("primary"), age = 2.5, grade = 1),
    one("c", NA, grade = "high")
  ))
  expect_equal(samples$outcome, stage(c("metastatic", "primary", NA)))
  expect_equal(samples$age, c(61, 2.5, NA))
  expect_equal(samples$grade, c(NA, "1", "high"))
  expect_equal(samples$day, as.Date(c("2020-01-02", NA, NA)))
  expect_equal(levels(sample_table(bind_cohorts(one("a", "case"), one("b", "control")))$outcome), c("control", "case"))
  reversed <- factor("primary", c("metastatic", "primary"))
  expect_error(bind_cohorts(one("a", stage("primary")), one("b", reversed)), "different orders")
  expect_error(bind_cohorts(one("a", "x"), as_cohort(cbind(glucose = 1))), "one kind")
  expect_error(bind_cohorts(one("a", "x"), 3), "must be a cohort")
})

test_that("shared patients are found by id and barcode", {
  named <- function(ids, patient) {
    as_cohort(matrix(1, length(ids), dimnames = list(ids, "glucose")), samples = data.frame(sample = ids, patient))
  }
  a <- named(c("s1", "s2", "TCGA-AB-0001", "s4"), c("p1", "p2", NA, "p4"))
  b <- named(c("s1", "t1", "t2", "tcga.ab.0001.06A", "t5"), c("q1", "q1", "p2", NA, "q5"))
  found <- find_overlap(a, b)
  expect_equal(
    paste(found$sample_a, found$sample_b, found$matched_by),
    c("s1 s1 sample", "s1 t1 linked", "s2 t2 patient", "TCGA-AB-0001 tcga.ab.0001.06A barcode")
  )
  expect_equal(dim(find_overlap(a[4, ], b)), c(0, 6))
})

test_that("a later biopsy is found by its profile, and strangers are not", {
  withr::local_seed(1)
  genes <- paste0("G", 1:5000)
  tumours <- function(prefix) {
    sizes <- c(40, 40, 2500, 0, sample(5:80, 96, TRUE))
    stats::setNames(lapply(sizes, sample, x = genes, prob = 1 / seq_along(genes)), paste0(prefix, 1:100))
  }
  a <- c(tumours("a"), list(common_a = genes[1:3]))
  b <- c(tumours("b"), list(common_b = genes[1:3]))
  b$b1 <- a$a1
  b$b2 <- union(a$a2[21:40], b$b2)
  found <- find_overlap(mutated_cohort(a, exome = TRUE), mutated_cohort(b, exome = TRUE))
  expect_equal(paste(found$sample_a, found$sample_b, found$matched_by), c("a1 b1 profile", "a2 b2 profile"))
  expect_equal(found$similarity[1], 1)
  expect_equal(nrow(find_overlap(mutated_cohort(list(a = "A")), mutated_cohort(list(b = "B")))), 0)
})
