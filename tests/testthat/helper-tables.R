# A file of these lines.
local_lines <- function(..., name = "table.csv", env = parent.frame()) {
  local_bytes(paste0(enc2utf8(c(...)), "\n", collapse = ""), name = name, env = env)
}

# A small study with awkward ids and names, gaps and zeros.
random_plasma <- function(seed) {
  withr::local_seed(seed)
  n <- sample(4:9, 1)
  ids <- sample(c("007", "7", "1E5", "S 1", "QC-2", "\u00e9a", "12", "x;y", "P,3", "100000"), n)
  names <- c("alanine", "1,3-diol", "\u03b2-alanine", "PC(16:0/18:1)", "5\"-adduct #2", "NA", "a;b")
  names <- sample(names, sample(2:6, 1))
  values <- matrix(signif(stats::rlnorm(n * length(names), 0, 4), 6), n, dimnames = list(ids, names))
  values[sample(length(values), 3)] <- c(0, NA, -0.25)
  values[1, 1] <- 0.5
  list(
    values = values, group = sample(rep_len(c("Control", "Case"), n)), patient = paste0("P", sample(5, n, TRUE)),
    cells = replace(matrix(sprintf("%.15g", values), n), is.na(values), sample(c("", "ND", "n/a", "<LOD"), 1))
  )
}

expect_plasma <- function(cohort, study, patients = TRUE) {
  testthat::expect_equal(feature_matrix(cohort), study$values, tolerance = 1e-12)
  testthat::expect_identical(sample_table(cohort)$outcome, factor(study$group, c("Control", "Case")))
  if (patients) {
    testthat::expect_identical(sample_table(cohort)$patient, study$patient)
  }
}

delimited <- function(cells, delimiter = "\t") {
  special <- delimiter != "\t" & grepl("[,;\"]", cells)
  cells[special] <- paste0("\"", gsub("\"", "\"\"", cells[special]), "\"")
  apply(cells, 1, paste, collapse = delimiter)
}

# `described` are the sample rows without their tag, and `data` the rows between START and END.
mwtab_lines <- function(described, data = NULL, more = NULL, study = "ST999001", analysis = "AN999001") {
  c(
    sprintf("#METABOLOMICS WORKBENCH STUDY_ID:%s ANALYSIS_ID:%s", study, analysis),
    "#SUBJECT_SAMPLE_FACTORS:\tSUBJECT\tSAMPLE\tFACTORS\tAdditional sample data",
    paste0("SUBJECT_SAMPLE_FACTORS   \t", described),
    if (!is.null(data)) c("#MS_METABOLITE_DATA", "MS_METABOLITE_DATA_START", data, "MS_METABOLITE_DATA_END"),
    more, "#END"
  )
}

two_samples <- c("-\tS1\tGroup:Case", "-\tS2\tGroup:Control")

as_json <- function(x) {
  as.character(jsonlite::toJSON(x, auto_unbox = TRUE, digits = NA, na = "null", pretty = TRUE))
}

# The files of one study in each layout.
workbench_layouts <- function(study) {
  ids <- rownames(study$values)
  names <- colnames(study$values)
  factors <- paste0("Site:A | Group:", study$group)
  matrix <- delimited(rbind(c("Samples", ids), c("Factors", factors), cbind(names, t(study$cells))))
  described <- rev(paste(study$patient, ids, factors, "Note=pH=7; Run=2", sep = "\t"))
  by_sample <- lapply(seq_along(names), function(k) as.list(stats::setNames(study$cells[, k], ids)))
  samples <- Map(function(subject, id, group) {
    list(`Subject ID` = subject, `Sample ID` = id, Factors = list(Site = "A", Group = group))
  }, study$patient, ids, study$group, USE.NAMES = FALSE)
  data <- lapply(seq_along(names), function(k) c(list(Metabolite = names[k]), as.list(study$values[, k])))
  numbered <- function(...) stats::setNames(Map(list, ...), seq_along(..1))
  list(
    text = list(mwtab_lines(described, matrix)),
    results = list(mwtab_lines(described, more = "MS:MS_RESULTS_FILE  \t2.txt\tUNITS:area"), matrix[-2]),
    json = list(as_json(list(SUBJECT_SAMPLE_FACTORS = samples, NMR_METABOLITE_DATA = list(Data = data)))),
    rest = list(
      as_json(numbered(local_sample_id = ids, factors = factors)),
      as_json(numbered(metabolite_name = names, analysis_id = "AN999001", DATA = by_sample))
    ),
    matrix = list(matrix),
    table = list(delimited(rbind(c("Samples", "Class", names), cbind(ids, factors, study$cells)), ","))
  )
}
