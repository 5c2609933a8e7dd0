#!/usr/bin/env bash
# Installs what the studies need, and runs studies/run.R with these arguments.
set -euo pipefail
cd "$(dirname "$0")"
Rscript ../tools/install-dependencies.R run
cd ..
if ! Rscript -e 'quit(status = !nzchar(system.file(package = "xgboost")))'; then
  # CRAN's xgboost needs R 4.3, and conda-forge keeps builds for older versions.
  version=$(Rscript -e 'cat(format(getRversion()[, 1:2]))')
  bin=$(tools/conda-env.sh xgboost "r-base=$version" 'r-xgboost=*=cpu*')
  # That package alone: the others of its library would hide this R's own.
  mkdir -p build/studies/library
  ln -sfn "$bin/../lib/R/library/xgboost" build/studies/library/xgboost
  export R_LIBS=${R_LIBS:+$R_LIBS:}$PWD/build/studies/library
fi
# The order of names must not depend on the locale.
LC_ALL=C.UTF-8 exec Rscript studies/run.R "$@"
