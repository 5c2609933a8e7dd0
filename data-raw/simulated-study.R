# Writes inst/extdata/simulated_study, a study in cBioPortal's layout. The priors of example_cohort() fit it.
# Run from the package's root, with the package installed: Rscript data-raw/simulated-study.R
library(tfgatenet)

cohort <- simulate_cohort()
folder <- "inst/extdata/simulated_study"
unlink(folder, recursive = TRUE)
dir.create(file.path(folder, "case_lists"), recursive = TRUE)
set.seed(1)

write_table <- function(table, name, ...) {
  data.table::fwrite(table, file.path(folder, name), sep = "\t", quote = FALSE, ...)
}

write_fields <- function(file, ...) {
  fields <- c(cancer_study_identifier = "simulated_study", ...)
  writeLines(paste0(names(fields), ": ", fields), file.path(folder, file))
}

write_meta <- function(name, type, datatype, ..., extension = ".txt.gz") {
  data <- paste0("data_", name, extension)
  write_fields(
    paste0("meta_", name, ".txt"),
    genetic_alteration_type = type, datatype = datatype, ..., data_filename = data
  )
  data
}

write_fields(
  "meta_study.txt",
  type_of_cancer = "other", name = "Simulated study", description = "Made by simulate_cohort(). No real patients."
)

samples <- sample_table(cohort)
clinical <- data.frame(
  PATIENT_ID = sub("S", "P", samples$sample), SAMPLE_ID = samples$sample,
  SAMPLE_TYPE = c("Primary", "Metastasis")[samples$outcome]
)
name <- write_meta("clinical_sample", "CLINICAL", "SAMPLE_ATTRIBUTES", extension = ".txt")
titles <- "#Patient Identifier\tSample Identifier\tSample Type"
writeLines(c(titles, titles, "#STRING\tSTRING\tSTRING", "#1\t1\t1"), file.path(folder, name))
write_table(clinical, name, append = TRUE, col.names = TRUE)

write_fields(
  "case_lists/cases_sequenced.txt",
  stable_id = "simulated_study_sequenced", case_list_name = "Sequenced samples",
  case_list_description = "All samples", case_list_ids = paste(samples$sample, collapse = "\t")
)

# Silent mutations are added for the reader to drop.
events <- which(feature_matrix(cohort, "mutation") > 0, arr.ind = TRUE)
silent <- cbind(sample(nrow(cohort), 200, replace = TRUE), sample(ncol(cohort), 200, replace = TRUE))
maf <- data.frame(
  Hugo_Symbol = colnames(cohort)[c(events[, 2], silent[, 2])],
  Variant_Classification = rep(c("Missense_Mutation", "Silent"), c(nrow(events), nrow(silent))),
  Tumor_Sample_Barcode = rownames(cohort)[c(events[, 1], silent[, 1])]
)
name <- write_meta("mutations", "MUTATION_EXTENDED", "MAF", stable_id = "mutations")
write_table(maf[order(maf$Tumor_Sample_Barcode, maf$Hugo_Symbol), ], name)

calls <- 2 * t(feature_matrix(cohort, "amplification") - feature_matrix(cohort, "deletion"))
name <- write_meta("cna", "COPY_NUMBER_ALTERATION", "DISCRETE", stable_id = "cna")
write_table(data.frame(Hugo_Symbol = rownames(calls), calls, check.names = FALSE), name)
