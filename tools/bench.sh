#!/usr/bin/env bash
# Runs every benchmark. They read the real cohorts from TFGATENET_DATA.
set -euo pipefail
PYTHON=${PYTHON:-$(tools/conda-env.sh pytorch pytorch-cpu pandas scikit-learn)/python}
export PYTHON
for script in bench/*.R; do
  if [ "$script" != bench/common.R ]; then
    echo "== $script"
    Rscript "$script"
  fi
done
