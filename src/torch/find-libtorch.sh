#!/bin/sh
# Prints the folders that hold a LibTorch with its headers, one a line, those built with CUDA first.
# LIBTORCH_HOME, if set, is the only place that is looked at.

places() {
  if [ -n "${LIBTORCH_HOME:-}" ]; then
    echo "$LIBTORCH_HOME"
    return
  fi
  echo "${TORCH_HOME:-}"
  if [ -n "${R_HOME:-}" ]; then
    "$R_HOME/bin/Rscript" -e 'writeLines(system.file(package = "torch"))'
    # The conda environment of this R, which need not be active.
    echo "${R_HOME%/lib/R}"
  fi
  echo "${CONDA_PREFIX:-}"
  "${PYTHON:-python3}" -c 'import importlib.util as u; print(u.find_spec("torch").submodule_search_locations[0])'
}

places 2>/dev/null | while read -r place; do
  if [ -n "$place" ] && [ -f "$place/lib/libtorch.so" ] && [ -f "$place/include/ATen/ATen.h" ]; then
    [ -f "$place/lib/libtorch_cuda.so" ]
    echo "$? $(cd "$place" && pwd)"
  fi
done | sort -s -k 1,1 | cut -d ' ' -f 2- | awk '!seen[$0]++'
