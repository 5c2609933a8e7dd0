# The papers' cohorts that are made of cBioPortal studies.

prostate_external_cohort <- function(call = caller_env()) {
  studies <- c(prad_tcga_derived = "prad_tcga_pan_can_atlas_2018", prad_su2c_2019_derived = "prad_su2c_2019")
  extracts <- file.path(data_folder(), "prostate_external", names(studies))
  paths <- if (all(dir.exists(extracts))) extracts else vapply(studies, cached_study, "", call)
  # Each study is of one stage of the disease, and SU2C's table does not say so.
  cohorts <- Map(function(path, stage) {
    cohort <- genomic_cohort(study_inputs(local_study(path, call = call)), exome_options(call))
    cohort$samples$outcome <- factor(rep(stage, nrow(cohort)), unique(sample_types))
    cohort
  }, unname(paths), c("primary", "metastatic"))
  bind_cohorts(unname(cohorts))
}

exome_options <- function(call, ...) {
  c(genomic_options(..., exome = TRUE, call = call), list(unlabelled = TRUE))
}

breast_studies <- c(
  "brca_igr_2015", "brca_tcga_pan_can_atlas_2018", "brca_mbcproject_wagle_2017", "brca_mbcproject_2022"
)

breast_cohort <- function(call = caller_env()) {
  cohorts <- list()
  earlier <- character()
  for (id in breast_studies) {
    study <- local_study(cached_study(id, call), call = call)
    inputs <- study_inputs(study)
    ids <- inputs$table$ids
    stage <- breast_stages(inputs$table, startsWith(id, "brca_mbcproject"))
    cases <- read_case_list(study, study$open, "_cnaseq", "all_cases_with_mutation_and_cna_data")
    if (is.null(cases$ids)) {
      cli::cli_abort("The study {.val {id}} lacks its case list {.file cases_cnaseq.txt}.", call = call)
    }
    cohort <- genomic_cohort(inputs, exome_options(call))
    own <- match(rownames(cohort), ids)
    cohort$samples$outcome <- stage[own]
    cohort$provenance <- bind_provenance(text_provenance(lapply(cases$names, study$open)), cohort$provenance)
    cohorts[[id]] <- drop_samples(cohort, list(
      "neither primary nor metastatic" = which(is.na(stage[own])),
      "an earlier study has it" = which(rownames(cohort) %in% earlier),
      "not on the case list of both assays" = which(!rownames(cohort) %in% cases$ids)
    ))
    earlier <- c(earlier, ids[!is.na(stage)])
  }
  bind_cohorts(cohorts)
}

# The Metastatic Breast Cancer Project also banks its patients' earlier tumours, and labels them by the setting.
breast_stages <- function(table, by_setting) {
  keys <- if (by_setting) c("calcmetsetting", "pathsampleinmetastaticsetting") else "sampletype"
  at <- find_name(names(table$columns), keys)
  if (is.na(at)) {
    abort_file(table$file, "lacks the column {.field {if (by_setting) 'CALC_MET_SETTING' else 'SAMPLE_TYPE'}}.")
  }
  stages <- c(sample_types, metastaticdiseasepresent = "metastatic", nometastaticdiseasepresent = "primary")
  factor(unname(stages[by_level(table$columns[[at]], column_key)]), unique(sample_types))
}

# `reasons` is as for sift_rows().
drop_samples <- function(cohort, reasons) {
  rows <- sift_rows(nrow(cohort), reasons)
  dropped <- new_provenance("sample", rownames(cohort)[rows$dropped], "dropped", rows$reason)
  replace(cohort[rows$kept, ], "provenance", list(bind_provenance(cohort$provenance, dropped)))
}
