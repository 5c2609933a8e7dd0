# Usage: Rscript tests/gpu/export-problem.R FILE [COHORT MODEL]
# Writes a model and a study's cohort for machines with no R. Indices count from 0.

library(tfgatenet)
internal <- asNamespace("tfgatenet")
arguments <- c(commandArgs(trailingOnly = TRUE), "prostate", "tf_gatenet('paper')")
file <- arguments[1]

job <- internal$new_job(study_cohort(arguments[2]), eval(str2lang(arguments[3])), 1)
design <- internal$build_design(job, fit_control(), NULL)
replicate <- internal$job_replicates(job, design)[[1]]
graph <- design$graph
blocks <- unname(graph$blocks)
x <- design$encoded
column <- (x$feature - 1) * graph$channels + x$channel - 1
in_order <- order(x$sample, column)

by_block <- function(field) vapply(blocks, function(block) as.numeric(block[[field]]), 0)
one_line_each <- function(name, get) stats::setNames(lapply(blocks, get), paste0(name, seq_along(blocks) - 1))
number_of <- function(field, names) {
  vapply(blocks, function(block) match(c(block[[field]], "")[1], names, nomatch = 0) - 1, 0)
}
kinds <- c("genes", "features", "direct", "masked", "dense", "normalise", "join", "blend", "attend")
block_names <- vapply(blocks, `[[`, "", "name")
settings <- c(
  "gated", "biased", "dropout", "head_weight", "weight_start", "weight_bound", "bias_bound", "cue_bound", "decay",
  "head_decay", "head_sparsity", "head_pace", "first_feature"
)
lines <- c(
  list(
    channels = graph$channels, gate = unlist(graph$gate[c("temperature", "mean_penalty", "entropy_penalty")]),
    summed = as.integer(graph$summed), widths = lengths(lapply(blocks, `[[`, "units")),
    kind = number_of("kind", kinds),
    activation = number_of("activation", c("identity", "tanh", "relu", "sigmoid")),
    shares = number_of("shares", block_names)
  ),
  lapply(stats::setNames(nm = settings), by_block),
  one_line_each("inputs", function(block) match(block$inputs, block_names) - 1L),
  one_line_each("from", function(block) block$from - 1L), one_line_each("to", function(block) block$to - 1L),
  list(
    labels = replicate$labels, train = replicate$train - 1L, validation = replicate$validation - 1L,
    counts = tabulate(x$sample, x$samples), columns = column[in_order], values = x$value[in_order], end = 0
  )
)
dir.create(dirname(file), showWarnings = FALSE, recursive = TRUE)
writeLines(paste(names(lines), vapply(lines, paste, "", collapse = " ")), file)
cat(sprintf("Wrote %s, %.1f MB\n", file, file.size(file) / 1e6))
