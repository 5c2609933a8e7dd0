# The R side of tools/test-slurm.sh. Its argument is a folder that the nodes share.
library(tfgatenet)
work <- commandArgs(trailingOnly = TRUE)
template <- file.path(work, "slurm.tmpl")
writeLines(c(
  "#!/bin/sh",
  "#SBATCH --job-name=<%= job.name %>",
  "#SBATCH --output=<%= log.file %>",
  "#SBATCH --cpus-per-task=1",
  "Rscript -e 'batchtools::doJobCollection(\"<%= uri %>\")'"
), template)
slurm <- BiocParallel::BatchtoolsParam(
  2, "slurm",
  template = template, registryargs = BiocParallel::batchtoolsRegistryargs(file.dir = file.path(work, "registry"))
)
models <- list(network = tf_gatenet(), pnet = pnet(), forest = baseline_model("forest"))
compare <- function(...) benchmark_models(example_cohort(), models, seeds = 1:3, folds = 3, ...)
checkpoint <- file.path(work, "checkpoint")
stopifnot(identical(compare(BPPARAM = slurm, checkpoint = checkpoint), compare()))
cat("Identical on Slurm and on threads:", length(list.files(checkpoint, "^replicate")), "replicates.\n")
