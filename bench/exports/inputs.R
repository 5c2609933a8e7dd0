# The inputs of bench/exports.R. "large" is the real input ten times over, under new names.

# Binds each of `calls` in `inputs`, to be evaluated when it is first used.
define <- function(inputs, calls) {
  rlang::env_bind_lazy(inputs, !!!calls, .eval_env = inputs)
}

new_inputs <- function(label, size) {
  inputs <- rlang::env(globalenv(), short = fit_control(epochs = 2), copies = if (size == "large") 10 else 1)
  inputs$sized <- function(small, real, enlarge = identity) {
    switch(size, small = small, real = real, large = enlarge(real))
  }
  suppressMessages(eval(warm_ups[[label]]))
  define(inputs, c(derived_inputs, own_inputs[[label]]))
  inputs
}

# What is loaded once a session is no part of any call.
warm_ups <- alist(
  genomic = list(loadNamespace("Matrix"), reactome_prior()),
  metabolomic = list(lapply(c("glmnet", "MultiAssayExperiment"), loadNamespace), chemical_prior()),
  wide = chemical_prior()
)

own_inputs <- list(
  genomic = alist(
    cohort = sized(example_cohort(), study_cohort("prostate"), more_samples),
    external = sized(simulate_cohort(seed = 2), study_cohort("prostate_external"))
  ),
  panels = alist(
    folder = sized(
      data_path("cbioportal", "gct_msk_2016"), data_path("cbioportal", "breast_msk_2018"), larger_study
    ),
    maf = study_file(folder, "mutations"), calls = study_file(folder, "cna"),
    sheet = study_file(folder, "clinical_sample"), with_follow_up = with_follow_up_times(cohort)
  ),
  metabolomic = alist(
    cohort = sized(
      example_cohort("metabolomic"), annotate_metabolites(study_cohort("gastric"), quiet = TRUE), more_samples
    )
  ),
  wide = alist(
    table = sized(
      workbench_table("ST000899_AN001464.csv.gz"), workbench_table("ST001412_AN002362.csv.gz"), more_columns
    ),
    csv = written(table), mwtab = written_as_mwtab(table), groups = unique(table$group),
    values = as.matrix(data.frame(table[-2], row.names = 1, check.names = FALSE))
  ),
  priors = alist(
    members = sized(tidy(example_cohort()$priors$pathways), tidy(reactome_prior()), more_edges),
    edges = split(members[2:1], members$kind),
    targets = sized(tidy(example_cohort()$priors$regulators), tidy(tf_prior()), more_edges),
    partners = sized(targets, tidy(protein_prior()), more_edges)
  )
)

derived_inputs <- alist(
  samples = sample_table(cohort), channels = names(cohort$assays),
  matrices = sapply(channels[1], feature_matrix, cohort = cohort, sparse = TRUE, simplify = FALSE)
)

more_samples <- function(cohort) {
  bind_cohorts(lapply(1:10, function(copy) {
    cohort$samples[c("sample", "patient")] <- lapply(cohort$samples[c("sample", "patient")], paste, copy)
    cohort
  }))
}

more_edges <- function(edges) {
  copy <- rep(1:10, each = nrow(edges))
  data.frame(from = paste0(edges$from, ".", copy), to = paste0(edges$to, ".", copy), kind = edges$kind)
}

more_columns <- function(table) {
  copies <- lapply(1:10, function(copy) stats::setNames(table[-(1:2)], paste0(names(table)[-(1:2)], "_pos-", copy)))
  do.call(cbind, c(list(table[1:2]), copies))
}

with_follow_up_times <- function(cohort) {
  set.seed(1)
  months <- stats::rexp(nrow(cohort), 1 / 40)
  sample_table(cohort) <- data.frame(sample = rownames(cohort), months = pmin(months, 60), died = months < 60)
  cohort
}

workbench_table <- function(name) {
  cohort <- read_workbench(data_path("workbench", "datatable", name), outcome = NA)
  data.frame(sample = rownames(cohort), group = sample_table(cohort)[[6]], feature_matrix(cohort), check.names = FALSE)
}

larger_study <- function(folder) {
  larger <- tempfile()
  dir.create(larger)
  for (name in c("clinical_sample", "mutations", "gene_panel_matrix", "cna")) {
    file <- study_file(folder, name)
    table <- utils::read.delim(text = grep("^#", readLines(file), invert = TRUE, value = TRUE), check.names = FALSE)
    ids <- intersect(names(table), c("SAMPLE_ID", "PATIENT_ID", "Tumor_Sample_Barcode"))
    table <- if (name == "cna") {
      stats::setNames(table[c(1, rep(2:ncol(table), 10))], c("Hugo_Symbol", outer(names(table)[-1], 1:10, paste0)))
    } else {
      data.table::rbindlist(lapply(1:10, function(copy) replace(table, ids, lapply(table[ids], paste0, copy))))
    }
    written(table, file.path(larger, basename(file)), sep = "\t", quote = FALSE, na = "NA")
  }
  larger
}

study_file <- function(folder, name) {
  list.files(folder, paste0("^data_", name, "(_extended)?\\.txt"), full.names = TRUE, ignore.case = TRUE)
}
