# Usage: Rscript tests/gpu/export-problem.R FILE
# Writes the paper's TF-GateNet and the prostate cohort for machines with no R. Indices count from 0.

library(tfgatenet)
internal <- asNamespace("tfgatenet")
file <- commandArgs(trailingOnly = TRUE)

job <- internal$new_job(study_cohort("prostate"), tf_gatenet("paper"), 1)
design <- internal$build_design(job, fit_control(), NULL)
replicate <- internal$job_replicates(job, design)[[1]]
graph <- design$graph
blocks <- unname(graph$blocks)
x <- design$encoded
column <- (x$feature - 1) * graph$channels + x$channel - 1
in_order <- order(x$sample, column)

by_block <- function(field) vapply(blocks, function(block) as.numeric(block[[field]]), 0)
ends <- function(end) {
  stats::setNames(lapply(blocks, function(block) block[[end]] - 1L), paste0(end, seq_along(blocks) - 1))
}
settings <- c("dropout", "head_weight", "weight_bound", "cue_bound", "decay", "head_decay")
lines <- c(
  list(
    channels = graph$channels, gate = unlist(graph$gate[c("temperature", "mean_penalty", "entropy_penalty")]),
    widths = lengths(lapply(blocks, `[[`, "units"))
  ),
  lapply(stats::setNames(nm = settings), by_block), ends("from"), ends("to"),
  list(
    labels = replicate$labels, train = replicate$train - 1L, validation = replicate$validation - 1L,
    counts = tabulate(x$sample, x$samples), columns = column[in_order], values = x$value[in_order], end = 0
  )
)
dir.create(dirname(file), showWarnings = FALSE, recursive = TRUE)
writeLines(paste(names(lines), vapply(lines, paste, "", collapse = " ")), file)
cat(sprintf("Wrote %s, %.1f MB\n", file, file.size(file) / 1e6))
