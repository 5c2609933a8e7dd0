#!/usr/bin/env bash
set -euo pipefail
sources() { git ls-files --cached --others --exclude-standard "$@" | grep -v RcppExports; }
cores=$(getconf _NPROCESSORS_ONLN)

echo "lintr"
sources '*.R' '*.Rmd' | xargs -n 40 -P "$cores" Rscript tools/lint.R

echo "shellcheck"
sources '*.sh' .ci/run configure configure.win cleanup | xargs shellcheck

echo "ruff, mypy"
python_tools=$(tools/conda-env.sh python-lint ruff mypy)
# By default ruff would take src/torch for a Python package of ours.
"$python_tools/ruff" check --config 'src = ["."]' --line-length 120 bench tests/gpu
"$python_tools/mypy" --ignore-missing-imports --disallow-untyped-defs bench/yardstick tests/gpu

echo "clang-format, clang-tidy"
sources '*.cpp' '*.cu' '*.h' | xargs clang-format --dry-run --Werror
read -ra includes < <(Rscript -e 'folders <- vapply(c("Rcpp", "RcppEigen"), function(name) {
  system.file("include", package = name)
}, ""); cat(paste0("-isystem", c(R.home("include"), folders)), "\n")')
flags=(-std=c++17 -Isrc "${includes[@]}" -Wall -Wextra -Werror -Wno-psabi)
tidy() { clang-tidy --quiet "$@" 2> >(grep -v 'warnings generated' >&2); }
export -f tidy
sources '*.cpp' ':!src/torch' | xargs -I{} -P "$cores" bash -c 'tidy "$@"' - {} -- "${flags[@]}"
libtorch=$(tools/conda-env.sh libtorch 'libtorch=2.14=cpu*')/../include
# That check takes LibTorch's Tensor for a misplaced declaration of ours.
tidy --checks=-bugprone-forward-declaration-namespace src/torch/*.cpp -- \
  "${flags[@]}" -std=c++20 -DTFGATENET_CUDA -isystem"$libtorch"{,/torch/csrc/api/include}

echo "compiler warnings in the bindings"
sources ':(glob)src/*.cpp' | xargs -n 1 -P "$cores" g++ -fsyntax-only "${flags[@]}"
