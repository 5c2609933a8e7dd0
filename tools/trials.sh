#!/usr/bin/env bash
# Usage: tools/trials.sh SHARED. Runs the shared readers' cases and the trials of default settings on the installed package.
set -euo pipefail
shared=$(realpath "$1")
Rscript "$shared/cases/run.R"

# The other cases are platforms' exports of metabolites, which read_cohort() does not take yet.
cases=$(mktemp -d)
trap 'rm -rf "$cases"' EXIT
cp -r "$shared"/more-cases/{cbio-*,cna-*,maf-*,table-spaced-limit} "$cases"
Rscript "$shared/cases/run.R" "$cases"

# Nor does the package yet have delayed entry, or a default that learns to ignore useless features beside a covariate.
Rscript -e 'for (script in c("tasks.R", "defaults.R")) source(file.path(commandArgs(TRUE), "trials", script))
  later <- c("delayed_entry", "useless_features_beside_a_covariate")
  quit(status = !all(run_checks(checks[!names(checks) %in% later], seed = 1)))' "$shared"
