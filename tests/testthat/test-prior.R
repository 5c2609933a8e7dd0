# A has the children B and C; C has D, which has E. F stands alone, and G has no member.
toy_hierarchy <- function() {
  hierarchy_prior(
    list(B = "g1", D = "g2", E = c("g3", "g1"), F = "g4"),
    data.frame(parent = c("A", "A", "A", "C", "D"), child = c("B", "C", "G", "D", "E")),
    hgnc = FALSE
  )
}

edge_names <- function(layers, inputs) {
  below <- c(list(inputs), lapply(layers, `[[`, "terms"))
  lapply(seq_along(layers), function(k) sort(paste(below[[k]][layers[[k]]$from], layers[[k]]$terms[layers[[k]]$to])))
}

test_that("layers copy short branches, pool deep ones and prune empty ones", {
  genes <- paste0("g", 1:5)
  expect_equal(edge_names(hierarchy_layers(toy_hierarchy(), genes, 3), genes), list(
    c("g1 B", "g1 D", "g2 D", "g3 D", "g4 F"), c("B B", "D C", "F F"), c("B A", "C A", "F F"), c("A root", "F root")
  ))
  expect_equal(edge_names(hierarchy_layers(toy_hierarchy(), "g4", 1), "g4"), list("g4 F", "F root"))
  expect_length(hierarchy_layers(toy_hierarchy(), "other", 3), 0)
})

test_that("a cycle is shown", {
  relations <- data.frame(parent = c("top", "A", "B", "C", "C"), child = c("A", "B", "C", "A", "leaf"))
  expect_failure_naming(hierarchy_prior(list(leaf = "g"), relations), "cycle.*A > B > C > A")
  expect_failure_naming(hierarchy_prior(list(A = "g"), data.frame(parent = "A", child = "A")), "A > A")
  expect_failure_naming(hierarchy_prior(list(A = c("g", NA))), "missing name")
  expect_failure_naming(tf_prior(data.frame(target = "a", source = "b")), "tf and target")
})

test_that("an alias is used only where it is unambiguous", {
  aliases <- tibble::tibble(alias = c("OLD1", "OLD2", "OLDER2", "OLD3"), approved = c("NEW1", "NEW2", "NEW2", "NEW3"))
  genes <- c("OLD1", "OLD2", "OLDER2", "OLD3", "NEW3")
  expect_equal(symbols_in(genes, c("NEW1", "OLD3"), aliases), c("NEW1", "NEW2", "NEW2", "OLD3", "NEW3"))
  expect_equal(match_genes(c("NEW1", "NEW2", "NEW3", "OTHER"), genes, aliases), c(1, NA, 5, NA))
})

test_that("the public priors have their published sizes", {
  skip_without_data()
  expect_equal(nrow(tidy(tf_prior())), 18495)
  expect_output(print(reactome_prior()), "Reactome 2026-04")
  expect_false("Reactome Pathway" %in% tidy(reactome_prior("pnet"))$from)
  expect_failure_naming(reactome_prior("1999-01"), "Unknown Reactome")
  # MLL2 has named two genes.
  expect_equal(approved_symbols(c("PARK2", "MLL2", "TP53"), hgnc_aliases()), c("PRKN", "MLL2", "TP53"))
})

test_that("the default preset matches aliases, in fitting and in prediction, and the paper preset does not", {
  skip_without_data()
  cohort <- example_cohort()[, 1:3]
  named <- function(genes) {
    as_cohort(lapply(channel_matrices(cohort), `colnames<-`, genes), samples = sample_table(cohort))
  }
  old <- named(c("MRE11A", "TP53", "AR"))
  in_pathways <- function(fit) unique(with(tidy(fit), from[layer == "pathway_1" & parameter == "weight"]))
  model <- quick_fit(old, tf_gatenet(), seeds = 1, epochs = 1)
  expect_setequal(in_pathways(model), c("MRE11A", "TP53", "AR"))
  expect_setequal(in_pathways(quick_fit(old, tf_gatenet("paper"), seeds = 1, epochs = 1)), c("TP53", "AR"))
  renamed <- named(c("MRE11", "TP53", "AR"))
  local_empty_data_folder()
  expect_identical(predict(model, renamed), predict(model, old))
})
