local_small_dictionary()

test_that("a name is matched however it is written", {
  citrate <- c(
    "Citric acid", "CITRATE", "citrate_neg-026", "Citric acid , 4TMS", "citric acid (1MEOX) (4TMS)", "citric.acid",
    "citrate [M-H]-", "citrate (2)*", "citrate.1", " citrate\u00a0", "citrate (CIT)", "HMDB00001", "CHEBI:11", "C00001"
  )
  expect_equal(unique(annotation_of(citrate)$chebi), "11")
  ketoglutarate <- paste0(c("\u03b1", "alpha", "a", "\u00e0", ".alpha.", "?"), "-ketoglutarate")
  expect_equal(unique(annotation_of(ketoglutarate)$chebi), "81")
  others <- c("\u03b2-Alanine", "Propanoic acid, 3-amino-", "X3.aminopropionate", "glutathione (oxidized)")
  expect_equal(annotation_of(others)$chebi, c("31", "31", "31", "131"))
})

test_that("each kind of match is reported, with its lineage", {
  table <- annotation_of(c("citrate", "alanine", "GSH", "Carnitine-C6_pos", "PC(34:2)", "leucine/isoleucine", "peak 7"))
  expect_equal(
    table$matched_by, c("name", "stereoisomer", "synonym", "lipid shorthand", "class", "mixture", "unmatched")
  )
  expect_equal(table$chebi, c("11", "21", "121", "91", NA, NA, NA))
  expect_equal(table$superclass, c("Acids", "Acids", "Acids", "Lipids", "Lipids", "Acids", NA))
  expect_equal(table$subclass[5], "Glycerophosphocholines")
  expect_equal(table$chebi_forms[c(1, 6)], c("11 | 12 | 13", "41 | 51"))
})

test_that("an ambiguous name gets its candidates and no compound", {
  table <- annotation_of(c("methylhistidine", "butenedioic acid", "glutathione (GSSG)"))
  expect_equal(unique(table$matched_by), "ambiguous")
  expect_true(all(is.na(table$chebi) & is.na(table$chebi_forms)))
  expect_equal(table$candidates[1], "1-Methylhistidine (HMDB0000006) | 3-Methylhistidine (HMDB0000007)")
  expect_equal(table$subclass[1], "Amino acids")
})

test_that("a name is not matched to a compound that only resembles it", {
  names <- c(
    "D-alanine", "hexanoate", "anhydrocitrate", "alanine-d4", "alanine (13C3)", "A", "citrate (methyl ester)",
    "Alanine-Leucine", "Carnitine-C4", "Carnitine-C18_pos", "2-methylhistidine", "glutathiome",
    "11", "{x}", "(((", "\xff\xfe"
  )
  table <- annotation_of(names)
  expect_equal(table$feature[!is.na(table$chebi_forms)], character())
  expect_match(table$candidates[names == "glutathiome"], "^Glutathione")
})

test_that("every kind of deposited id finds its compound", {
  ids <- list(
    hmdb = "hmdb00004", chebi = "CHEBI:41", refmet = "Leucine", inchi_key = "AAAAAAAAAAAAAA-BBBBBBBBBB-N",
    pubchem = 4e5, kegg = " C00004"
  )
  for (kind in names(ids)) {
    table <- rlang::inject(annotation_of("peak", !!!ids[kind]))
    expect_equal(c(table$matched_by, table$chebi), c(kind, "41"))
  }
  table <- annotation_of(c("an ion", "a new compound", "nothing"), chebi = c("13", "999", "n/a"))
  expect_equal(table$matched_name, c("Citric acid", NA, NA))
  expect_equal(table$chebi, c("13", "999", NA))
})

test_that("ids are weighed against names", {
  table <- annotation_of(
    c("methylhistidine", "glutamate", "citrate", "alanine", "leucine-d3", "peak"),
    hmdb = c("HMDB00007", "HMDB00011", "HMDB00002", NA, "HMDB00004", NA), pubchem = c(NA, NA, NA, 1e5, NA, 1e5),
    kegg = c(NA, NA, NA, NA, NA, "C00002")
  )
  expect_equal(table$matched_by, c("hmdb", "stereoisomer", "conflict", "stereoisomer", "unmatched", "conflict"))
  expect_equal(table$chebi, c("71", "101", NA, "21", NA, NA))
})

test_that("a metabolite's annotation does not depend on the others", {
  names <- c("citrate", "-alanine", "leucine/isoleucine", "PC(34:2)", "GSH (GSH)", "peak", "methylhistidine", "alanin")
  expect_equal(do.call(rbind, lapply(names, annotation_of)), annotation_of(names))
})

test_that("columns that came with the data are kept", {
  table <- annotation_of(c("citrate", "peak"), class = c("mine", "too"), chebi = c("CHEBI:12", NA))
  expect_equal(table$deposited_class, c("mine", "too"))
  expect_equal(table$deposited_chebi, c("CHEBI:12", NA))
})

test_that("corrections replace the automatic match and outlast a second call", {
  corrections <- data.frame(
    Feature = c("a", "b", "c", "citrate", "alanine"), hmdb = c("HMDB0000001", "", NA, NA, NA),
    name = c(NA, "leucine", NA, NA, NA), chebi = c(NA, NA, 999, NA, NA), subclass = c(NA, NA, "amino acids", NA, NA)
  )[-5, ]
  cohort <- annotate_metabolites(named_cohort(c("a", "b", "c ", "citrate", "alanine")), corrections, quiet = TRUE)
  table <- feature_table(cohort)
  expect_equal(table$chebi, c("11", "41", "999", NA, "21"))
  expect_equal(table$class, c(rep("Carboxylic acids", 3), NA, "Carboxylic acids"))
  expect_equal(table$matched_by, c(rep("correction", 4), "stereoisomer"))
  expect_identical(expect_silent(annotate_metabolites(cohort)), cohort)
  expect_identical(annotate_metabolites(cohort, corrections, quiet = TRUE), cohort)
})

test_that("in an edited feature table only the changed cells count", {
  cohort <- named_cohort(c("citrate", "glutamate", "methylhistidine", "GSH"), hmdb = c(NA, "HMDB00011", NA, NA))
  cohort <- annotate_metabolites(cohort, quiet = TRUE)
  file <- withr::local_tempfile()
  utils::write.csv(feature_table(cohort), file)
  edited <- utils::read.csv(file)
  edited$chebi[1] <- 91
  edited$matched_hmdb[3] <- "HMDB0000007"
  corrected <- annotate_metabolites(cohort, edited, quiet = TRUE)
  table <- feature_table(corrected)
  expect_equal(table$chebi, c("91", "101", "71", "121"))
  expect_equal(table$class[1], "Fatty Acyls")
  expect_equal(table$matched_by == "correction", c(TRUE, FALSE, TRUE, FALSE))
  expect_identical(annotate_metabolites(corrected, edited, quiet = TRUE), corrected)
})

test_that("a correction that cannot be applied is refused", {
  correct <- function(...) annotation_of("{a}", corrections = data.frame(...))
  expect_error(correct(feature = "b", chebi = 1), "cohort lacks")
  expect_error(correct(feature = "{a}", id = 1), "any of")
  expect_error(correct(feature = "{a}", chebi = 1:2), "Repeated")
  expect_error(correct(feature = "{a}", chebi = "eleven"), "malformed")
  expect_error(correct(feature = "{a}", name = "methylhistidine"), "no single compound")
  expect_error(correct(feature = "{a}", class = "Amino acids"), "class that ClassyFire lacks")
  expect_error(correct(feature = "{a}", superclass = "Lipids", subclass = "Amino acids"), "two ClassyFire lineages")
  expect_error(annotate_metabolites(as_cohort(list(mutation = cbind(TP53 = 0:1)))), "needs a metabolomic")
})

test_that("coverage counts the metabolites of each branch", {
  cohort <- named_cohort(c("citrate", "alanine", "GSH", "new", "peak"), chebi = c(NA, NA, NA, 999, NA))
  coverage <- annotation_coverage(cohort)
  expect_equal(coverage$annotation, c("pathway", "structure", "both", "pathway_only", "structure_only", "neither"))
  expect_equal(coverage$metabolites, c(3, 3, 2, 1, 1, 1))
  expect_equal(coverage$percent, 20 * coverage$metabolites)
  expect_message(annotate_metabolites(cohort), "3 (60.0%) in Reactome", fixed = TRUE)
})
