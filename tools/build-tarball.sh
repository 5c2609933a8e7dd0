#!/usr/bin/env bash
# Usage: tools/build-tarball.sh FOLDER [OPTION...]. Runs R CMD build in the emptied folder.
set -euo pipefail
folder=$1
shift
rm -rf "$folder"
mkdir -p "$folder/source"
# On a copy, because R CMD build would first copy all of build/.
git ls-files -z --cached --others --exclude-standard | tar --null -T - -c | tar -C "$folder/source" -x
cd "$folder"
R CMD build "$@" source
