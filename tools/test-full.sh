#!/usr/bin/env bash
# Runs the R tests on conda-forge's current R, with LibTorch, nvcc and the optional packages that an older R cannot have,
# and then the GPU check on the host. A skip is a failure, except for Bioconductor's packages, which conda-forge does not
# carry and `make test` covers. With an argument, only the R test files that match it are run.
set -euo pipefail
cd "$(dirname "$0")/.."
packages=(
  'base>=4.5' callr cli data.table digest e1071 generics ggplot2 glmnet htmltools jsonlite matrix openxlsx parallelly
  proc ranger rcpp rcppeigen readxl rlang rpart sparsem testthat tibble withr xgboost knitr rmarkdown zip survival
  ggfittext ggrepel patchwork
)
bin=$(tools/conda-env.sh r-full "${packages[@]/#/r-}" zlib 'libtorch=2.14=cpu*' cuda-nvcc=13.0 cuda-cuobjdump)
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
grep '^tfgatenet:' "$work/install.log"
for architecture in sm_75 sm_80 sm_90 sm_100 sm_120; do
  cuobjdump --list-elf "$work/library/tfgatenet/libs/tfgatenet_torch.so" | grep "$architecture"
done

export TFGATENET_NO_SKIP=true
export TFGATENET_MAY_SKIP='BiocParallel|SummarizedExperiment|MultiAssayExperiment|GenomicRanges|S4Vectors|org.Hs.eg.db'
Rscript tools/run-tests.R "$@"

if [ $# -eq 0 ]; then
  Rscript tests/gpu/export-problem.R build/gpu-problem.txt
  # Under AddressSanitizer, an index out of bounds in a kernel stops the run. LibTorch never frees its registries.
  PYTHON=$(tools/conda-env.sh pytorch pytorch-cpu pandas scikit-learn)/python CXX=$(R CMD config CXX17) \
  LIBTORCH_HOME=$bin/.. SANITIZE=address ASAN_OPTIONS=detect_leaks=0 tools/gpu-check.sh --on-host
fi
