split_sizes <- function(cohort) {
  as.vector(table(factor(sample_table(cohort)$split, c("train", "validation", "test"))))
}

test_that("TF-GateNet has the paper's sizes on the prostate cohort, and comes near its scores", {
  cohort <- real_cohort("prostate")
  expect_equal(dim(cohort), c(1011, 9229))
  expect_equal(c(table(sample_table(cohort)$outcome)), c(primary = 678, metastatic = 333))
  expect_equal(split_sizes(cohort), c(807, 102, 102))

  model <- quick_fit(cohort, tf_gatenet("paper"), seeds = 1:10, epochs = NULL)
  expect_equal(unlist(glance(model)[c("n_tfs", "n_tf_edges")]), c(n_tfs = 448, n_tf_edges = 6769))
  expect_equal(tidy(model, "layers")$units, c(9229, 1474, 1021, 486, 165, 29, 1))
  expect_equal(tidy(model, "layers")$edges[2], 19805)
  expect_gte(mean_seed_score(model, "auroc"), 0.93)
  expect_gte(mean_seed_score(model, "auprc"), 0.895)
})

test_that("Dual-BINN comes near the paper's scores on both of its cohorts", {
  gastric <- real_cohort("gastric")
  expect_equal(split_sizes(gastric), c(284, 142, 95))
  model <- quick_fit(gastric, dual_binn("paper"), seeds = 1:10, epochs = NULL)
  expect_gte(mean_seed_score(model, "auroc"), 0.93)
  expect_gte(mean_seed_score(model, "auprc"), 0.955)

  breast <- quick_fit(real_cohort("breast_metabolomics"), dual_binn("paper"), seeds = 1:10, epochs = NULL)
  expect_gte(assess(breast)$estimate[1], 0.99)
})

test_that("binned spectra and unnamed peaks are pointed to a model that works", {
  skip_without_data()
  bins <- suppressWarnings(read_workbench(data_path("workbench", "mwtab_txt", "ST000022_AN000041.txt")))
  expect_failure_naming(quick_fit(bins), "dense_net")
  expect_equal(nrow(predict(quick_fit(bins, dense_net()))), 36)
  peaks <- suppressWarnings(read_workbench(
    data_path("workbench", "mwtab_with_results_file", "ST002993_AN004913.txt"),
    levels = c("Idiopathic obesity", "Monogenic obesity")
  ))
  expect_failure_naming(quick_fit(peaks), "dense_net")
  expect_gt(nrow(assess(quick_fit(peaks, dense_net()))), 0)
})

test_that("whole public studies fit as they stand", {
  skip_without_data()
  workbench <- function(..., levels = NULL, outcome = NULL) {
    suppressWarnings(read_workbench(data_path("workbench", ...), outcome, levels))
  }
  cohorts <- list(
    read_cbioportal(data_path("cbioportal", "breast_msk_2018")),
    read_cbioportal(data_path("cbioportal", "prad_mskcc_2017.tar.gz")),
    workbench("mwtab_json", "ST000355_AN000580.json"),
    workbench("mwtab_json", "ST000356_AN000582.json.gz"),
    workbench("mwtab_json", "ST000356_AN000583.json.gz"),
    workbench("mwtab_json", "ST002948_AN004834.json.gz", outcome = "Time", levels = c("T0", "T1")),
    workbench("mwtab_json", "ST002948_AN004835.json.gz", outcome = "Time", levels = c("T0", "T2")),
    workbench("datatable", "ST000899_AN001464.csv.gz", levels = c("Control", "Crohn disease")),
    workbench("datatable", "ST001412_AN002362.csv.gz", levels = c("Lean", "Obese neuropathy")),
    workbench("datatable", "ST001420_AN002375.csv.gz", levels = c("Angina-free", "Angina")),
    workbench("datatable", "ST001736_AN002826.csv", outcome = "COVID_Status"),
    workbench("datatable", "ST002016_AN003285.csv", levels = c("Healthy", "COVID_non-acute"))
  )
  for (cohort in cohorts) {
    model <- quick_fit(cohort, seeds = 1, epochs = 3)
    expect_true(all(is.finite(assess(model, resamples = 0)$estimate[1:2])))
  }
})
