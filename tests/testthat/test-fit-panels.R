# Genes 1 to 40 are on both panels, and the rare genes 41 to 80 only on the second.
two_panel_cohort <- function(sizes = c(200, 200), panels = NULL, extra_rate = 0.01) {
  withr::local_seed(1)
  genes <- paste0("G", 1:80)
  panel <- rep(1:2, sizes)
  rate <- rbind(rep(c(0.1, 0), each = 40), rep(c(0.1, extra_rate), each = 40))[panel, ]
  mutation <- matrix(stats::runif(length(rate)) < rate, ncol = 80, dimnames = list(NULL, genes))
  cohort <- as_cohort(list(mutation = mutation))
  cohort$channels$mutation$panel <- panel
  cohort$channels$mutation$panels <- panels %||% lapply(c("A", "B"), new_panel, covers = genes, defined = FALSE)
  cohort
}

is_altered <- function(cohort, rows = seq_len(nrow(cohort))) {
  unname(Reduce(`+`, lapply(channel_matrices(cohort[rows, ]), colSums, na.rm = TRUE)) > 0)
}

test_that("definitions decide where they are at hand", {
  cohort <- two_panel_cohort(panels = list(new_panel(paste0("G", 1:50), "A"), new_panel(NULL)))
  expect_equal(shared_panel_genes(cohort, 1:400), 1:80 <= 50)
  expect_true(all(shared_panel_genes(cohort, 1:200)))
  expect_true(all(shared_panel_genes(cohort, 201:400)))
})

test_that("otherwise the genes that a narrower panel never shows are left out, however rare", {
  cohort <- two_panel_cohort()
  expect_equal(shared_panel_genes(cohort, 1:400), 1:80 <= 40 | !is_altered(cohort))
})

test_that("genes that no definition lists are judged by their events", {
  genes <- paste0("G", 1:80)
  cohort <- two_panel_cohort(panels = list(new_panel(genes, "A", assumed = genes[30:80]), new_panel(NULL)))
  expect_equal(shared_panel_genes(cohort, 1:400), 1:80 <= 40 | !is_altered(cohort))
})

test_that("a definition serves the same panel in another study", {
  defined <- two_panel_cohort(panels = list(new_panel(paste0("G", 1:50), "A"), new_panel(paste0("G", 1:80), "B")))
  other <- two_panel_cohort()
  other$samples$sample <- paste("other", rownames(other))
  expect_equal(shared_panel_genes(bind_cohorts(defined, other), 1:800), 1:80 <= 50)
})

test_that("blocks of NA in a matrix are panels, and scattered ones are not", {
  x <- matrix(0, 100, 50, dimnames = list(NULL, paste0("G", 1:50)))
  x[1:30, 41:50] <- NA
  x[cbind(51:90, 1:40)] <- NA
  cohort <- as_cohort(list(mutation = x))
  expect_equal(shared_panel_genes(cohort, 1:100), 1:50 <= 40)
  expect_true(all(shared_panel_genes(cohort, 31:100)))
  expect_true(all(shared_panel_genes(as_cohort(list(deletion = x)), 31:100)))
})

test_that("chance absences cost no genes", {
  expect_true(all(shared_panel_genes(two_panel_cohort(c(3, 400)), 1:403)))
  same <- two_panel_cohort(c(1, 400))
  same$channels$mutation$panel <- rep_len(1:2, 401)
  expect_gt(mean(shared_panel_genes(same, 1:401)), 0.95)
  expect_true(all(shared_panel_genes(example_cohort(), 1:100)))
})

test_that("samples outside the training rows change nothing", {
  cohort <- two_panel_cohort()
  rows <- seq(1, 400, 2)
  changed <- cohort
  extra <- list(sample = rep(2L, 40), feature = 41:80, value = rep(1, 40))
  changed$channels$mutation[names(extra)] <- Map(c, cohort$channels$mutation[names(extra)], extra)
  expect_equal(shared_panel_genes(changed, rows), shared_panel_genes(cohort[rows, ], seq_along(rows)))
  expect_true(all(shared_panel_genes(changed, 1:400)))
})

test_that("in breast_msk_2018 no gene off the smallest panel stays, and the drivers do", {
  skip_without_data()
  cohort <- split_cohort(read_cbioportal("breast_msk_2018"))
  train <- which(sample_table(cohort)$split == "train")
  definition <- text_file(data_path("cbioportal", "odg_msk_2017", "data_gene_panel_impact341.txt"))
  smallest <- split_field(read_fields(definition)[["gene_list"]])
  kept <- colnames(cohort)[shared_panel_genes(cohort, train) & is_altered(cohort, train)]
  # The study also reports CDKN2A by isoform.
  expect_equal(setdiff(sub("^CDKN2Ap.*", "CDKN2A", kept), smallest), character())
  expect_equal(setdiff(c("TP53", "PIK3CA", "ESR1", "ERBB2", "CDH1", "GATA3", "CCND1", "NF1"), kept), character())
})

test_that("genome-wide copy number does not pass for the coverage of a panel's mutations", {
  genes <- paste0("G", 1:2500)
  ids <- paste0("S", 1:50)
  folder <- local_files(
    maf = c(toy_maf_header, paste(genes[1:25], "Missense_Mutation", ids, sep = " | ")),
    few = c(toy_maf_header, paste(genes[1:25], "Missense_Mutation", ids[1:25], sep = " | ")),
    calls = c(paste(c("Hugo_Symbol", ids), collapse = " | "), paste0(genes, strrep(" | 0", 50)))
  )
  inputs <- gene_inputs(genes, cbind(mutation = rep(TRUE, 2500)), no_aliases(), 1)
  coverage <- function(maf, ...) {
    unique(encode_genes(inputs, read_genomic(file.path(folder, maf), file.path(folder, "calls"), ...))$coverage)
  }
  expect_equal(coverage("maf"), 0.01)
  expect_equal(coverage("maf", exome = TRUE), 1)
  expect_equal(coverage("few", exome = FALSE), 0.01)
  expect_message(coverage("few"), "exome = FALSE")
})

test_that("a gene under two symbols is one input, in training and in new data", {
  cohort <- example_cohort()
  cohort$priors$pathways$hgnc <- TRUE
  gene <- cohort$priors$pathways$members$feature[1]
  model <- tf_gatenet()
  model$alias_table <- tibble::tibble(alias = "OLD", approved = gene)
  # Half of the samples have it under the old symbol, and one has it under both.
  renamed <- with_matrices(cohort, lapply(channel_matrices(cohort), function(x) {
    x <- cbind(x, OLD = x[, gene] * (seq_len(400) <= 201))
    replace(x, cbind(1:200, match(gene, colnames(x))), 0)
  }))
  whole <- quick_fit(cohort, model, seeds = 1, epochs = 2)
  expect_equal(predict(whole, renamed), predict(whole, cohort))
  expect_equal(predict(quick_fit(renamed, model, seeds = 1, epochs = 2)), predict(whole))
})

test_that("a gene is measured wherever one of its symbols is", {
  cohort <- as_cohort(list(deletion = cbind(NEW = c(NA, NA, NA, 0), OLD = c(0, 1, NA, NA))))
  merged <- with_one_symbol_a_gene(cohort, "NEW", list(alias = "OLD", approved = "NEW"))
  expect_equal(unname(feature_matrix(merged)), cbind(c(0, 1, NA, 0)))
})
