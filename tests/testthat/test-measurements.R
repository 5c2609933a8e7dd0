genes <- sprintf("G%03d", 1:60)
gene_sets <- hierarchy_prior(split(genes, rep(1:6, each = 10)), hgnc = FALSE)
small_model <- tf_gatenet(tf = FALSE, pathways = gene_sets)
groups <- factor(rep(c("control", "case"), 60), c("control", "case"))

# Logs of expression, in which the first five genes are higher in cases.
log_expression <- function(seed = 1) {
  x <- withr::with_seed(seed, matrix(stats::rnorm(120 * 60), 120, dimnames = list(paste0("s", 1:120), genes)))
  x[, 1:5] <- x[, 1:5] + 1.5 * (groups == "case")
  x + rep(seq(6, 14, length.out = 60), each = 120)
}

measured_fit <- function(assays, model = small_model) {
  suppressMessages(fit(as_cohort(assays, groups), model, seeds = 1))
}

test_that("expression alone is fitted, explained and reported, and its scale hardly matters", {
  x <- log_expression()
  fitted <- measured_fit(list(expression = x))
  expect_named(fitted$graph$blocks, c("gene", "pathway_1", "pathway_2", "direct"))
  fresh <- as_cohort(list(expression = log_expression(2)), groups)
  risk <- predict(fitted, fresh)$.pred_case
  expect_gt(mean(outer(risk[groups == "case"], risk[groups == "control"], ">")), 0.9)
  expect_equal(predict(fitted, fresh[7, ])$.pred_case, risk[7])
  expect_lt(shap_gap(fitted, fresh[1:5, ]), 1e-4)
  expect_gt(stats::cor(predict(measured_fit(list(expression = 2^x)))$.pred_case, predict(fitted)$.pred_case), 0.99)
  expect_error(predict(fitted, list(expression = 2^x)), "another scale")
  expect_error(predict(measured_fit(list(expression = 2^x)), list(expression = x)), "another scale")
  page <- withr::local_tempfile(fileext = ".html")
  suppressMessages(write_report(fitted, page))
  expect_match(paste(readLines(page), collapse = " "), "normal score of its rank")
})

test_that("scores follow the training ranks, through ties, outliers and values below detection", {
  x <- cbind(c(rep(0, 50), 1:49, 1e6), c(rep(-Inf, 10), 1:90), 5, NA)
  scale <- learn_scores(x)
  expect_identical(scored_genes(scale), 1:2)
  scores <- normal_scores(x[, 1:2], scale, 1:2)$scores
  expect_equal(scores[1, ], stats::qnorm(c(0.25, 0.05)))
  expect_equal(scores[20:95, 2], stats::qnorm((20:95 - 0.5) / 100), tolerance = 0.05)
  expect_lt(max(scores), 2.6)
})

test_that("a sample's sequencing depth does not move its prediction", {
  counts <- round(2^log_expression())
  fitted <- measured_fit(list(expression = counts))
  expect_equal(predict(fitted, list(expression = counts * 1:120)), predict(fitted), tolerance = 1e-5)
})

test_that("missing values rank lowest only where faint genes are the ones missed", {
  x <- log_expression()
  expect_false(learn_scores(replace(x, withr::with_seed(1, sample(length(x), 1000)), NA))$missing_is_low)
  x[x < 9] <- NA
  fitted <- measured_fit(list(protein = x))
  expect_true(fitted$recipe$scales$protein$missing_is_low)
  lowest <- replace(x, is.na(x), 0)[1:3, ]
  encoded <- function(x) encode_inputs(fitted$recipe, as_cohort(list(protein = x)))$value
  expect_equal(encoded(x[1:3, ]), encoded(lowest))
})

test_that("a sample may lack an assay, in training and in prediction", {
  x <- log_expression()
  protein <- log_expression(3)[c(120:31, 1), 1:20]
  rownames(protein)[91] <- "extra"
  cohort <- as_cohort(list(expression = x, protein = protein), groups)
  expect_identical(sample_table(cohort)$outcome, groups[c(1:120, NA)])
  expect_identical(feature_matrix(cohort, "protein")[rownames(protein), 1:20], protein)
  messages <- testthat::capture_messages(fitted <- fit(cohort, small_model, seeds = 1))
  expect_match(messages, "lack protein", all = FALSE)
  expect_message(alone <- predict(fitted, list(expression = x[1:30, ])), "30 lack protein")
  expect_equal(alone$.pred_case, suppressMessages(predict(fitted))$.pred_case[1:30])
  colnames(x) <- paste0("other", 1:60)
  expect_error(predict(fitted, list(expression = x)), "cover only")
  expect_error(as_cohort(list(expression = x, protein = t(protein))), "none of the other")
})

test_that("misspelt assays are errors, and genes are never taken for metabolites", {
  x <- log_expression()
  expect_error(as_cohort(list(expresion = x)), "Did you mean")
  expect_named(as_cohort(list(rna = x, protein_2 = x))$assays, c("protein_2", "rna"))
  expect_error(as_cohort(list(protein = x, abundance = x)), "cannot be in one cohort")
  x <- x[, 1:4]
  colnames(x) <- c("TP53", "EGFR", "SLC2A1", "HK2")
  expect_error(as_cohort(x), "look like genes")
  file <- withr::local_tempfile(fileext = ".csv")
  utils::write.csv(data.frame(Hugo_Symbol = colnames(x), Entrez_Gene_Id = 1:4, t(x)), file, row.names = FALSE)
  expect_error(read_cohort(file, features_in = "rows"), "look like genes")
  expect_equal(feature_matrix(read_cohort(file, features_in = "rows", assay = "protein"), "protein"), x)
  expect_equal(feature_matrix(suppressWarnings(read_genomic(expression = file)))[, colnames(x)], x)
  expect_false(looks_like_genes(c("ATP", "ADP", "NAD", "C00031", "HMDB0000122", "M1", "C16", "P1")))
})

test_that("antibodies of one gene are inputs of their own in its pathways", {
  x <- log_expression()[, 1:4]
  colnames(x) <- c("G001|total", "G001|pS473", "G011", "G011.1")
  graph <- measured_fit(list(protein = x))$graph$blocks
  sets <- stats::setNames(graph$pathway_1$units[graph$pathway_1$to], graph$gene$units[graph$pathway_1$from])
  expect_identical(unname(sets[colnames(x)]), c("1", "1", "2", "2"))
})

test_that("a study's measurements are read on request, or if it has nothing else", {
  study <- withr::local_tempdir()
  write <- function(name, ...) writeLines(c(...), file.path(study, name))
  write("data_clinical_sample.txt", "SAMPLE_ID\tSAMPLE_TYPE", "a\tPrimary", "b\tMetastasis", "c\tPrimary")
  write("data_mrna.txt", "Hugo_Symbol\tEntrez_Gene_Id\tb\ta", "AR\t367\t1.5\t2", "\t7157\t3\tNA", "AR\t367\t5\t6")
  write("data_mrna_a_zscores.txt", "Hugo_Symbol\tb\ta", "AR\t-1\t1")
  write("data_mirna.txt", "Hugo_Symbol\tb\ta", "MIR21\t1\t2")
  write("data_methylation.txt", "ENTITY_STABLE_ID\tNAME\tDESCRIPTION\ta", "cg01\tAR\tBody\t0.5", "cg02\tNA\tNA\t0.1")
  cohort <- read_cbioportal(study)
  expect_identical(dimnames(cohort), list(c("a", "b"), c("AR", "7157", "AR.1", "AR|cg01", "cg02")))
  expect_equal(unname(feature_matrix(cohort, "expression")[, 1:3]), cbind(c(2, 1.5), c(NA, 3), c(6, 5)))
  expect_equal(c(feature_matrix(read_cbioportal(study, assays = c(expression = "data_mrna_a_zscores.txt")))), c(1, -1))
  write("data_cna.txt", "Hugo_Symbol\ta\tb\tc", "AR\t2\t0\t-2")
  dna <- read_cbioportal(study)
  expect_named(dna$assays, c("amplification", "deletion"))
  expect_match(provenance(dna)$reason[provenance(dna)$id == "data_mrna.txt"], "assays = c(expression", fixed = TRUE)
  expect_identical(nrow(read_cbioportal(study, assays = c("copy_number", "expression"))), 3L)
  expect_error(read_cbioportal(study, assays = "protein"), "no file of protein")
  expect_error(read_cbioportal(study, assays = "expresion"), "must be among")
})

test_that("measurements come from Bioconductor's containers, and survive a round trip", {
  skip_if_not_installed("MultiAssayExperiment")
  x <- log_expression()
  cohort <- as_cohort(list(mutation = (x[1:100, 1:9] > 7) + 0, rna = x[21:120, 5:60]), groups[1:100])
  back <- as_cohort(as_summarized_experiment(cohort))
  expect_identical(sample_table(back), sample_table(cohort))
  for (name in c("mutation", "rna")) {
    expect_identical(feature_matrix(back, name), feature_matrix(cohort, name))
  }
  colnames(x) <- sprintf("ENSG%011d", 1:60)
  counts <- SummarizedExperiment::SummarizedExperiment(list(counts = t(x)))
  expect_identical(feature_matrix(as_cohort(counts), "expression"), x)
  study <- MultiAssayExperiment::MultiAssayExperiment(
    list(RNASeq = counts, RPPA = t(x[1:9, ]), miRNA = t(x)), data.frame(group = groups, row.names = rownames(x))
  )
  cohort <- as_cohort(study, "group")
  expect_named(cohort$assays, c("expression", "protein"))
  expect_identical(sample_table(cohort)$outcome, groups)
  expect_true("miRNA" %in% provenance(cohort)$id)
})

test_that("a GMT file is a prior, and a prior of one's own keeps its depth and all its members", {
  file <- withr::local_tempfile(fileext = ".gmt")
  writeLines(c("Repair%WP_1%WP2%Homo sapiens\thttp://x\tA\tB\t\r", "", "Growth\t\tB\tC"), file)
  prior <- hierarchy_prior(file)
  expect_identical(tidy(prior)$from, c("A", "B", "B", "C"))
  expect_identical(prior_layers(prior, c("A", "C"), 5)[[1]]$labels, c("Growth", "Repair"))
  expect_length(prior_layers(prior, c("A", "C"), 5), 2)
  nested <- hierarchy_prior(list(top = c("A", "B"), leaf = "B"), data.frame(parent = "top", child = "leaf"))
  layers <- prior_layers(nested, c("A", "B"), 5)
  expect_identical(lapply(layers, `[[`, "terms"), list(c("leaf", "top (other members)"), "top", "root"))
  expect_identical(layers[[1]]$to[order(layers[[1]]$from)], 2:1)
  writeLines("a,b,c", file)
  expect_error(hierarchy_prior(file), "no GMT file")
  for (model in list(pnet(gene_sets), bkgnet(pathways = gene_sets))) {
    fitted <- suppressMessages(fit(example_cohort(), model, seeds = 1, control = fit_control(epochs = 1)))
    expect_named(fitted$graph$blocks, c("gene", "pathway_1"))
  }
})

test_that("Ensembl, Entrez and UniProt ids meet in one gene", {
  skip_if_not_installed("org.Hs.eg.db")
  x <- log_expression()[, 1:3]
  named <- function(...) structure(x, dimnames = list(rownames(x), c(...)))
  assays <- list(
    expression = named("ENSG00000141510.18", "ENSG00000146648", "ENSG00000000000"),
    protein = named("P04637", "P00533-1", "P00533-2")
  )
  model <- pnet(hierarchy_prior(list(guard = "7157", growth = "1956")))
  fitted <- suppressMessages(fit(as_cohort(assays, groups), model, seeds = 1, control = fit_control(epochs = 1)))
  blocks <- fitted$graph$blocks
  sets <- blocks$pathway_1
  placed <- split(sub(" .*", "", blocks$gene$labels[sets$from]), sets$units[sets$to])
  expect_identical(placed, list(growth = rep("EGFR", 3), guard = "TP53"))
  expect_identical(attr(predict(fitted, assays), "coverage"), rep(1, 120))
})
