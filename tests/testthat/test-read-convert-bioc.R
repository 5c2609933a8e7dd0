skip_if_not_installed("MultiAssayExperiment")

experiment <- SummarizedExperiment::SummarizedExperiment
s4_table <- S4Vectors::DataFrame

# RaggedExperiment is not packaged for Debian. This has its slots, and the methods of it that are used.
ragged_stand_in <- function(by_sample, rows = seq_len(sum(lengths(by_sample))), env = parent.frame()) {
  where <- new.env()
  methods::setPackageName(".GlobalEnv", where)
  methods::setClass("RaggedExperiment", representation(assays = "GRangesList", rowidx = "integer"), where = where)
  methods::setAs("RaggedExperiment", "GRangesList", function(from) from@assays, where = where)
  methods::setMethod(SummarizedExperiment::rowRanges, "RaggedExperiment", where = where, function(x, ...) {
    unlist(x@assays, use.names = FALSE)[x@rowidx]
  })
  withr::defer(methods::removeClass("RaggedExperiment", where = where), env)
  methods::new("RaggedExperiment", assays = by_sample, rowidx = rows)
}

# As cBioPortalData() builds it: a row a position, classes joined by ";", and one row of colData a patient.
portal_study <- function(genes = c("TP53", "AR"), further = TRUE, metadata = list()) {
  ids <- c("P1-T", "P1-M", "P2-T", "P3-T")
  classes <- matrix(NA_character_, 3, 3, dimnames = list(genes[c(1, 1, 2)], ids[1:3]))
  classes[c(1, 2, 4, 9)] <- c("Missense_Mutation", "Silent;Nonsense_Mutation", "Splice_Site", "Silent")
  calls <- matrix(c(0, 0, -2, 2, NA, 1, 0, 2), 2, dimnames = list(genes, ids))
  clinical <- s4_table(
    patientId = c("P1", "P2", "P3"), sampleId = ids[-2], SAMPLE_TYPE = "Primary", row.names = c("P1", "P2", "P3")
  )
  if (further) {
    metastasis <- s4_table(patientId = "P1", sampleId = "P1-M", SAMPLE_TYPE = "Metastasis")
    S4Vectors::metadata(clinical)$duplicated <- metastasis
  }
  experiments <- list(
    x_linear_CNA = experiment(calls + 0.3),
    x_mutations = experiment(classes, rowRanges = GenomicRanges::GRanges(c("17:5", "17:9", "X:2"))),
    x_cna = experiment(calls, rowData = s4_table(hugoGeneSymbol = c("TP53", "AR")))
  )
  columns <- lapply(experiments, colnames)
  map <- s4_table(assay = factor(rep(names(columns), lengths(columns))), colname = unlist(columns, use.names = FALSE))
  map$primary <- substr(map$colname, 1, 2)
  MultiAssayExperiment::MultiAssayExperiment(experiments, clinical, map[c(1, 3, 2)], metadata = metadata)
}

test_that("a cBioPortalData study follows the readers' rules", {
  cohort <- as_cohort(portal_study(), sequenced = "P3-T")
  cells <- function(...) matrix(c(...), 4, dimnames = list(c("P1-T", "P1-M", "P2-T", "P3-T"), c("AR", "TP53")))
  expect_identical(feature_matrix(cohort, "mutation"), cells(0, 0, 0, 0, 2, 1, 0, 0))
  expect_identical(feature_matrix(cohort, "amplification"), cells(0, 1, 0, 1, 0, 0, NA, 0))
  expect_identical(feature_matrix(cohort, "deletion"), cells(0, 0, 0, 0, 0, 1, NA, 0))
  expect_identical(as.character(sample_table(cohort)$outcome), c("primary", "metastatic", "primary", "primary"))
  expect_identical(sample_table(cohort)$patient, c("P1", "P1", "P2", "P3"))
  expect_identical(rownames(as_cohort(portal_study())), c("P1-T", "P1-M", "P2-T"))
  expect_identical(as_cohort(portal_study(c("7157", "367")), sequenced = "P3-T")$assays, cohort$assays)
  expect_error(as_cohort(portal_study(), experiments = c(copy_number = "x_linear_CNA")), "not a discrete table")
  expect_error(as_cohort(portal_study(), experiments = "rna"), "Choose `experiments` among")
  expect_identical(names(as_cohort(portal_study()[["x_cna"]], NA)$assays), c("amplification", "deletion"))
  expect_warning(as_cohort(portal_study(c("7157", "367"))[["x_mutations"]], NA), "hugoGeneSymbol")
})

test_that("a sample never inherits the label of its patient's other sample", {
  samples <- sample_table(as_cohort(portal_study(further = FALSE)))
  expect_identical(as.character(samples$outcome), c("primary", NA, "primary"))
  expect_identical(samples$patient, c("P1", "P1", "P2"))
})

test_that("a packaged study's panel matrix is used", {
  panels <- s4_table(SAMPLE_ID = c("P1-T", "P1-M", "P2-T"), mutations = c("small", "large", "small"))
  channel <- as_cohort(portal_study(metadata = list(gene_panel_matrix = panels)))$assays$mutation
  expect_identical(vapply(channel$panels, `[[`, "", "id")[channel$panel], panels$mutations)
})

test_that("ragged mutations are counted by sample", {
  ranges <- GenomicRanges::GRanges(
    c(TP53 = "17:5", TP53 = "17:5", AR = "X:2", AR = "X:7"),
    Variant_Classification = "Missense_Mutation", Mutation_Status = c("Somatic", "Somatic", "Germline", NA)
  )
  names(ranges) <- c("TP53", "TP53", "AR", "AR")
  by_sample <- S4Vectors::split(ranges, c("a", "a", "a", "b"))
  maf <- experiment_maf(ragged_stand_in(by_sample), c("a", "b"))
  cohort <- genomic_cohort(list(mutations = memory_table(maf, "maf", NULL)), genomic_options())
  expect_identical(feature_matrix(cohort), matrix(c(0, 1, 1, 0), 2, dimnames = list(c("a", "b"), c("AR", "TP53"))))
  expect_identical(experiment_maf(ragged_stand_in(by_sample, 3:4), c("a", "b"))$Hugo_Symbol, c("AR", "AR"))
})

test_that("experiments with their own column names meet in the patient", {
  counts <- matrix(c(2, 0), 1, dimnames = list("TP53", c("m1", "m2")))
  calls <- matrix(c(2, 0), 1, dimnames = list("TP53", c("c2", "c1")))
  map <- s4_table(
    assay = factor(rep(c("Mutations", "gistict"), each = 2)), primary = c("a", "b", "b", "a"),
    colname = c("m1", "m2", "c2", "c1")
  )
  clinical <- s4_table(stage = factor(c("late", "early"), c("late", "early")), row.names = c("a", "b"))
  study <- MultiAssayExperiment::MultiAssayExperiment(list(Mutations = counts, gistict = calls), clinical, map)
  cohort <- as_cohort(study, "stage")
  expect_identical(feature_matrix(cohort, "mutation")[, 1], c(a = 2, b = 0))
  expect_identical(feature_matrix(cohort, "amplification")[, 1], c(a = 0, b = 1))
  expect_identical(sample_table(cohort)$outcome, clinical$stage)
})

# As metabolomicsWorkbenchR builds it for a study id.
workbench_analysis <- function(name, values) {
  ids <- names(values)
  experiment(
    list(data.frame(as.list(values), row.names = "ME1")),
    rowData = s4_table(metabolite_name = name, metabolite_id = "ME1", refmet_name = toupper(name)),
    colData = s4_table(
      local_sample_id = ids, study_id = "ST999001", Group = factor(c(S1 = "Case ", S2 = "Control ")[ids]),
      row.names = ids
    ),
    metadata = list(data_source = "Metabolomics Workbench", study_id = "ST999001")
  )
}

test_that("metabolomicsWorkbenchR's analyses are joined, with the control as reference", {
  analyses <- list(
    AN1 = workbench_analysis("urate", c(S1 = 1, S2 = 2)), AN2 = workbench_analysis("urea", c(S2 = 4, S1 = 3))
  )
  both <- MultiAssayExperiment::MultiAssayExperiment(analyses, SummarizedExperiment::colData(analyses$AN1))
  for (cohort in list(as_cohort(analyses), as_cohort(both))) {
    expect_identical(feature_matrix(cohort), cbind(urate = c(S1 = 1, S2 = 2), urea = c(3, 4)))
    expect_identical(sample_table(cohort)$outcome, factor(c("Case", "Control"), c("Control", "Case")))
    expect_identical(feature_table(cohort)$refmet, c("URATE", "UREA"))
  }
  expect_error(as_cohort(analyses$AN1, assay = "log"), "no `assay`")
})

test_that("a query by analysis has numbers as text, and empty rows at its end", {
  by_analysis <- experiment(
    list(data.frame(S1 = c(" 1.5", NA), S2 = c("10.0", NA))),
    rowData = s4_table(metabolite = c("urate", "NA")),
    colData = s4_table(Group = c("no", "yes"), row.names = c("S1", "S2")),
    metadata = list(data_source = "Metabolomics Workbench")
  )
  expect_identical(feature_matrix(as_cohort(by_analysis)), matrix(c(1.5, 10), dimnames = list(c("S1", "S2"), "urate")))
})

test_that("a cohort survives the way there and back, and a subset of it too", {
  contents <- function(cohort) {
    matrices <- lapply(names(cohort$assays), feature_matrix, cohort = cohort)
    c(unclass(cohort)[c("samples", "features", "priors", "curated", "provenance")], matrices)
  }
  counts <- matrix(c(1, 0, 2, 0, NA, 0), 3, dimnames = list(c("a", "b", "c"), c("TP53", "AR")))
  genomic <- as_cohort(list(mutation = counts, deletion = counts[, 1, drop = FALSE] > 0), c(1.5, 2, 3), exome = TRUE)
  plasma <- random_plasma(1)
  plasma <- as_cohort(data.frame(sample = rownames(plasma$values), age = 1, plasma$values), factor(plasma$group))
  for (cohort in list(genomic, plasma, example_cohort())) {
    for (sparse in c(FALSE, TRUE)) {
      there <- as_summarized_experiment(cohort, sparse)
      expect_equal(contents(as_cohort(there)), contents(cohort))
      expect_equal(contents(as_cohort(there[2:1, 3:2])), contents(cohort[3:2, 2:1]))
    }
  }
  expect_null(as_cohort(as_summarized_experiment(genomic))$assays$mutation$panels[[1]]$covers)
  filled <- as_summarized_experiment(genomic)
  SummarizedExperiment::assay(filled, "deletion")["AR", ] <- 0
  expect_identical(feature_matrix(as_cohort(filled), "deletion")[, "AR"], c(a = 0, b = 0, c = 0))
})
