gastric_cohort <- function(call = caller_env()) {
  sheets <- gastric_sheets(setdiff(names(gastric_resources()), c("survival_train", "survival_test")), call)
  parts <- sheets[c("train", "validation", "test", "prognosis_train", "prognosis_test")]
  ids <- lapply(parts, function(sheet) sheet[["sample_id"]] %||% sheet[["Sample"]])
  part <- rep(names(parts), lengths(ids))
  ids <- unlist(ids, use.names = FALSE)

  # Cohort 2's labels are keyed by run and sample, as in "Batch20_511P".
  external <- data.table::tstrsplit(sheets$test_labels[[1]], "_", fixed = TRUE)
  at <- match(ids, c(sheets$discovery$sample_id, external[[2]]))
  is_control <- c(sheets$discovery$type == "N", sheets$test_labels$state == 0)[at]
  is_control[startsWith(part, "prognosis")] <- FALSE
  samples <- tibble::tibble(
    sample = ids,
    study = paste("cohort", c(1, 1, 2, 3, 3)[match(part, names(parts))]),
    outcome = factor(is_control, c(TRUE, FALSE), c("control", "cancer")),
    split = replace(part, !part %in% split_parts, NA),
    batch = sheets$discovery$batch[at],
    run = c(sheets$discovery$Batch, external[[1]])[at],
    stage = sheets$stages$stage[match(ids, sheets$stages$sample_id)]
  )
  gastric_abundances(samples, sheets, parts, call)
}

gastric_survival_cohort <- function(call = caller_env()) {
  sheets <- gastric_sheets(c("prognosis_train", "prognosis_test", "survival_train", "survival_test", "stages"), call)
  ids <- c(sheets$prognosis_train$Sample, sheets$prognosis_test$Sample)
  followed <- do.call(rbind, lapply(sheets[3:4], `[`, c("Sample", "OS", "OS_State")))
  samples <- tibble::tibble(
    sample = ids,
    study = "cohort 3",
    outcome = as_survival(followed$OS, followed$OS_State, call)[match(ids, followed$Sample)],
    split = ifelse(ids %in% sheets$prognosis_test$Sample, "test", "train"),
    stage = sheets$stages$stage[match(ids, sheets$stages$sample_id)]
  )
  gastric_abundances(samples, sheets, sheets[1:2], call)
}

# The cohort of the `samples` whose abundances stand in these `parts` of the `sheets`.
gastric_abundances <- function(samples, sheets, parts, call) {
  metabolites <- setdiff(names(parts[[1]]), c("", "sample_id", "Sample"))
  assays <- abundance_assays(do.call(rbind, lapply(parts, function(sheet) as.matrix(sheet[metabolites]))))
  provenance <- resource_provenance(gastric_resources()[names(sheets)])
  new_cohort(samples, list(feature = metabolites), assays, provenance, call = call)
}

gastric_sheets <- function(names, call) {
  lapply(gastric_resources()[names], read_resource, function(file) {
    readxl::read_xlsx(file, .name_repair = "minimal", progress = FALSE)
  }, call)
}

gastric_resources <- function() {
  from_authors <- function(model, name, bytes, sha256) {
    licence <- if (model == "diagnosis") "MIT licence" else "no licence stated"
    url <- github_file(
      "Yangzi-Chen2023/GC_NC-Res", "20b818cdc1d3d447ccb57e0ca018a305774cb877",
      sprintf("GC_%s_model/Data/%s.xlsx", model, name)
    )
    terms <- sprintf("Plasma metabolomics of Chen, Wang, Zhao et al., Nat Commun 15, 1657 (2024); %s.", licence)
    new_resource(sprintf("gastric/%s/%s.xlsx", model, name), url, bytes, sha256, terms)
  }
  diagnosis <- function(...) from_authors("diagnosis", ...)
  prognosis <- function(...) from_authors("prognosis", ...)
  list(
    train = diagnosis("Xtrain", 564306, "66f672420ad4ed63b957311ef20f7ee199c44f52c05ad98c91e89921de9d3c42"),
    validation = diagnosis("Xtest", 285758, "4b387d58a364aeb67416fca0702ca773fbe3c70d0403811370164fb220900962"),
    test = diagnosis("Xexternal_test", 193668, "25e10fa1da31476b2916a30e17ded72aaa575e90b8618226e1166aba761767eb"),
    test_labels = diagnosis("yexternal_test", 6073, "af47842af4a1640cdca6dfcfa64dc3f96f3d8f8e60b2cde511b374450af06d3e"),
    discovery = diagnosis("discovery_set", 946166, "38a6567c60da3bda1855d11b650e97a10419664a29c436af4cf17bb716d3aff8"),
    stages = diagnosis("cohort_information", 16649, "cdcfe5e84c058392a563aec6e94fb418846eb36a9ee4c9c74ae1a8e0e67d0790"),
    prognosis_train = prognosis("Xtrain", 245061, "fdc116923eb948033c3884ccb8c814100db0cf7d5645de3b269d7e1edc62652b"),
    prognosis_test = prognosis("Xtest", 125368, "5bd22ff8c6f79095cde01d2621597609817e25589905fd10a47ee8f1d397f9a2"),
    survival_train = prognosis("ytrain", 7557, "a89ff77526655159de7ef94a998dfcee2eb2d84e8fb059c7c62fdc4402370446"),
    survival_test = prognosis("ytest", 6260, "d4815f72f270662f57e2bb8736c10553fab632d46dff58d4b73a90c063dc37dd")
  )
}

breast_metabolomics_cohort <- function(call = caller_env()) {
  url <- github_file(
    "mdarmstr/fbd", "577fcbcad743dfe0c3583fc266e06a9b391b5f35", "data_cleaning/Independent/ST000355_AN000580.json"
  )
  resource <- new_resource(
    breast_metabolomics_file, url, 740599,
    "b05ce29c35d558acf8d299ec56fc7033aa374c73238a8929332aa3d050e00e3c",
    paste("Workbench study ST000355 (Xie, University of Hawaii Cancer Center).", workbench_terms)
  )
  read_resource(resource, read_workbench, call)
}
