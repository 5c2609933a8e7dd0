simulated_proteins <- function() {
  genes <- colnames(example_cohort())
  protein_prior(withr::with_seed(1, data.frame(a = sample(genes, 900, TRUE), b = sample(genes, 900, TRUE))))
}

test_that("rewiring a prior keeps every degree and moves most edges", {
  for (prior in c(example_cohort()$priors[c("pathways", "regulators")], list(simulated_proteins()))) {
    before <- tidy(prior)
    after <- tidy(rewire_prior(prior, 1))
    degrees <- function(edges) {
      if (edges$kind[1] == "partner") table(c(edges$from, edges$to)) else lapply(edges, table)
    }
    expect_equal(degrees(after), degrees(before))
    expect_equal(anyDuplicated(after), 0)
    expect_lt(mean((paste(after$from, after$to) %in% paste(before$from, before$to))[after$kind != "child"]), 0.3)
    expect_identical(rewire_prior(prior, 1), rewire_prior(prior, 1))
    expect_false(identical(rewire_prior(prior, 1), rewire_prior(prior, 2)))
  }
})

test_that("a rewired network has the degrees of the real one, and each rewiring scores differently", {
  for (kind in c("genomic", "metabolomic")) {
    graph <- quick_fit(example_cohort(kind), epochs = 1)$graph
    degrees <- function(graph) lapply(graph$blocks, function(block) list(block$from, tabulate(block$to)))
    expect_identical(degrees(rewire_graph(graph, 1)), degrees(graph))
    result <- suppressMessages(rewiring_test(example_cohort(kind), rewirings = 4, control = fit_control(epochs = 3)))
    expect_length(unique(c(estimate_of(tidy(result), "brier"), estimate_of(tidy(result, "null"), "brier"))), 5)
  }
})

test_that("the protein hierarchy descends from the hubs", {
  prior <- protein_prior(data.frame(c("H", "H", "H", "A", "D", "B", "H"), c("A", "B", "C", "D", "E", "H", "H")))
  expect_equal(nrow(tidy(prior)), 5)
  edges <- tidy(protein_hierarchy(prior, LETTERS, 3, NULL))
  expect_setequal(with(edges, paste(from, to)[kind == "child"]), c("A H", "B H", "C H", "D A"))
  expect_setequal(with(edges, paste(from, to)[kind == "member"]), c("A D", "E D", "H B", "H C"))
})

test_that("BKGNet learns in both forms, and its strengths take part", {
  for (model in list(bkgnet(), bkgnet("protein", proteins = simulated_proteins()))) {
    trained <- quick_fit(model = model, epochs = 100)
    expect_equal(tidy(trained, "layers")$layer, c("gene", paste0("pathway_", 1:3)))
    expect_gt(mean_seed_score(trained, "auroc"), 0.85)
  }
  # Adam's first step moves each factor by the rate, so the product is (w +- rate) * (1 +- rate).
  job <- new_job(prepare_split(example_cohort(), NULL), bkgnet(), 1)
  one_step <- function(rate) {
    design <- build_design(job, fit_control(epochs = 1, batch_size = 1000, learning_rate = rate), NULL)
    replicate <- c(job_replicates(job, design)[[1]], list(network = core_network(design$graph, design$encoded)))
    unpack_weights(train_replicates(list(replicate), fit_control())[[1]]$weights$pathway_1.weight)
  }
  candidates <- outer(one_step(1e-12), c(-0.1, -0.1, 0.1, 0.1), `+`) %*% diag(c(0.9, 1.1, 0.9, 1.1))
  expect_lt(median(apply(abs(candidates - one_step(0.1)), 1, min)), 1e-3)
})

test_that("STRING is downloaded and keyed by symbol", {
  local_empty_data_folder()
  root <- withr::local_tempdir()
  publish <- function(resource, lines) {
    writeLines(lines, withr::local_connection(gzfile(mirror_path(root, resource$url), "w")))
  }
  publish(string_resources()$names, c(
    "#string_protein_id\tpreferred_name\tprotein_size\tannotation",
    paste0("9606.P", 1:3, "\t", c("TP53", "MDM2", "ATM"), "\t100\tIt's a \"protein")
  ))
  publish(string_resources()$pairs, c(
    "protein1 protein2 combined_score", "9606.P1 9606.P2 999", "9606.P2 9606.P1 999", "9606.P1 9606.P3 700"
  ))
  local_mirror(root)
  expect_equal(tidy(suppressMessages(protein_prior())), tibble::tibble(from = "MDM2", to = "TP53", kind = "partner"))
})
