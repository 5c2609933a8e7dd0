test_that("every genomic network learns the planted signal", {
  models <- list(
    tf_gatenet(), tf_gatenet("paper"), tf_gatenet(tf = FALSE), tf_gatenet(gate = FALSE),
    tf_gatenet(tf = FALSE, gate = FALSE), pnet(), dense_net()
  )
  for (model in models) {
    expect_gt(assess(quick_fit(model = model, epochs = NULL), resamples = 0)$estimate[1], 0.85, label = model$name)
  }
})

test_that("ablations and P-NET lack what they should", {
  parameters <- function(model) unique(tidy(quick_fit(model = model, seeds = 1, epochs = 1))$parameter)
  whole <- parameters(tf_gatenet("paper"))
  expect_setequal(setdiff(whole, parameters(tf_gatenet("paper", tf = FALSE))), c("cue_weight", "cue_bias", "tf_scale"))
  expect_setequal(setdiff(whole, parameters(tf_gatenet("paper", gate = FALSE))), c("gate_scale", "gate_shift"))

  model <- quick_fit(model = pnet(), seeds = 1, epochs = 101, patience = Inf)
  expect_equal(tidy(model, "layers")$kind, c("genes", rep("masked", 5)))
  expect_equal(tidy(model, "history")$learning_rate[c(50, 51, 101)], 1e-3 / c(1, 4, 16))
  matrices <- channel_matrices(example_cohort())
  matrices$mutation <- 5 * matrices$mutation
  expect_equal(predict(model, matrices), predict(model))
})

test_that("a prediction is the paper's equations applied to tidy()'s weights", {
  cohort <- example_cohort()
  model <- quick_fit(cohort, tf_gatenet("paper"), seeds = 3)
  weights <- tidy(model)
  get <- function(layer, parameter) weights[weights$layer == layer & weights$parameter == parameter, ]
  value <- function(layer, parameter) get(layer, parameter)$estimate
  head_of <- function(layer, h) {
    stats::plogis(sum(value(layer, "head_weight") * h[get(layer, "head_weight")$from]) + value(layer, "head_bias"))
  }
  sum_by <- function(values, to, units) c(tapply(values, factor(to, units), sum, default = 0))
  x <- sapply(channel_matrices(cohort), function(channel) channel[7, ])
  genes <- get("gene", "bias")$to
  mix <- get("gene", "weight")
  cue <- tanh(x[, get("gene", "cue_weight")$from] %*% value("gene", "cue_weight") + value("gene", "cue_bias"))[, 1]
  regulation <- tidy(cohort$priors$regulators)
  regulation <- regulation[regulation$from %in% genes, ]
  h <- tanh(sum_by(mix$estimate * x[cbind(mix$to, mix$from)], mix$to, genes) + value("gene", "bias")) +
    value("gene", "tf_scale") * sum_by(cue[regulation$from], regulation$to, genes)
  heads <- head_of("gene", h)
  for (layer in paste0("pathway_", 1:6)) {
    edges <- get(layer, "weight")
    units <- get(layer, "bias")$to
    y <- sum_by(edges$estimate * h[edges$from], edges$to, units) + value(layer, "bias")
    a <- sum_by(h[edges$from], edges$to, units) / sum_by(rep(1, nrow(edges)), edges$to, units)
    h <- tanh(stats::plogis((value(layer, "gate_scale") * a + value(layer, "gate_shift")) / 0.15) * y)
    heads <- c(heads, head_of(layer, h))
  }
  expect_equal(predict(model, cohort[7, ])$.pred_metastatic, mean(heads), tolerance = 1e-6)
})

test_that("a seed fixes the fit, whatever the threads or the order of the data", {
  for (kind in c("genomic", "metabolomic")) {
    cohort <- example_cohort(kind)
    one <- quick_fit(cohort, seeds = 1:3, threads = 1)
    expect_identical(quick_fit(cohort, seeds = 1:3, threads = 2), one)
    reversed <- cohort[rev(rownames(cohort)), rev(colnames(cohort))]
    expect_identical(quick_fit(reversed, seeds = 1:3)$weights, one$weights)
    expect_false(identical(one$weights[[1]], one$weights[[2]]))
  }
})

test_that("every instruction set trains to the same place", {
  fits <- lapply(instruction_sets(), function(set) quick_fit(seeds = 1, epochs = 1, instruction_set = set))
  for (model in fits) {
    expect_equal(predict(model), predict(fits[[1]]), tolerance = 1e-4)
  }
})

test_that("R's random state is neither changed nor created", {
  withr::local_seed(5, .rng_kind = "L'Ecuyer-CMRG")
  job <- function() assess(quick_fit(simulate_cohort()))
  before <- .Random.seed
  scores <- job()
  expect_identical(.Random.seed, before)
  withr::local_seed(6, .rng_kind = "Mersenne-Twister")
  rm(".Random.seed", envir = globalenv())
  expect_identical(job(), scores)
  expect_false(exists(".Random.seed", globalenv()))
})

test_that("early stopping keeps the best epoch, and patience = Inf runs them all", {
  history <- tidy(quick_fit(model = tf_gatenet("paper"), seeds = 1, epochs = 200, patience = 3), "history")
  expect_equal(which(history$best), which.max(history$validation_auprc))
  expect_equal(nrow(history), which(history$best) + 3)
  expect_equal(glance(quick_fit(model = tf_gatenet("paper"), epochs = 120, patience = Inf))$epochs, 120)
})

test_that("a split is made or completed, and never leaks a patient", {
  cohort <- simulate_cohort()
  sizes <- function(cohort) {
    unname(unlist(glance(quick_fit(cohort, tf_gatenet("paper"), epochs = 1))[c("n_train", "n_validation", "n_test")]))
  }
  expect_equal(sizes(cohort), c(320, 40, 40))
  sample_table(cohort) <- data.frame(sample = rownames(cohort), split = rep(c("train", "test"), c(300, 100)))
  expect_equal(sum(sizes(cohort)[1:2]), 300)
  expect_equal(sizes(cohort)[3], 100)
  sample_table(cohort) <- data.frame(sample = rownames(cohort)[c(1, 400)], patient = "twice")
  expect_failure_naming(quick_fit(cohort), "more than one split: .twice")
})

test_that("what cannot be trained is refused by cause", {
  cohort <- example_cohort()
  primary <- sample_table(cohort)$outcome == "primary"
  expect_failure_naming(quick_fit(cohort[primary, ]), "only one class, .primary")
  expect_failure_naming(quick_fit(cohort[primary | sample_table(cohort)$split == "test", ]), "only one class")
  expect_failure_naming(quick_fit(as_cohort(channel_matrices(cohort))), "no outcome")
  elsewhere <- hierarchy_prior(list(term = "NOT_A_GENE"), hgnc = FALSE)
  expect_failure_naming(quick_fit(cohort, tf_gatenet(pathways = elsewhere)), "No gene of the cohort.*NOT_A_GENE")
  expect_failure_naming(quick_fit(cohort, learning_rate = 1e20), "diverged")
  expect_failure_naming(quick_fit(cohort, dual_binn()), "needs a metabolomic cohort")
  expect_failure_naming(quick_fit(cohort, seeds = c(1, 1)), "distinct whole numbers")
  expect_failure_naming(quick_fit(cohort, "tf_gatenet"), "must be a model")
  expect_failure_naming(fit_control(epochs = 0), "epochs")
})

test_that("an interrupt ends training and its threads, and R goes on", {
  skip_if_not_installed("callr")
  skip_on_os(c("windows", "mac"))
  started <- withr::local_tempfile()
  process <- callr::r_bg(function(started) {
    library(tfgatenet)
    run <- function(epochs) fit(example_cohort(), control = fit_control(epochs, Inf, threads = 2))
    threads <- function() length(list.files("/proc/self/task"))
    run(1)
    before <- threads()
    writeLines(as.character(before), started)
    c(interrupted = tryCatch(is.null(run(1e7)), interrupt = function(signal) TRUE), ended = threads() == before)
  }, list(started))
  withr::defer(process$kill())
  training <- function() {
    isTRUE(file.size(started) > 0) &&
      length(list.files(file.path("/proc", process$get_pid(), "task"))) > as.integer(readLines(started))
  }
  while (process$is_alive() && !training()) Sys.sleep(0.05)
  process$interrupt()
  process$wait(60000)
  expect_equal(process$get_result(), c(interrupted = TRUE, ended = TRUE))
})

test_that("names of no declared encoding, as read.csv() gives them, can be fitted", {
  skip_if_not(l10n_info()[["UTF-8"]])
  undeclared <- function(names) `Encoding<-`(paste0("\u03b2", names), "unknown")
  simulated <- simulate_cohort("metabolomic", samples = 100)
  x <- feature_matrix(simulated)
  dimnames(x) <- lapply(dimnames(x), undeclared)
  prior <- hierarchy_prior(split(colnames(x), undeclared(1:12)), hgnc = FALSE)
  model <- quick_fit(as_cohort(x, simulated$samples$outcome), dual_binn(pathways = prior, classes = prior))
  expect_identical(predict(model, x)$sample, rownames(x))
})

test_that("a fit with such labels, made in the C locale, opens in another", {
  skip_if_not(l10n_info()[["UTF-8"]])
  simulated <- simulate_cohort(samples = 100)
  labels <- `Encoding<-`(c("b\u00e9nin", "malin"), "unknown")[as.integer(simulated$samples$outcome)]
  file <- withr::local_tempfile()
  withr::with_locale(c(LC_CTYPE = "C"), saveRDS(quick_fit(as_cohort(simulated, factor(labels))), file))
  expect_setequal(levels(predict(readRDS(file), type = "class")$.pred_class), c("b\u00e9nin", "malin"))
})

test_that("a control prints the settings that were given", {
  expect_output(print(fit_control(epochs = 3)), "epochs = 3, engine = auto$")
})
