#!/usr/bin/env bash
# Builds the pkgdown site of the installed package into build/site, with the manual of docs/ among its articles.
set -euo pipefail
root=$PWD
# On a copy, since the manual's pages must stand in vignettes/ to become articles.
rm -rf build/site build/site-source
mkdir -p build/site-source/vignettes/articles
git ls-files -z --cached --others --exclude-standard | tar --null -T - -c | tar -C build/site-source -x
cd build/site-source

for page in docs/*.md; do
  sed -E '1s/^# (.*)/---\ntitle: >-\n  \1\n---/' "$page" >"vignettes/articles/$(basename "$page" .md).Rmd"
done
sed -i -E 's#\]\((docs|vignettes)/([a-z-]+)\.R?md#](articles/\2.html#g' ./*.md

# The examples and vignettes need what the tests need.
sed -i 's/^Suggests:/Suggests: pkgdown,/' DESCRIPTION
Rscript "$root/tools/install-dependencies.R" test
Rscript -e 'options(pkgdown.internet = FALSE)' \
  -e 'pkgdown::build_site(override = list(destination = "../site"), install = FALSE, new_process = FALSE)'
echo "Open $root/build/site/index.html"
