test_that("metabolites join Reactome through their ions, and empty pathways go", {
  local_small_dictionary()
  reactome <- reactome_prior(features = "metabolites")
  expect_equal(reactome$terms$label, c("Metabolism", "TCA cycle", "Amino acids", "Leucine's fate"))
  expect_false(reactome$hgnc)

  cohort <- named_cohort(c("13", "citrate", "alanine"))
  prior <- metabolite_hierarchy(reactome, cohort)
  expect_setequal(
    paste(prior$members$feature, prior$members$term),
    c("citrate R-HSA-1", "citrate R-HSA-2", "alanine R-HSA-1", "alanine R-HSA-3")
  )
  # Alanine's pathway has lost its only child, and so reaches the bottom layer.
  expect_setequal(hierarchy_layers(prior, colnames(cohort), 4)[[1]]$from, 2:3)
  expect_error(reactome_prior("2023-03", "metabolites"), "for metabolites")
})

test_that("every metabolite with a lineage has a path through three layers", {
  local_small_dictionary()
  cohort <- annotate_metabolites(
    named_cohort(c("citrate", "oxoglutarate", "PC(34:2)", "alanine", "peak")),
    data.frame(feature = "alanine", name = "alanine", superclass = "Lipids"),
    quiet = TRUE
  )
  prior <- metabolite_hierarchy(chemical_prior(), cohort)
  layers <- hierarchy_layers(prior, colnames(cohort), 3)
  labels <- function(layer) prior$terms$label[match(layer$terms, prior$terms$term)]
  expect_equal(
    labels(layers[[1]])[layers[[1]]$to][match(1:5, layers[[1]]$from)],
    c("Hydroxy acids", "Carboxylic acids (no subclass)", "Glycerophosphocholines", "Lipids (no class)", NA)
  )
  expect_setequal(labels(layers[[3]]), c("Acids", "Lipids"))
})

test_that("a user's hierarchy may list names, ChEBI ids or HMDB ids", {
  local_small_dictionary()
  own <- hierarchy_prior(list(a = c("CHEBI:12", "22"), b = c("HMDB00004", "peak", "absent")), hgnc = FALSE)
  prior <- metabolite_hierarchy(own, named_cohort(c("citrate", "alanine", "leucine", "peak ")))
  expect_equal(
    split(prior$members$feature, prior$members$term), list(a = c("citrate", "alanine"), b = c("leucine", "peak "))
  )
})

test_that("a hierarchy of names needs no dictionary", {
  local_empty_data_folder()
  own <- hierarchy_prior(list(a = c("x", "absent")), hgnc = FALSE)
  expect_equal(metabolite_hierarchy(own, named_cohort(c("x", "y")))$members$feature, "x")
  expect_equal(hierarchy_layers(metabolite_hierarchy(own, named_cohort("y")), "y", 3), list())
})

test_that("a newer release in the data folder becomes the default", {
  folder <- file.path(local_small_dictionary(), "priors", "reactome_2031-01")
  dir.create(folder)
  writeLines(small_pathways(), file.path(folder, "ChEBI2Reactome_All_Levels.txt"))
  writeLines("R-HSA-1\tR-HSA-2", file.path(folder, "ReactomePathwaysRelation.txt"))
  expect_equal(reactome_prior(features = "metabolites")$name, "Reactome 2031-01")
})
