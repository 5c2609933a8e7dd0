#!/usr/bin/env bash
# Usage: tools/test-core.sh [SANITIZERS]. Builds and runs the C++ tests.
set -euo pipefail
folder=build/core${1:+-${1//,/-}}
if ! cmake -S . -B "$folder" -DSANITIZE="${1:-}" --log-level=WARNING >/dev/null; then
  echo "SKIPPED: the C++ tests, which need CMake and GoogleTest"
  [ -z "${TFGATENET_NO_SKIP:-}" ]
  exit
fi
MAKEFLAGS='' cmake --build "$folder" --parallel "$(getconf _NPROCESSORS_ONLN)" -- --no-print-directory
if [ "${1:-}" = thread ]; then
  # Older ThreadSanitizers cannot start under the address randomisation of newer kernels.
  exec setarch -R "$folder/core_tests" --gtest_brief=1
fi
"$folder/core_tests" --gtest_brief=1
