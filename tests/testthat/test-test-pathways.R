test_that("for every outcome and assay, a diffuse set is called and one strong gene's set is not", {
  withr::local_seed(1)
  mutation <- rare_matrix(600)
  mutation[, 1] <- stats::runif(600) < 0.3
  expression <- noise_matrix(600)
  assays <- list(mutation = mutation, expression = expression)
  risks <- list(
    2.5 * mutation[, 1] + 1.8 * rowSums(mutation[, 11:20]), expression[, 1] - rowSums(expression[, 11:20]) / 4
  )
  for (k in 1:2) {
    for (outcome in outcomes_of(risks[[k]])) {
      result <- test_tens(assay_cohort(assays[k], outcome))
      expect_identical(called(result), "Set 2")
      lone <- result[result$node == "Set 1", ]
      expect_identical(lone$lead, "G001")
      expect_gt(lone$lead_share, 0.6)
      way <- c(1, -1)[k] * if (result$level[1] %in% "low") -1 else 1
      expect_identical(sign(result$effect[1]), way)
      expect_identical(result$direction[1], if (way > 0) "up" else "down")
    }
  }
})

test_that("p-values hold their level whatever the strength of one member", {
  withr::local_seed(2)
  case <- rep(0:1, c(120, 30))
  x <- noise_matrix(150, 1500)
  x[, 1:300] <- x[, 1:300] + outer(case, seq(0.2, 1.5, length.out = 300))
  sets <- split(colnames(x), paste("Set", rep(1:300, 5)))
  p <- test_pathways(assay_cohort(list(expression = x), factor(case)), hierarchy_prior(sets, hgnc = FALSE))$p_value
  for (level in c(0.05, 0.005)) expect_level(p, level)
  expect_gt(mean(p <= 0.2), 0.05)
})

test_that("members that only echo one gene do not make a pathway", {
  withr::local_seed(3)
  x <- noise_matrix(400)
  x[, 2:20] <- x[, 2:20] + x[, 1]
  expect_length(called(test_tens(assay_cohort(list(expression = x), outcomes_of(2 * x[, 1])$binary))), 0)

  amplified <- rare_matrix(400)
  amplified[, 1] <- stats::runif(400) < 0.3
  amplified[, 2:20] <- amplified[, 1] * (stats::runif(400 * 19) < 0.7)
  mutation <- rare_matrix(400)
  mutation[, 1] <- stats::runif(400) < 0.2
  outcome <- outcomes_of(3 * amplified[, 1] + 3 * mutation[, 1])$binary
  expect_length(called(test_tens(assay_cohort(list(mutation = mutation, amplification = amplified), outcome))), 0)
})

test_that("two strong members, members that move either way, and members hit in different assays are enough", {
  withr::local_seed(4)
  assays <- list(mutation = rare_matrix(600), deletion = rare_matrix(600), expression = noise_matrix(600))
  assays$mutation[, 1] <- stats::runif(600) < 0.3
  assays$deletion[, 2] <- stats::runif(600) < 0.3
  risk <- 2 * assays$mutation[, 1] + 2 * assays$deletion[, 2] + assays$expression[, 21:30] %*% rep(c(-0.3, 0.3), 5)
  result <- test_tens(assay_cohort(assays, outcomes_of(drop(risk))$continuous))
  expect_identical(called(result), c("Set 1", "Set 3"))
  expect_identical(result$direction[result$node == "Set 3"], "mixed")
  expect_identical(result$assay[result$node == "Set 3"], "expression")
})

test_that("neither the burden nor hits in other sets make a set significant", {
  withr::local_seed(5)
  burden <- stats::rlnorm(500, 0, 0.8)
  x <- rare_matrix(500, rate = burden / 30)
  expect_length(called(test_tens(assay_cohort(list(mutation = x), outcomes_of(2 * log(burden))$survival))), 0)

  case <- rep(0:1, 300)
  x <- rare_matrix(600)
  x[, 1:40] <- stats::runif(600 * 40) < 0.03 + 0.04 * case
  sets <- split(colnames(x), rep(c("Hit", paste("Other", 1:4)), each = 40))
  result <- test_pathways(assay_cohort(list(mutation = x), factor(case)), hierarchy_prior(sets, hgnc = FALSE))
  expect_identical(called(result), "Hit")
})

test_that("noise that all features share does not hide a set, and a covariate explains one away", {
  withr::local_seed(6)
  case <- rep(0:1, 200)
  age <- stats::rnorm(400, 1.5 * case)
  x <- noise_matrix(400) + outer(stats::rnorm(400), stats::rnorm(200, sd = 4))
  x[, 1:10] <- x[, 1:10] + 0.5 * case
  x[, 11:20] <- x[, 11:20] + age
  cohort <- assay_cohort(list(expression = x), factor(case), age)
  expect_identical(called(test_tens(cohort)), c("Set 1", "Set 2"))
  expect_identical(called(test_tens(cohort, "age")), "Set 1")
})

test_that("terms inherit members, near-duplicates are grouped, and TFs' targets are sets", {
  withr::local_seed(7)
  x <- noise_matrix(200, 30)
  genes <- colnames(x)
  cohort <- assay_cohort(list(expression = x), rowSums(x[, 1:8]) + stats::rnorm(200))
  sets <- list(a = genes[1:8], twin = genes[1:8], near = genes[3:9], b = genes[11:30], lone = c(genes[1], "absent"))
  prior <- hierarchy_prior(sets, data.frame(parent = "both", child = c("a", "b")), c(a = "First"), hgnc = FALSE)
  result <- test_pathways(cohort, prior)
  expect_false(is.unsorted(result$p_value))
  expect_identical(result$label[1:2], c("First", "twin"))
  at <- match(c("a", "twin", "near", "both", "b", "lone"), result$node)
  expect_identical(result$size[at], c(8L, 8L, 7L, 28L, 20L, NA))
  expect_identical(result$group[at], c("a", "a", "a", "both", "both", NA))
  expect_setequal(test_pathways(cohort, prior, size = c(8, 20))$node, c("a", "twin", "b"))

  regulators <- tf_prior(data.frame(tf = "MYC", target = genes[1:8]), hgnc = FALSE)
  both <- test_pathways(cohort, list(regulators, prior))
  expect_identical(both$p_value[both$label == "MYC targets"], result$p_value[1])
  expect_error(test_pathways(cohort, sets), "hierarchy_prior")
  expect_error(test_pathways(cohort, in_tens(letters)), "No set has")
  expect_error(test_pathways(cohort, prior, size = 5), "size")
})

test_that("the order of samples and features does not matter, and the random state is left alone", {
  withr::local_seed(8)
  for (kind in c("genomic", "metabolomic")) {
    cohort <- simulate_cohort(kind, 150)
    shuffled <- cohort[sample(nrow(cohort)), sample(ncol(cohort))]
    state <- .Random.seed
    expect_equal(test_pathways(shuffled), test_pathways(cohort), tolerance = 1e-6)
    expect_identical(.Random.seed, state)
  }
})

test_that("a fit brings its priors and covariates, and both results are drawn", {
  cohort <- example_cohort("metabolomic")
  sample_table(cohort) <- data.frame(sample = rownames(cohort), age = sin(seq_len(nrow(cohort))))
  prior <- in_tens(colnames(cohort))
  model <- fit(cohort, dual_binn(branches = "pathway", pathways = prior), "age", 1, fit_control(epochs = 1))
  pathways <- test_pathways(model)
  expect_equal(pathways, test_pathways(cohort, prior, "age"))
  features <- test_features(model, character())
  expect_equal(features, test_features(cohort))
  expect_true(all(c("Pathway 1", "Subclass 1") %in% called(test_pathways(cohort))))

  expect_identical(ggplot2::layer_data(autoplot(pathways, top = 3), 2)$x, -log10(pathways$p_value[1:3]))
  expect_identical(ggplot2::layer_data(autoplot(features, top = 3), 3)$x, features$effect[1:3])
  expect_match(autoplot(features[features$q_value > 0.5, ])$labels$title, "Nothing found")
})

test_that("no set of the prostate cohort is called on the strength of AR", {
  skip_without_data()
  expect_warning(result <- test_pathways(study_cohort("prostate")), class = "tfgatenet_confounded")
  runx2 <- result[result$label == "RUNX2 regulates bone development", ]
  expect_identical(runx2$lead, "AR")
  expect_gt(runx2$q_value, 0.1)
})
