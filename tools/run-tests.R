# Runs testthat on the installed package, and names what was skipped. With TFGATENET_NO_SKIP set, a skip is a failure
# unless its reason matches the regular expression in TFGATENET_MAY_SKIP. An argument filters the test files by name.

Sys.setenv(NOT_CRAN = "true")
options(testthat.summary.max_reports = Inf)
filter <- commandArgs(trailingOnly = TRUE)
results <- testthat::test_dir(
  "tests/testthat",
  filter = if (length(filter) > 0) filter, package = "tfgatenet", load_package = "installed", reporter = "summary",
  stop_on_failure = FALSE
)
outcomes <- unlist(lapply(results, `[[`, "results"), recursive = FALSE)
count <- function(kinds) sum(vapply(outcomes, inherits, TRUE, paste0("expectation_", kinds)))
reasons <- vapply(Filter(function(x) inherits(x, "expectation_skip"), outcomes), conditionMessage, "")
for (reason in unique(reasons)) {
  cat(sprintf("SKIPPED %d: %s\n", sum(reasons == reason), reason))
}
allowed <- !nzchar(Sys.getenv("TFGATENET_NO_SKIP")) | grepl(Sys.getenv("TFGATENET_MAY_SKIP", "^$"), reasons)
failed <- count(c("failure", "error", "warning")) + sum(!allowed)
cat(sprintf("%d passed, %d failed, %d skipped\n", count("success"), failed, sum(allowed)))
quit(status = as.integer(failed > 0))
