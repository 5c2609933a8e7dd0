#!/usr/bin/env bash
set -euo pipefail
sources() { git ls-files --cached --others --exclude-standard "$@" | grep -v RcppExports; }
cores=$(getconf _NPROCESSORS_ONLN)

echo "lintr"
sources '*.R' '*.Rmd' | xargs -n 40 -P "$cores" Rscript tools/lint.R

echo "shellcheck"
sources '*.sh' .ci/run | xargs shellcheck

echo "ruff, mypy"
python_tools=$(tools/conda-env.sh python-lint ruff mypy)
"$python_tools/ruff" check --line-length 120 bench
"$python_tools/mypy" --ignore-missing-imports --disallow-untyped-defs bench/yardstick

echo "clang-format, clang-tidy"
sources '*.cpp' '*.h' | xargs clang-format --dry-run --Werror
read -ra includes < <(Rscript -e 'folders <- vapply(c("Rcpp", "RcppEigen"), function(name) {
  system.file("include", package = name)
}, ""); cat(paste0("-isystem", c(R.home("include"), folders)), "\n")')
flags=(-std=c++17 -Isrc "${includes[@]}" -Wall -Wextra -Werror -Wno-psabi)
sources '*.cpp' | xargs -I{} -P "$cores" clang-tidy --quiet {} -- "${flags[@]}" 2> >(grep -v 'warnings generated' >&2)

echo "compiler warnings in the bindings"
sources ':(glob)src/*.cpp' | xargs -n 1 -P "$cores" g++ -fsyntax-only "${flags[@]}"
