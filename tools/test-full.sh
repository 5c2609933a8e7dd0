#!/usr/bin/env bash
# Runs the R tests on conda-forge's current R, with the optional packages that an older R cannot have. A skip is a
# failure, except for Bioconductor's packages, which conda-forge does not carry and `make test` covers.
set -euo pipefail
cd "$(dirname "$0")/.."
packages=(
  'base>=4.5' callr cli data.table digest e1071 generics ggplot2 glmnet jsonlite matrix openxlsx parallelly proc ranger
  rcpp rcppeigen readxl rlang rpart sparsem testthat tibble withr xgboost knitr rmarkdown zip survival
  ggfittext ggrepel patchwork
)
bin=$(tools/conda-env.sh r-full "${packages[@]/#/r-}" zlib)
# Inside the environment, so that it goes when that is replaced.
work=$bin/../test-full
mkdir -p "$work/library"

# Packages and objects that another R built would not load in this one.
export R_LIBS=$work/library R_LIBS_USER=$work/library R_LIBS_SITE=$work/library PATH=$bin:$PATH
MAKEFLAGS=-j$(getconf _NPROCESSORS_ONLN)
export MAKEFLAGS
Rscript tools/install-dependencies.R test
tools/build-tarball.sh "$work/tarball" --no-build-vignettes
R CMD INSTALL "$work"/tarball/*.tar.gz >"$work/install.log" 2>&1 || {
  cat "$work/install.log"
  exit 1
}

export TFGATENET_NO_SKIP=true
export TFGATENET_MAY_SKIP='BiocParallel|SummarizedExperiment|MultiAssayExperiment|GenomicRanges|S4Vectors'
Rscript tools/run-tests.R "$@"
