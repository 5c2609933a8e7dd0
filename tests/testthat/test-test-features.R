test_that("effects and intervals are those of glm(), lm() and coxph()", {
  withr::local_seed(1)
  x <- gene_matrix(replicate(20, sample(stats::qnorm(1:300 / 300 - 0.5 / 300))), 300)
  age <- stats::rnorm(300) + x[, 1] / 2
  outcomes <- outcomes_of(x[, 1] + age / 2)
  gene <- x[, 1] / stats::sd(x[, 1])
  models <- list(
    binary = stats::glm(outcomes$binary ~ gene + age, stats::binomial()),
    continuous = stats::lm(outcomes$continuous ~ gene + age), survival = survival::coxph(outcomes$survival ~ gene + age)
  )
  for (family in names(models)) {
    result <- test_features(assay_cohort(list(expression = exp(x)), outcomes[[family]], age), "age")
    expect_identical(result$feature[1], "G001")
    expect_equal(result$effect[1], stats::coef(models[[family]])[["gene"]], tolerance = 1e-4)
    interval <- unname(stats::confint.default(models[[family]])["gene", ])
    expect_equal(c(result$conf_low[1], result$conf_high[1]), interval, tolerance = 0.03)
  }
  expect_identical(result$q_value, stats::p.adjust(result$p_value, "BH"))
})

test_that("matched pairs give the conditional odds ratio, however they are named", {
  withr::local_seed(2)
  pair <- rep(sprintf("P%03d", 1:100), each = 2)
  case <- rep(0:1, 100)
  x <- noise_matrix(200, 20) + rep(stats::rnorm(100, sd = 3), each = 2)
  x[, 1] <- x[, 1] + case
  by_patient <- test_features(assay_cohort(list(expression = x), factor(case), patient = pair))
  cohort <- assay_cohort(list(expression = x), factor(case), pair)
  expect_equal(test_features(cohort, strata = "pair"), by_patient, ignore_attr = TRUE)
  expect_equal(test_features(cohort, covariates = "pair"), by_patient, ignore_attr = TRUE)
  differences <- diff(scale(stats::qnorm((rank(x[, 1]) - 0.5) / 200)))[c(TRUE, FALSE)]
  conditional <- stats::glm(rep(1, 100) ~ 0 + differences, stats::binomial())
  expect_equal(by_patient$effect[1], unname(stats::coef(conditional)), tolerance = 0.1)
  expect_lt(by_patient$p_value[1], test_features(cohort)$p_value[1] / 1000)
})

test_that("p-values hold their level for rare mutations, few cases and few events", {
  withr::local_seed(3)
  burden <- stats::rlnorm(200, 0, 0.8)
  x <- rare_matrix(200, 3000, burden / 70)
  time <- stats::rexp(200, burden)
  outcomes <- list(
    factor(rank(time) <= 10), survival::Surv(pmin(time, 0.08), time < 0.08),
    exp(stats::rnorm(200, log(burden) / 3, 0.5))
  )
  for (outcome in outcomes) {
    p <- test_features(assay_cohort(list(mutation = x), outcome))$p_value
    for (level in c(0.05, 0.001)) expect_level(p, level)
  }
})

test_that("copies of a patient's sample add no evidence", {
  withr::local_seed(4)
  assays <- list(expression = noise_matrix(60, 30), mutation = rare_matrix(60, 30, 0.2))
  rows <- rep(1:60, 3)
  copies <- lapply(assays, function(x) gene_matrix(x[rows, ], 180))
  for (outcome in outcomes_of(assays$expression[, 1])) {
    once <- test_features(assay_cohort(assays, outcome))
    thrice <- test_features(assay_cohort(copies, outcome[rows], patient = paste0("P", rows)))
    expect_equal(thrice$p_value[1], once$p_value[1], tolerance = 0.1)
    expect_equal(thrice$p_value[thrice$assay == "mutation"], once$p_value[once$assay == "mutation"], tolerance = 1e-3)
  }
})

test_that("a continuous outcome is compared both within and between patients", {
  withr::local_seed(5)
  patient <- rep(1:60, each = 3)
  x <- noise_matrix(180, 400) + noise_matrix(60, 400)[patient, ]
  x[, 1] <- stats::rnorm(60)[patient]
  x[, 2] <- x[, 2] - stats::ave(x[, 2], patient)
  outcome <- x[, 1] + x[, 2] / 2 + stats::rnorm(60)[patient] + stats::rnorm(180)
  result <- test_features(assay_cohort(list(expression = x), outcome, patient = paste0("P", patient)))
  expect_setequal(result$feature[1:2], c("G001", "G002"))
  expect_level(result$p_value[-(1:2)], 0.05)
})

test_that("a study, a batch, a panel or missing values do not pass for an effect", {
  withr::local_seed(6)
  second <- rep(0:1, 150)
  outcome <- factor(stats::runif(300) < 0.2 + 0.6 * second)
  x <- noise_matrix(300) + 2 * second
  x[stats::runif(length(x)) < ifelse(outcome == "TRUE", 0.1, 0.5)] <- NA
  expect_level(test_features(assay_cohort(list(expression = x), outcome, study = letters[second + 1]))$p_value, 0.05)
  expect_level(test_features(assay_cohort(list(expression = x), outcome, Batch = second))$p_value, 0.05)
  expect_lt(stats::median(test_features(assay_cohort(list(expression = x), outcome))$p_value), 0.001)

  x <- rare_matrix(300, rate = 0.15)
  x[second == 0, 1:100] <- NA
  x[sample(length(x) / 2, 20) + length(x) / 2] <- NA
  result <- test_features(assay_cohort(list(mutation = x), outcome))
  expect_identical(nrow(result), 200L)
  expect_level(result$p_value, 0.05)
})

test_that("a study or a panel that is the outcome is warned of", {
  withr::local_seed(7)
  outcome <- gl(2, 50)
  cohort <- assay_cohort(list(expression = noise_matrix(100, 10)), outcome, study = paste("Study", outcome))
  expect_warning(test_features(cohort), "study all but determines", class = "tfgatenet_confounded")
  expect_error(test_features(cohort, strata = "study"), "nothing to test")
  x <- rare_matrix(100, 40, 0.2)
  x[1:50, 11:40] <- NA
  expect_warning(result <- test_features(assay_cohort(list(mutation = x), outcome)), class = "tfgatenet_confounded")
  expect_setequal(result$feature, colnames(x)[1:10])
})

test_that("values below detection are the lowest, and a perfect marker has a finite effect", {
  withr::local_seed(8)
  x <- exp(noise_matrix(40, 12))
  x[1:20, 1] <- 0
  result <- test_features(as_cohort(x, gl(2, 20)))
  expect_identical(result$feature[1], "G001")
  expect_true(result$conf_low[1] > 0 && result$conf_high[1] < 20)
})

test_that("bad input is refused by name, and gaps in a covariate are reported", {
  withr::local_seed(9)
  assays <- list(expression = noise_matrix(40, 5))
  cohort <- assay_cohort(assays, gl(2, 1, 40), age = c(NA, NA, stats::rnorm(38)))
  expect_message(result <- test_features(cohort, "age"), "Left out 2 samples")
  expect_equal(result, test_features(cohort[3:40, ], "age"))
  expect_error(test_features(assays), "a cohort or a fit")
  expect_error(test_features(cohort, "weight"), "no clinical column")
  expect_error(test_features(cohort, strata = "ward"), "ward")
  expect_error(test_features(cohort[c(TRUE, FALSE)[rep(1:2, 20)], ]), "only one class")
  expect_error(test_features(as_cohort(assays)), "no outcome")
})
