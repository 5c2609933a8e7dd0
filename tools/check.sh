#!/usr/bin/env bash
# R CMD check of the built package, failing on a warning. `make test` runs the tests, so they are left out here.
set -euo pipefail
root=$PWD
rm -rf build/check
mkdir -p build/check/source
cd build/check
# A copy, because R CMD build would first copy all of build/.
git -C "$root" ls-files -z --cached --others --exclude-standard | tar -C "$root" --null -T - -c | tar -C source -x
export MAKEFLAGS
MAKEFLAGS=-j$(getconf _NPROCESSORS_ONLN)
R CMD build source
_R_CHECK_FORCE_SUGGESTS_=false _R_CHECK_RD_XREFS_=false R CMD check --no-manual --no-tests tfgatenet_*.tar.gz
! grep -E '^Status:.*(WARNING|ERROR)' tfgatenet.Rcheck/00check.log
