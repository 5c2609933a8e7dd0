#!/usr/bin/env bash
# Usage: tools/configure-core.sh FOLDER [SANITIZERS]
set -euo pipefail
eigen=$(Rscript -e 'cat(system.file("include", package = "RcppEigen"))')
cmake -S . -B "$1" -DEIGEN_INCLUDE_DIR="$eigen" -DSANITIZE="${2:-}" --log-level=WARNING >/dev/null
