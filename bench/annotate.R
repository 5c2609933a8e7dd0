# Times annotate_metabolites() and prints its coverage of each study in the data folder.
# Usage: TFGATENET_DATA=<folder with gastric/, workbench/ and priors/> Rscript bench/annotate.R
library(tfgatenet)

data_path <- function(...) file.path(Sys.getenv("TFGATENET_DATA"), ...)
cohort_of <- function(names) as_cohort(matrix(1, 2, length(names), dimnames = list(NULL, names)))
seconds <- function(code) system.time(suppressMessages(code))[["elapsed"]]

cat(sprintf("First call, which prepares the dictionary: %.2f s\n", seconds(annotate_metabolites(cohort_of("citrate")))))

files <- list.files(data_path("workbench", c("mwtab_json", "mwtab_txt", "datatable")), "^ST", full.names = TRUE)
analyses <- sub("\\..*", "", basename(files))
studies <- lapply(stats::setNames(files, analyses)[!duplicated(analyses)], read_workbench, outcome = NA)
gastric <- utils::read.delim(data_path("gastric", "gastric_702x147.tsv.gz"), nrows = 1, check.names = FALSE)
studies <- c(list(gastric = cohort_of(names(gastric)[-(1:6)])), studies)

coverage <- t(vapply(studies, function(cohort) {
  c(metabolites = ncol(cohort), round(annotation_coverage(cohort)$percent[1:2], 1))
}, c(metabolites = 0, reactome = 0, classyfire = 0)))
print(coverage)

# Real names, made distinct by an assay suffix where more are needed than the studies have.
set.seed(1)
known <- unique(unlist(lapply(studies, colnames), use.names = FALSE))
for (n in c(100, 1000, 10000)) {
  names <- if (n <= length(known)) sample(known, n) else paste0(sample(known, n, replace = TRUE), "_pos-", seq_len(n))
  cohort <- cohort_of(names)
  times <- replicate(5, seconds(annotate_metabolites(cohort)))
  cat(sprintf("%5d names: %.2f s (median of 5)\n", n, stats::median(times)))
}
