#!/usr/bin/env bash
# Usage: [SANITIZE=address] tools/gpu-check.sh [--on-host]. Needs nvcc, CMake and a Python with torch, but no R.
set -euo pipefail
folder=build/gpu-check${SANITIZE:+-${SANITIZE//,/-}}
card=$([ "${1:-}" = --on-host ] && echo 75 || echo native)
cmake -S . -B "$folder" -DGPU_CHECK=ON -DCMAKE_CUDA_ARCHITECTURES="$card" -DSANITIZE="${SANITIZE:-}" --log-level=NOTICE
MAKEFLAGS='' cmake --build "$folder" --parallel "$(getconf _NPROCESSORS_ONLN)" >"$folder/build.log"
"${PYTHON:-python3}" tests/gpu/check.py "$folder/tests/gpu/measure" build/gpu-problem.txt "$@"
