#!/bin/sh
# Prints the folders that hold a LibTorch with its headers, one a line. That of R's torch package comes first, since one
# process cannot load two, and then those built with CUDA. LIBTORCH_HOME, if set, is the only place that is looked at.
# With --of-package, it prints only that of the torch package.

of_package() {
  "${R_HOME:-/nonexistent}/bin/Rscript" -e 'folder <- system.file(package = "torch")
    if (nzchar(folder)) writeLines(Sys.getenv("TORCH_HOME", folder))'
}

others() {
  echo "${TORCH_HOME:-}"
  # The conda environment of this R, which need not be active.
  echo "${R_HOME:+${R_HOME%/lib/R}}"
  echo "${CONDA_PREFIX:-}"
  "${PYTHON:-python3}" -c 'import importlib.util as u; print(u.find_spec("torch").submodule_search_locations[0])'
}

usable() {
  while read -r place; do
    if [ -n "$place" ] && [ -f "$place/lib/libtorch.so" ] && [ -f "$place/include/ATen/ATen.h" ]; then
      [ -f "$place/lib/libtorch_cuda.so" ]
      echo "$? $(cd "$place" && pwd)"
    fi
  done | sort -s -k 1,1 | cut -d ' ' -f 2-
}

if [ "${1:-}" = --of-package ]; then
  of_package | usable
elif [ -n "${LIBTORCH_HOME:-}" ]; then
  echo "$LIBTORCH_HOME" | usable
else
  of_package | usable
  others | usable
fi 2>/dev/null | awk '!seen[$0]++'
