layers <- c(
  "util", "assay", "outcome", "cohort", "read", "prior", "model", "learner", "fit", "compare", "explain",
  "plot", "report"
)

source_files <- function() {
  files <- list.files(testthat::test_path("..", "..", "R"), "[.]R$", full.names = TRUE)
  testthat::skip_if(length(files) == 0, "the sources are not at hand")
  files <- files[!basename(files) %in% c("RcppExports.R", "tfgatenet-package.R")]
  stats::setNames(lapply(files, parse, keep.source = FALSE, encoding = "UTF-8"), basename(files))
}

test_that("a file calls only its own layer and earlier ones", {
  sources <- lapply(source_files(), Filter, f = function(code) rlang::is_call(code, "<-"))
  layer <- stats::setNames(match(sub("[-.].*", "", names(sources)), layers), names(sources))
  expect_identical(names(which(is.na(layer))), character())
  defined <- lapply(sources, vapply, function(code) as.character(code[[2]])[1], "")
  owner <- stats::setNames(rep(names(defined), lengths(defined)), unlist(defined))
  expect_identical(names(owner)[duplicated(names(owner))], character())
  backwards <- unlist(lapply(names(sources), function(file) {
    used <- lapply(sources[[file]], function(code) codetools::findGlobals(rlang::new_function(NULL, code[[3]])))
    used <- intersect(unlist(used), names(owner))
    later <- used[layer[owner[used]] > layer[file]]
    sprintf("%s calls %s() of %s", file, later, owner[later])
  }))
  expect_identical(backwards, character())
})

# The strings that a file compares something with, or switches on.
compared_strings <- function(code) {
  if (!is.call(code) && !is.expression(code)) {
    return(NULL)
  }
  parts <- Filter(Negate(rlang::is_missing), as.list(code))
  strings <- function(x) if (rlang::is_call(x, "c")) lapply(as.list(x), strings) else if (is.character(x)) x
  own <- if (rlang::is_call(code, c("==", "!=", "%in%", "identical", "inherits"))) lapply(parts, strings)
  unlist(c(own, if (rlang::is_call(code, "switch")) names(code), lapply(parts, compared_strings)))
}

test_that("no file but a type's own asks which kind of assay, outcome or learner it has", {
  kinds <- list(
    "^(assay-|fit-format)" = c(names(assay_types()), "genomic", "metabolomic"),
    "^outcome-" = c(names(outcome_families()), "Surv"),
    "^(learner-|fit-format)" = c("network", "baseline", "tfgatenet_baseline", "tfgatenet_baseline_fit")
  )
  compared <- lapply(source_files(), compared_strings)
  expect_gt(length(unlist(compared)), 100)
  asking <- unlist(Map(function(own, names) {
    others <- compared[!grepl(own, names(compared))]
    Map(function(file, strings) sprintf("%s asks for %s", file, intersect(strings, names)), names(others), others)
  }, names(kinds), kinds), use.names = FALSE)
  expect_identical(asking, character())
})

# Matrix makes print() and summary() S4 generics, and roxygen then takes a method that is only `@export` for a function.
test_that("methods are registered, and none is exported", {
  expect_identical(grep(".", getNamespaceExports("tfgatenet"), fixed = TRUE, value = TRUE), character())
  defined <- grep("[.]tfgatenet_", ls(asNamespace("tfgatenet")), value = TRUE)
  expect_identical(setdiff(defined, getNamespaceInfo("tfgatenet", "S3methods")[, 3]), character())
})
