# The coverage by annotate_metabolites() of each study in the data folder.
# Usage: TFGATENET_DATA=<folder with gastric/, workbench/ and priors/> Rscript bench/annotate.R
source("bench/common.R")

cohort_of <- function(names) as_cohort(matrix(1, 2, length(names), dimnames = list(NULL, names)))

files <- list.files(data_path("workbench", c("mwtab_json", "mwtab_txt", "datatable")), "^ST", full.names = TRUE)
analyses <- sub("\\..*", "", basename(files))
studies <- lapply(stats::setNames(files, analyses)[!duplicated(analyses)], read_workbench, outcome = NA)
gastric <- utils::read.delim(data_path("gastric", "gastric_702x147.tsv.gz"), nrows = 1, check.names = FALSE)
studies <- c(list(gastric = cohort_of(names(gastric)[-(1:6)])), studies)

coverage <- t(vapply(studies, function(cohort) {
  c(metabolites = ncol(cohort), round(annotation_coverage(cohort)$percent[1:2], 1))
}, c(metabolites = 0, reactome = 0, classyfire = 0)))
print(coverage)
