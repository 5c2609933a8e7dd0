#!/usr/bin/env bash
# R CMD check of the built package, failing on a warning. `make test` runs the tests, so they are left out here.
set -euo pipefail
MAKEFLAGS=-j$(getconf _NPROCESSORS_ONLN)
export MAKEFLAGS
tools/build-tarball.sh build/check
cd build/check
_R_CHECK_FORCE_SUGGESTS_=false R CMD check --no-manual --no-tests tfgatenet_*.tar.gz
! grep -E '^Status:.*(WARNING|ERROR)' tfgatenet.Rcheck/00check.log
