#!/usr/bin/env bash
# Usage: tools/check.sh [OPTION...]. R CMD check --as-cran of the built package, without the checks that need a network,
# failing on a warning or a tarball over 5 MB. `make test` runs the tests, so by default they are left out here.
set -euo pipefail
MAKEFLAGS=-j$(getconf _NPROCESSORS_ONLN)
export MAKEFLAGS
[ $# -gt 0 ] || set -- --no-manual --no-tests
tools/build-tarball.sh build/check
cd build/check
[ -z "$(find . -maxdepth 1 -name "*.tar.gz" -size +4999999c)" ]

# The search for orphaned dependencies cannot be switched off, so it is given an empty list of CRAN's packages.
mkdir -p web/packages
Rscript -e 'saveRDS(data.frame(Package = character(), Maintainer = character()), "web/packages/packages.rds")'
# Without the data folder, as on CRAN.
env -u TFGATENET_DATA -u TFGATENET_NO_SKIP R_CRAN_WEB="file://$PWD" _R_CHECK_CRAN_INCOMING_REMOTE_=false \
  _R_CHECK_SYSTEM_CLOCK_=false _R_CHECK_FORCE_SUGGESTS_=false R CMD check --as-cran "$@" tfgatenet_*.tar.gz
! grep -E '^Status:.*(WARNING|ERROR)' tfgatenet.Rcheck/00check.log
