#!/usr/bin/env bash
# Usage: tools/conda-env.sh NAME PACKAGE... Installs the packages from conda-forge once, and prints their bin folder.
set -euo pipefail
prefix=$PWD/build/$1
shift
if [ "$(cat "$prefix/.packages" 2>/dev/null)" != "$*" ]; then
  rm -rf "$prefix"
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
  echo "$*" >"$prefix/.packages"
fi
echo "$prefix/bin"
