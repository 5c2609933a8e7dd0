# nolint start: object_usage_linter. The linter does not see testthat's helpers.
# ChEBI's flat files, with `links` as conjugates beside a link of another kind.
mirror_chebi <- function(root, links, code = "is_conjugate_acid_of") {
  write_gz(
    c("id\tcode\tallow_cycles\tdescription", "5\tis_a\tfalse\tis a", paste0("6\t", code, "\ttrue\t")),
    mirror_path(root, chebi_resource("", "relation_type.tsv.gz", NA)$url)
  )
  write_gz(
    c(
      "id\trelation_type_id\tinit_id\tfinal_id\tstatus_id\tevidence_accession\tevidence_source_id",
      "1\t5\t30769\t16977\t1\t\t", paste(2, 6, links[[1]], links[[2]], 1, "", "", sep = "\t")
    ),
    mirror_path(root, compound_resources()$conjugates$url)
  )
}

published_cohorts <- function() {
  gastric <- names(utils::read.delim(data_path("gastric", "gastric_702x147.tsv.gz"), nrows = 1, check.names = FALSE))
  list(
    gastric = named_cohort(gastric[-(1:6)]),
    breast_ST000355 = read_workbench(data_path("workbench", "mwtab_json", "ST000355_AN000580.json"))
  )
}
# nolint end

test_that("ChEBI's relations are reduced to conjugates, and another layout is refused", {
  root <- withr::local_tempdir()
  local_empty_data_folder()
  local_mirror(root)
  conjugates <- compound_resources()$conjugates
  mirror_chebi(root, list(1, 2), code = "renamed")
  expect_error(suppressMessages(resource_file(conjugates)), "layout may have changed")

  withr::local_envvar(TFGATENET_DATA = withr::local_tempdir())
  mirror_chebi(root, list(1, 2))
  expect_equal(
    utils::read.delim(suppressMessages(resource_file(conjugates))), data.frame(chebi_id = 1L, related_chebi_id = 2L)
  )
})

test_that("the papers' cohorts are covered better than by a plain lookup, and agree with the reference", {
  skip_without_data()
  plain_lookup <- list(gastric = c(58.5, 76.9), breast_ST000355 = c(46.1, 74.3))
  cohorts <- lapply(published_cohorts(), annotate_metabolites, quiet = TRUE)
  for (name in names(cohorts)) {
    expect_true(all(annotation_coverage(cohorts[[name]])$percent[1:2] > plain_lookup[[name]]))
    table <- feature_table(cohorts[[name]])
    reference <- utils::read.delim(data_path("priors", "annotation", paste0(name, "_annotation.tsv")), quote = "")
    classed <- !is.na(table$class) & reference$class != ""
    expect_equal(table$class[classed], reference$class[classed])
  }
})

test_that("HMDB's misleading synonyms and ids give no wrong compound", {
  skip_without_data()
  expected <- c(
    "cholic acid" = "Cholic acid", "hexadecanoic acid" = "Palmitic acid", "glucose" = "D-Glucose",
    "4-hydroxyphenylacetate" = "p-Hydroxyphenylacetic acid", "Ala-Leu" = "Alanylleucine", "cGMP" = "Cyclic GMP",
    "NR" = NA, "Glc" = NA, "vitamin D" = NA, "L-glucose" = NA, "dimethylarginine" = NA, "CE(20:4)" = NA,
    "hexose" = NA, "2-hydroxylaurate" = NA, "D-citrulline" = NA, "dodecenoate" = NA, "Cysteine-Glutathione" = NA
  )
  expect_equal(annotation_of(names(expected))$matched_name, unname(expected))
  expect_true(all(c(names(lipid_heads), amino_acid_subclass) %in% compound_dictionary()$chemont$name))
})

test_that("an empty data folder is filled from the public addresses, with their terms", {
  skip_without_data()
  cohort <- published_cohorts()$gastric
  annotated <- annotate_metabolites(cohort, quiet = TRUE)
  reactome <- reactome_prior("2024-09", "metabolites")

  root <- withr::local_tempdir()
  files <- c(compound_resources(), metabolite_reactome_resources("2024-09"))
  for (resource in files[c("names", "classes", "synonyms", "refmet")]) {
    file.copy(data_path(resource$path), mirror_path(root, resource$url))
  }
  for (resource in files[c("chemont", "relations")]) {
    copy_bytes(gzfile(data_path(resource$path), "rb"), file(mirror_path(root, resource$url), "wb"))
  }
  mirror_chebi(root, utils::read.delim(data_path(files$conjugates$path)))
  sets <- vapply(split(sub("CHEBI:", "", reactome$members$feature), reactome$members$term), paste, "", collapse = "\t")
  labels <- reactome$terms$label[match(names(sets), reactome$terms$term)]
  writeLines(paste(names(sets), labels, sets, "", "", sep = "\t"), mirror_path(root, files$compounds$url))

  local_empty_data_folder()
  local_mirror(root)
  messages <- capture_messages(downloaded <- annotate_metabolites(cohort))
  expect_identical(downloaded, annotated)
  expect_length(grep("commercial\\s+use\\s+or\\s+redistribution", messages), 4)
  fetched <- reactome_prior(features = "metabolites")
  expect_equal(fetched$terms, reactome$terms)
  expect_setequal(do.call(paste, fetched$members), do.call(paste, reactome$members))
})
