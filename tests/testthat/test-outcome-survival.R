followed_table <- data.frame(
  sample = paste0("s", 1:5), os = c(3, 0, 7.5, NA, 9), state = c("1:DECEASED", "0:LIVING", "Dead", "alive", ""),
  alanine = c(1, 2, 3, 4, 6), citrate = c(5, 3, 4, 2, 8)
)
by_columns <- c(time = "OS", event = "state")

test_that("every route gives the same survival outcome, and its columns are no features", {
  cohort <- as_cohort(followed_table, by_columns)
  outcome <- sample_table(cohort)$outcome
  expect_equal(as.character(outcome), c("3", "0+", "7.5", NA, NA))
  expect_equal(as.matrix(outcome[1:2]), cbind(time = c(3, 0), status = 1:0))
  expect_output(print(cohort), "survival, 3 known with 2 events")
  expect_output(print(sample_table(cohort)), "0+", fixed = TRUE)

  file <- withr::local_tempfile(fileext = ".csv")
  utils::write.csv(followed_table, file, row.names = FALSE)
  coded <- transform(followed_table, state = c(2, 1, 2, 1, NA))
  routes <- list(
    cohort, read_cohort(file, rev(by_columns)), as_cohort(coded, survival::Surv(coded$os, coded$state)),
    as_cohort(feature_matrix(cohort), by_columns, samples = followed_table[1:3]),
    bind_cohorts(cohort[1:2, ], cohort[3:5, ]), as_cohort(cohort)
  )
  for (route in routes) {
    expect_equal(sample_table(route)$outcome, outcome)
    expect_equal(colnames(route), c("alanine", "citrate"))
  }
  mutations <- data.frame(
    Hugo_Symbol = "TP53", Tumor_Sample_Barcode = paste0("s", 1:5), Variant_Classification = "Missense_Mutation"
  )
  utils::write.csv(mutations, file, row.names = FALSE)
  genomic <- suppressMessages(read_genomic(file, samples = followed_table[1:3], outcome = by_columns))
  expect_equal(sample_table(genomic)$outcome, outcome)
  skip_if_not_installed("SummarizedExperiment")
  expect_equal(sample_table(as_cohort(as_summarized_experiment(cohort)))$outcome, outcome)
})

test_that("a bad survival outcome is refused", {
  expect_failure_naming(as_cohort(transform(followed_table, os = -os), by_columns), "from 0 up")
  expect_failure_naming(as_cohort(transform(followed_table, state = c(1, 2, 1, 2, 1)), by_columns), "is an event")
  expect_failure_naming(as_cohort(followed_table, c(time = "os", event = "gone")), "no column")
  expect_failure_naming(as_cohort(followed_table, by_columns, levels = 0:1), "no `levels`")
  cohort <- outcome_cohort("survival")
  expect_failure_naming(fit(cohort, covariates = "months"), "outcome itself")
  expect_failure_naming(fit(cohort, covariates = "died"), "outcome itself")
  expect_failure_naming(fit(cohort[!sample_table(cohort)$died, ]), "no event")
  expect_failure_naming(bind_cohorts(cohort, example_cohort()), "survival outcome")
})

test_that("a linear graph on one full batch matches coxph, with ties", {
  withr::local_seed(2)
  x <- matrix(stats::rnorm(360), 120)
  times <- ceiling(3 * stats::rexp(120, exp(x %*% c(0.8, -0.5, 0))))
  events <- stats::rbinom(120, 1, 0.7)
  units <- c("a", "b", "c")
  graph <- with_blocks(
    with_summed_heads(new_graph(list(new_block("input", "features", units)))),
    list(new_block("direct", "direct", units, head_weight = 1, head_decay = 0))
  )
  graph$link <- "hazard"
  inputs <- list(samples = 120, sample = c(row(x)), feature = c(col(x)), channel = rep(1L, 360), value = c(x))
  settings <- training_settings(
    epochs = 600, patience = 600, batch_size = 120, learning_rate = 0.02, rate_factor = 1, follow_loss = TRUE
  )
  trained <- train_replicates(list(list(
    network = core_network(graph, inputs), labels = times, events = events, train = 1:120, validation = 1:120, seed = 1,
    settings = settings
  )), fit_control(threads = 1))[[1]]
  cox <- survival::coxph(survival::Surv(times, events) ~ x)
  expect_equal(unpack_weights(trained$weights$direct.head_weight), unname(stats::coef(cox)), tolerance = 1e-3)
})

test_that("curves and the C-index match the survival package", {
  model <- quick_fit(outcome_cohort("survival"))
  table <- augment(model)
  learned <- table[table$split != "test", ]
  expect_equal(mean(learned$.pred_linear_pred), 0)
  cox <- survival::coxph(survival::Surv(months, died) ~ offset(.pred_linear_pred), learned, ties = "breslow")
  expected <- summary(survival::survfit(cox), times = c(0, 5, 20))$surv^exp(table$.pred_linear_pred[1])
  curve <- predict(model, type = "survival", eval_time = c(0, 5, 20, 1e4))$.pred[[1]]
  expect_equal(curve$.pred_survival, c(expected, NA), tolerance = 1e-6)

  risk <- round(table$.pred_linear_pred, 1)
  weights <- rep_len(1:3, nrow(table))
  copies <- rep(seq_along(risk), weights)
  expect_equal(
    point_metrics(risk[copies], table$outcome[copies], "survival")[[1]],
    survival::concordance(survival::Surv(table$months, table$died)[copies] ~ risk[copies], reverse = TRUE)$concordance
  )
})

test_that("the gastric survival cohort is as published", {
  samples <- sample_table(real_cohort("gastric_survival"))
  expect_equal(c(table(samples$split)), c(test = 60, train = 121))
  expect_equal(sum(as.matrix(samples$outcome)[, "status"]), 34)
})

test_that("curves have every time of an event, or else 1000 from the first to the last", {
  times <- function(n) survival_curves(list(time = 1:n, hazard = 1:n / n, last = n), 0, NULL, NULL)[[1]]$.eval_time
  expect_equal(times(1000), 1:1000)
  expect_equal(c(length(unique(times(2500))), range(times(2500))), c(1000, 1, 2500))
})

test_that("the outcome is a Surv that the survival package takes, also in part and when bound", {
  cohort <- as_cohort(example_cohort()[1:6, ], survival::Surv(c(5, 3, NA, 9, 1, 7), c(1, 0, 1, 1, 1, 0)))
  outcome <- sample_table(bind_cohorts(cohort[1:2, ], cohort[3:6, ]))$outcome
  expect_identical(as.character(outcome[2:4]), c("3+", NA, "9"))
  expect_identical(order(outcome), c(5L, 2L, 1L, 6L, 4L, 3L))
  expect_identical(survival::coxph(outcome ~ c(1, 2, 3, 1, 2, 3))$nevent, 3)
})

test_that("a sample's survival can be withdrawn", {
  cohort <- as_cohort(example_cohort()[1:3, ], survival::Surv(1:3, c(1, 0, 1)))
  sample_table(cohort) <- data.frame(sample = rownames(cohort)[2], outcome = NA)
  expect_identical(as.character(sample_table(cohort)$outcome), c("1", NA, "3"))
})
