test_that("a report is self-contained, and has the fit's own numbers", {
  model <- quick_fit()
  withr::local_options(OutDec = ",")
  withr::local_seed(3)
  state <- .Random.seed
  page <- report_of(model)
  expect_identical(.Random.seed, state)
  expect_null(grDevices::dev.list())

  expect_scores(page, assess(model, calibration = TRUE))
  top <- node_importance(model)
  expect_says(section_of(page, "explanations"), paste0("<td>", top$label[top$layer == "pathway_1"][1:3], "</td>"))
  first <- model$cohort[split_rows(model$cohort, "test")[1], ]
  expect_says(page, sprintf(
    "<td>%s</td><td>%s</td><td class=\"number\">%.3f</td>",
    rownames(first), first$samples$outcome, predict(model, first)$.pred_metastatic
  ))
  addresses <- unlist(regmatches(page, gregexpr("(src|href)=\"[^\"]*", page)))
  expect_match(addresses, "^(src=\"data:image/png;|href=\"#|href=\"https://doi[.]org/)")
  expect_omits(page, "<script", "<link", "url(", ">NA<")
  expect_says(
    section_of(page, "methods"), "240 training, 80 validation and 80 test", "capped at 1", "2 seeds (1 and 2)",
    "at most 5 epochs", "starting rate 0.005", "least validation loss", "linear path", model$checksum,
    paste("tfgatenet", utils::packageVersion("tfgatenet")), "The data were simulated"
  )
  expect_omits(page, "Reactome", "weighted equally")
})

test_that("the methods follow the model", {
  methods <- function(...) as.character(methods_paragraph(quick_fit(..., epochs = 2), NULL, new_citer()))
  genomic <- example_cohort()
  metabolomic <- example_cohort("metabolomic")
  paper <- methods(genomic, tf_gatenet("paper", tf = FALSE), seeds = 7)
  expect_says(paper, "One network (seed 7)", "weighted equally", "highest validation AUPRC", "gated pathway layers")
  expect_omits(paper, "transcription factors", "capped", "linear path", "pooled", "log count", "mean over the seeds")
  expect_omits(methods(genomic, tf_gatenet("paper", gate = FALSE, burden = TRUE)), "gated")
  expect_says(methods(genomic, pnet()), "Elmarakeby", "batches of 50")
  expect_says(methods(genomic, bkgnet()), "reconstruction")
  expect_says(methods(metabolomic, pideel()), "Kaynar", "layers of 64 and 64 units")
  expect_says(methods(metabolomic), "logged", "pathway layers", "chemical class layers")
  expect_omits(methods(metabolomic, dual_binn(branches = "pathway", log = FALSE)), "logged", "chemical class")
  expect_omits(methods(metabolomic, dense_net()), "prior knowledge", "pathway")
})

test_that("every kind of outcome has a report", {
  losses <- c(multiclass = "cross-entropy", continuous = "squared error", survival = "partial likelihood")
  for (kind in other_kinds) {
    cohort <- outcome_cohort(kind, if (kind == "continuous") "metabolomic" else "genomic")
    model <- fit(cohort, covariates = "age", seeds = 1, control = fit_control(epochs = 3))
    page <- report_of(model)
    expect_scores(page, assess(model))
    expect_says(section_of(page, "calibration"), "<img")
    expect_says(section_of(page, "methods"), losses[[kind]], "the covariate age")
  }
})

test_that("a table of many classes keeps each count at its name", {
  levels <- paste("A long name, number", 1:3)
  scored <- list(family = "multiclass", levels = levels, label = c(0, 0), prediction = rep(list(c(0.1, 0.2, 0.7)), 2))
  drawn <- ggplot2::ggplot_build(plot_predictions(scored))
  cell <- drawn$data[[2]][drawn$data[[2]]$label == 2, ]
  axes <- drawn$layout$panel_params[[1]]
  expect_match(axes$y$get_labels()[cell$y], "number\\s1 \\[1\\]")
  expect_equal(axes$x$get_labels()[cell$x], 3)
})

test_that("a baseline's report has its coefficients or splits, and nothing of networks", {
  skip_if_not_installed("glmnet")
  skip_if_not_installed("ranger")
  model <- quick_fit(outcome_cohort("multiclass", "metabolomic"), baseline_model("elastic_net"))
  terms <- tidy(model)
  terms <- terms[!is.na(terms$channel), ]
  largest <- terms[which.max(abs(terms$estimate)), ]
  page <- report_of(model)
  expect_says(page, sprintf("<tbody><tr><td>%s</td><td>%s</td>", largest$feature, largest$level), "alpha = 0.5")
  expect_says(page, "<strong>320</strong><span>samples, with validation")
  expect_omits(page, "DeepSHAP", "Adam")
  expect_says(report_of(quick_fit(model = baseline_model("forest", trees = 5))), "Splits", "trees = 5", "2 seeds")
  survival <- report_of(quick_fit(outcome_cohort("survival"), baseline_model("forest", trees = 5), seeds = 1))
  expect_says(survival, "Splits", "calibrated by cross-validation", "risk of an event by time")
})

test_that("with no test samples nothing is scored, until another cohort is given", {
  cohort <- split_cohort(example_cohort(), c(0.8, 0.2, 0))
  model <- calibrate_model(quick_fit(cohort))
  page <- report_of(model)
  expect_says(page, "Performance was not assessed", "a random 200 of the 400 training and validation samples")
  expect_omits(page, "Brier", "95% CI")

  other <- bind_cohorts(simulate_cohort(samples = 60, seed = 2), cohort[1:10, ])
  page <- report_of(model, cohort = other)
  expect_scores(page, suppressMessages(assess(model, other)))
  expect_says(page, "60 samples of another cohort", "Left out: 10", "then calibrated on")
  expect_failure_naming(report_of(model, cohort = cohort), "Every labelled sample")
})

test_that("a few samples of one class are reported for what they are", {
  other <- simulate_cohort(samples = 10, seed = 2)
  page <- report_of(quick_fit(model = baseline_model("burden")), cohort = other[other$samples$outcome == "primary", ])
  expect_says(page, "all of one class", "not defined", "An audit needs")
  expect_omits(page, ">NA<", "NaN")
})

test_that("the warning names the shortcuts that are open to the model", {
  cohort <- example_cohort()
  primary <- cohort$samples$outcome == "primary"
  sample_table(cohort) <- data.frame(sample = rownames(cohort), batch = primary, grade = ifelse(primary, 1, NA))
  page <- report_of(quick_fit(cohort, baseline_model("burden")))
  expect_says(page_part(page, "<header>", "</header>"), "batch, AUROC 1.00")
  expect_omits(page_part(page, "<header>", "</header>"), "grade")
  expect_says(section_of(page, "cohort"), "clinical missingness (grade) <mark>")
})

test_that("names and labels stay text, in any locale", {
  text <- "<x-y a=\"1\">\u03b2&amp;{%s}"
  escaped <- "&lt;x-y a=\"1\"&gt;\u03b2&amp;amp;{%s}"
  simulated <- simulate_cohort("metabolomic", samples = 120)
  x <- feature_matrix(simulated)
  dimnames(x) <- lapply(dimnames(x), paste0, text)
  samples <- tibble::tibble(sample = rownames(x), study = paste0(1:2, text)[rep(1:2, 60)])
  samples[[text]] <- seq_len(120)
  cohort <- as_cohort(x, factor(simulated$samples$outcome, labels = paste0(c("a", "b"), text)), samples = samples)
  cohort$provenance <- bind_provenance(
    new_provenance("file", text, "read", text), new_provenance("sample", text, "dropped", text)
  )
  prior <- hierarchy_prior(split(colnames(x), paste0(1:12, text)), hgnc = FALSE)
  model <- suppressMessages(fit(
    cohort, dual_binn(pathways = prior, classes = prior),
    covariates = text, seeds = 1, control = fit_control(epochs = 2)
  ))
  page <- report_of(model, title = text)
  expect_omits(page, "<x-y", "\u03b2&amp;{")
  # A picture's caption is also an attribute.
  expect_says(as.character(html_figure(ggplot2::ggplot(), text)), "alt=\"&lt;x-y a=&quot;1&quot;&gt;")
  expect_says(page, paste0("<title>", escaped))
  for (id in c("cohort", "performance", "calibration", "explanations", "methods")) {
    expect_says(section_of(page, id), escaped)
  }
  # A script's text has no declared encoding.
  in_c <- withr::with_locale(c(LC_CTYPE = "C", LC_COLLATE = "C"), report_of(model, title = rawToChar(charToRaw(text))))
  expect_identical(in_c, page)
})

test_that("the groups of the calibration plot agree with stats and survival", {
  exact <- stats::binom.test(7, 30)$conf.int
  expect_equal(unname(unlist(share_interval(7 / 30, 30))), c(7 / 30, exact))
  expect_equal(unname(unlist(mean_interval(c(1, 4, 6, 9), 4))), c(5, stats::t.test(c(1, 4, 6, 9))$conf.int))
  outcome <- outcome_cohort("survival")$samples$outcome
  curve <- survival::survfit(survival::Surv(event_times(outcome), event_flags(outcome)) ~ 1)
  expect_equal(risk_interval(outcome, 20, 400)$observed, 1 - summary(curve, times = 20)$surv)
})

test_that("a failure leaves the folder as it was", {
  model <- quick_fit(model = baseline_model("burden"))
  folder <- withr::local_tempdir()
  files <- file.path(folder, c("fit.rds", "report.html"))
  saveRDS(model, files[1])
  writeLines("earlier", files[2])
  contents <- function() tools::md5sum(list.files(folder, all.files = TRUE, full.names = TRUE, no.. = TRUE))
  before <- contents()
  expect_failure_naming(write_report(model, files[1]), "not an HTML file")
  expect_failure_naming(write_report(model, folder), "it is a folder")
  expect_failure_naming(write_report(model, file.path(folder, "absent", "a.html")), "folder does not exist")
  expect_failure_naming(write_report(model$cohort, files[2]), "must be a fit")
  for (file in c(files[2], file.path(folder, "new.html"))) {
    expect_failure_naming(write_report(model, file, cohort = example_cohort("metabolomic")), "metabolomic")
  }
  expect_identical(contents(), before)

  Sys.chmod(files[2], "600")
  expect_identical(write_report(model, files[2]), files[2])
  expect_identical(readLines(files[2], 1), "<!DOCTYPE html>")
  expect_identical(names(contents()), files)
  skip_on_os("windows")
  expect_identical(format(file.mode(files[2])), "600")
})

test_that("a report on public data credits them and its priors", {
  model <- quick_fit(real_cohort("prostate"), seeds = 1, epochs = 1)
  cite <- new_citer()
  methods <- as.character(methods_paragraph(model, NULL, cite))
  expect_says(methods, "Armenia et al. 2018", "Reactome 20", "Han et al. 2018")
  expect_says(as.character(reference_section(cite())), "10.1038/s41588-018-0078-z", "academic use only")
  expect_omits(as.character(reference_section(cite())), "ClassyFire")
  portal <- suppressMessages(read_cbioportal(file.path(data_folder(), "cbioportal", "gct_msk_2016")))
  expect_says(data_credit(portal, cite), "ODbL")
})

test_that("a report credits the gastric study", {
  expect_says(data_credit(real_cohort("gastric"), new_citer()), "Chen et al. 2024")
})
