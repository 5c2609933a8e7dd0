# Usage: Rscript studies/run.R [--check] [--dense=SEEDS] [STUDY...], from the repository's root; see studies/README.md.

source("studies/steps.R")
`%||%` <- rlang::`%||%`

work <- "build/studies"
arguments <- commandArgs(trailingOnly = TRUE)
is_dense <- grepl("^--dense=[0-9]+$", arguments)
dense_seeds <- seq_len(max(0, as.integer(sub("--dense=", "", arguments[is_dense]))))
checking <- "--check" %in% arguments
known <- c("study-tf-gatenet", "study-dual-binn")
studies <- setdiff(arguments[!is_dense], "--check")
if (!all(studies %in% known)) {
  stop("Give --check, --dense=SEEDS, ", toString(known), " or nothing, not ", toString(setdiff(studies, known)))
}

# A step's code is in view, and the code of a table or a figure is a click away.
show_source <- function(x, options) {
  block <- paste(c("\n\n```r", x, "```\n\n"), collapse = "\n")
  in_view <- options[["unfold"]] %||% (isTRUE(options[["step"]]) || !is.null(options[["optional"]]))
  if (in_view) block else paste0("\n\n<details><summary>Code</summary>", block, "</details>\n\n")
}

# Put after a sentence that a change in the numbers could make untrue.
claim <- function(condition) {
  if (length(condition) > 0 && isTRUE(all(condition))) {
    return("")
  }
  warning("Rewrite the sentence that rests on ", deparse1(substitute(condition)), call. = FALSE, immediate. = TRUE)
  " **(Not so in this run.)**"
}

# svglite repeats a style on every element, and names a font that the reader may lack.
compact_svg <- function(file) {
  svg <- gsub('font-family: "[^"]*"', "font-family: sans-serif", readLines(file))
  found <- regexpr("style='[^']*'", svg)
  styles <- factor(regmatches(svg, found))
  regmatches(svg, found) <- sprintf("class='s%d'", styles)
  rules <- sprintf(".svglite .s%d {%s}", seq_len(nlevels(styles)), gsub("^style=|'", "", levels(styles)))
  writeLines(append(svg, rules, grep("<style", svg, fixed = TRUE)), file)
  file
}

knit_study <- function(study, folder) {
  env <- new.env()
  figures <- file.path(paste0(study, "-figures"), "")
  knitr::render_markdown()
  knitr::knit_hooks$set(source = show_source)
  knitr::opts_knit$set(base.dir = normalizePath(folder), root.dir = getwd())
  knitr::opts_chunk$set(
    error = FALSE, message = FALSE, warning = NA, results = "hold", fig.show = "hold", fig.path = figures,
    fig.width = 7, fig.height = 3.5, dev = "svglite", dev.args = list(fix_text_size = FALSE), fig.process = compact_svg
  )
  # knitr would first draw on a PDF device, which has no Greek letters.
  knitr::opts_hooks$set(fig.alt = function(chunk) {
    options(device = function(width, height) svglite::svglite(nullfile(), width, height))
    chunk
  })
  use_steps(env, file.path(work, "steps", study), dense_seeds)
  page <- paste0(study, ".Rmd")
  knitr::knit(file.path("studies", page), file.path(folder, page), envir = env, quiet = TRUE)
}

# The page and its figures, as paths within `folder`.
study_files <- function(study, folder) {
  grep(paste0("^", study, "([.]Rmd$|-figures/)"), list.files(folder, recursive = TRUE), value = TRUE)
}

differing_files <- function(study, fresh) {
  files <- union(study_files(study, fresh), study_files(study, "vignettes"))
  same <- tools::md5sum(file.path(fresh, files)) == tools::md5sum(file.path("vignettes", files))
  files[!same %in% TRUE]
}

pages <- file.path(work, "pages")
unlink(pages, recursive = TRUE)
dir.create(pages, recursive = TRUE)
differing <- character()
for (study in if (length(studies) > 0) studies else known) {
  knit_study(study, pages)
  differing <- c(differing, differing_files(study, pages))
  if (!checking) {
    unlink(file.path("vignettes", study_files(study, "vignettes")))
    stopifnot(file.copy(list.files(pages, paste0("^", study), full.names = TRUE), "vignettes", recursive = TRUE))
  }
}

if (length(differing) == 0) {
  message("The stored vignettes match this run.")
} else {
  heading <- if (checking) paste("These differ between vignettes/ and", pages) else "Updated in vignettes/"
  message(paste(c(paste0(heading, ":"), differing), collapse = "\n  "))
}
quit(status = as.integer(checking && length(differing) > 0))
