# Genes 1 to 40 are on both panels, and the rare genes 41 to 80 only on the second.
two_panel_cohort <- function(sizes = c(200, 200), panels = NULL, extra_rate = 0.01) {
  withr::local_seed(1)
  genes <- paste0("G", 1:80)
  panel <- rep(1:2, sizes)
  rate <- rbind(rep(c(0.1, 0), each = 40), rep(c(0.1, extra_rate), each = 40))[panel, ]
  mutation <- matrix(stats::runif(length(rate)) < rate, ncol = 80, dimnames = list(NULL, genes))
  cohort <- as_cohort(list(mutation = mutation))
  cohort$assays$mutation$panel <- panel
  cohort$assays$mutation$panels <- panels %||% lapply(c("A", "B"), new_panel, covers = genes, defined = FALSE)
  cohort
}

basis_of <- function(cohort, rows) {
  unshared_basis(cell_table(cohort, rows), former_symbols(cohort))
}

shared_panel_genes <- function(cohort, rows) {
  is.na(basis_of(cohort, rows))
}

# Of a model that has seen these inputs, and no panel.
bare_recipe <- function(genes, measured) {
  list(
    features = genes, channels = colnames(measured), measured = unname(measured), aliases = no_aliases(),
    mutation_cap = 1, scales = list()
  )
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

test_that("otherwise a gene goes only if its own absence from a panel is beyond chance", {
  cohort <- two_panel_cohort(extra_rate = 0.08)
  expect_equal(basis_of(cohort, 1:400), rep(c(NA, "inferred"), each = 40))
  # G1 is on both panels, and its two mutations happen to be on the second.
  x <- feature_matrix(cohort)
  x[, 1] <- seq_len(400) > 398
  cohort$assays$mutation$values <- as_cohort(list(mutation = x))$assays$mutation$values
  expect_equal(shared_panel_genes(cohort, 1:400), 1:80 <= 40)
})

test_that("genes that no definition lists are judged by their events", {
  genes <- paste0("G", 1:80)
  panels <- list(new_panel(genes, "A", assumed = genes[30:80]), new_panel(NULL))
  expect_equal(shared_panel_genes(two_panel_cohort(panels = panels, extra_rate = 0.08), 1:400), 1:80 <= 40)
})

test_that("a fit says which genes went, and that this was inferred", {
  cohort <- as_cohort(two_panel_cohort(extra_rate = 0.1), rep(0:1, 200))
  cohort$priors$pathways <- withr::with_seed(1, simulated_hierarchy(colnames(cohort), 8, c("Pathway", "Process")))
  said <- capture_messages(model <- fit(cohort, pnet(), seeds = 1, control = fit_control(epochs = 1)))
  expect_match(said, "Left out 40 genes inferred", all = FALSE)
  expect_setequal(tidy(model, "left_out")$gene, paste0("G", 41:80))
  expect_output(print(model), "Left out: 40 genes inferred")
  expect_match(paste(unlist(left_out_section(summary(model)$left_out)), collapse = ""), "inferred.*G41.*G80")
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
  same$assays$mutation$panel <- rep_len(1:2, 401)
  expect_gt(mean(shared_panel_genes(same, 1:401)), 0.95)
  expect_true(all(shared_panel_genes(example_cohort(), 1:100)))
})

test_that("samples outside the training rows change nothing", {
  cohort <- two_panel_cohort()
  rows <- seq(1, 400, 2)
  changed <- cohort
  changed$assays$mutation$values[2, 41:80] <- 1
  expect_equal(shared_panel_genes(changed, rows), shared_panel_genes(cohort[rows, ], seq_along(rows)))
  expect_true(all(shared_panel_genes(changed, 1:400)))
})

test_that("in breast_msk_2018 no gene off the smallest panel stays, and the drivers do", {
  skip_without_data()
  cohort <- split_cohort(read_cbioportal("breast_msk_2018"))
  train <- which(sample_table(cohort)$split == "train")
  kept <- colnames(cohort)[shared_panel_genes(cohort, train) & is_altered(cohort, train)]
  panels <- public_panels(NULL)
  markers <- setdiff(c(panels$IMPACT410, panels$IMPACT468), panels$IMPACT341)
  expect_equal(intersect(approved_symbols(kept, hgnc_aliases()), markers), character())
  expect_equal(setdiff(c("TP53", "PIK3CA", "ESR1", "ERBB2", "CDH1", "GATA3", "CCND1", "NF1"), kept), character())
})

test_that("a patient's inputs are the same alone and in company", {
  withr::local_seed(1)
  ids <- paste0("S", 1:80)
  for (genes in list(paste0("G", 1:300), paste0("G", 1:3000))) {
    # The last patient has no mutation.
    maf <- data.frame(gene = sample(genes, 6000, TRUE), id = sample(ids[-80], 6000, TRUE))
    calls <- matrix(sample(c(0, 0, 0, 2, -2, NA), 30 * 80, TRUE), 30, dimnames = list(genes[1:30], ids))
    measured <- cbind(mutation = TRUE, amplification = seq_along(genes) <= 30)
    inputs <- bare_recipe(genes, measured)
    sheet <- data.frame(sample = ids, sample_type = "Primary", panel = c("A", "B", NA, "WES"))
    encoded <- function(rows, with_calls) {
      own <- maf[maf$id %in% ids[rows], ]
      folder <- local_files(maf = c(toy_maf_header, sprintf("%s | Missense_Mutation | %s", own$gene, own$id)))
      utils::write.csv(data.frame(gene = rownames(calls), calls[, rows, drop = FALSE]), file.path(folder, "calls"),
        row.names = FALSE
      )
      cohort <- read_genomic(
        file.path(folder, "maf"), if (with_calls) file.path(folder, "calls"), sheet[rows, ],
        panels = list(A = genes[1:20], B = genes[1:200])
      )
      x <- encode_genes(inputs, cohort)
      list(x$coverage[1], x$burden[1, ], sort((x$feature + 1e4 * x$channel)[x$sample == 1]))
    }
    for (k in c(1, 3, 4, 79, 80)) {
      for (with_calls in c(FALSE, TRUE)) {
        expect_equal(encoded(k, with_calls), encoded(union(k, 1:80), with_calls))
      }
    }
    expect_equal(encoded(3, FALSE)[[1]], length(genes) / sum(measured))
  }
})

test_that("a patient with no mutation is predicted alone", {
  cohort <- example_cohort()
  x <- feature_matrix(cohort, "mutation")
  model <- quick_fit(with_matrices(cohort, list(mutation = x)), seeds = 1, epochs = 1)
  alone <- read_genomic(
    file.path(local_files(maf = toy_maf_header), "maf"),
    samples = data.frame(sample = "new", sample_type = "Primary")
  )
  expect_equal(predict(model, alone)[[3]], predict(model, list(mutation = 0 * x[1, , drop = FALSE]))[[3]])
})

test_that("a panel, or genes under other names, do not pass for an exome", {
  genes <- paste0("G", 1:2500)
  folder <- local_files(
    maf = c(toy_maf_header, "G1 | Missense_Mutation | S1"),
    ensembl = c(toy_maf_header, "ENSG00000141510 | Missense_Mutation | S1")
  )
  inputs <- bare_recipe(genes, cbind(mutation = rep(TRUE, 2500)))
  coverage <- function(maf, ...) encode_genes(inputs, read_genomic(file.path(folder, maf), ...))$coverage
  expect_equal(coverage("maf"), 1)
  expect_equal(coverage("maf", exome = FALSE), 1 / 2500)
  expect_equal(coverage("maf", panels = list(small = genes[1:25])), 0.01)
  expect_equal(coverage("ensembl"), 0)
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
  merged <- with_one_symbol_a_gene(cell_table(cohort), "NEW", list(alias = "OLD", approved = "NEW"))
  expect_equal(dense_cells(merged$cells$deletion, merged$features), cbind(c(0, 1, NA, 0)))
})

test_that("a baseline lists the genes that it left out as a network does", {
  x <- feature_matrix(example_cohort(), "mutation")
  x[1:100, 1:3] <- NA
  cohort <- as_cohort(list(mutation = x), sample_table(example_cohort())$outcome)
  model <- suppressMessages(fit(cohort, baseline_model("logistic")))
  expect_identical(tidy(model, "left_out")$gene, colnames(x)[1:3])
  expect_error(tidy(model, type = "layers"), "left_out")
})
