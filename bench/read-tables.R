# Times the metabolomic readers beside data.table::fread() on the same files, and the audit.
# Usage: Rscript bench/read-tables.R [samples] [metabolites]
source("bench/common.R")

given <- as.integer(commandArgs(trailingOnly = TRUE))
n <- c(given, 5000)[1]
p <- c(given[-1], 2000)[1]
use_one_thread()

least_seconds <- function(f) {
  min(replicate(5, {
    gc()
    cpu_seconds(f())
  }))
}

set.seed(1)
ids <- sprintf("S%05d", seq_len(n))
names <- sprintf("metabolite %d", seq_len(p))
group <- sample(c("Control", "Case"), n, replace = TRUE)
values <- matrix(signif(rlnorm(n * p, 5, 3), 7), n, dimnames = list(NULL, names))
values[sample(length(values), length(values) / 50)] <- NA

by_sample <- data.frame(sample = ids, group = group, values, check.names = FALSE)
csv <- written(by_sample)
european <- written(by_sample, sep = ";", dec = ",")
flipped <- written_by_feature(by_sample)
mwtab <- written_as_mwtab(by_sample)

compare <- function(layout, path, read, ...) {
  ours <- least_seconds(function() read(path))
  peer <- least_seconds(function() data.table::fread(path, ...))
  data.frame(layout, megabytes = round(file.size(path) / 1e6), ours, fread = peer, ratio = round(ours / peer, 2))
}
cat(sprintf("%d samples by %d metabolites, CPU seconds on one thread\n", n, p))
print(row.names = FALSE, rbind(
  compare("CSV", csv, function(path) read_cohort(path, "group")),
  compare("semicolons", european, function(path) read_cohort(path, "group"), dec = ","),
  compare("features in rows", flipped, function(path) read_cohort(path, features_in = "rows")),
  compare("mwTab text", mwtab, read_workbench, skip = n + 1, nrows = p)
))
cohort <- read_cohort(csv, "group")
cat(sprintf("audit_cohort(): %.2f s\n", least_seconds(function() audit_cohort(cohort))))
