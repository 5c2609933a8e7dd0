#' The Reactome pathway hierarchy
#'
#' Human pathways with their genes or their metabolites, from the [data folder][data_folder]. Reactome is CC0.
#'
#' @param release For genes: `"2023-03"`, which comes closest to TF-GateNet's layer sizes; `"2026-04"`; or `"pnet"`, the
#'   release that P-NET used. For metabolites: `"2024-09"`. To add another, put its `ReactomePathwaysRelation.txt` with
#'   its `ReactomePathways.gmt` (genes) or `ChEBI2Reactome_All_Levels.txt` (metabolites), gzipped or not, in
#'   `priors/reactome_<year>-<month>` of the data folder. The default is the newest release in that folder, and
#'   `"2026-04"` or `"2024-09"` if it has none.
#' @param features `"genes"` for HGNC symbols, or `"metabolites"` for ChEBI ids. Reactome mostly lists ions, which a
#'   cohort's metabolites reach through the forms that [annotate_metabolites()] finds.
#' @return A prior, as from [hierarchy_prior()].
#' @examplesIf nzchar(Sys.getenv("TFGATENET_DATA"))
#' reactome_prior() # downloads 2 MB on first use
#' reactome_prior(features = "metabolites") # and 5 MB
#' @export
reactome_prior <- function(release = NULL, features = c("genes", "metabolites")) {
  features <- rlang::arg_match(features)
  release <- release %||% newest_reactome_release(features)
  check_string(release)
  call <- environment()
  files <- switch(features, genes = reactome_resources, metabolites = metabolite_reactome_resources)(release, call)
  read <- switch(features, genes = read_gene_pathways, metabolites = read_metabolite_pathways)
  prepared_once(paste("Reactome", features), files, read(files, release, call))
}

read_gene_pathways <- function(files, release, call) {
  pathways <- read_resource(files$genes, read_gmt, call)
  relations <- read_resource(files$relations, read_human_relations, call)
  # The gene sets and the relations of one folder can differ by a few pathways, which have no place in the hierarchy.
  placed <- pathways$members$term %in% unlist(relations)
  new_hierarchy(paste("Reactome", release), pathways$members[placed, ], relations, pathways$labels, hgnc = TRUE)
}

read_gmt <- function(file, id_column = 2) {
  gmt_sets(strsplit(readLines(file, encoding = "UTF-8", warn = FALSE), "\t", fixed = TRUE), id_column)
}

gmt_sets <- function(rows, id_column) {
  ids <- vapply(rows, `[[`, "", id_column)
  # Older releases put these words before the genes.
  genes <- lapply(rows, function(fields) setdiff(fields[-(1:2)], c("Reactome Pathway", "")))
  list(
    members = tibble::tibble(term = rep(ids, lengths(genes)), feature = unlist(genes)),
    labels = stats::setNames(vapply(rows, `[[`, "", 3 - id_column), ids)
  )
}

read_human_relations <- function(file) {
  relations <- read_public_table(file, c(parent = 1, child = 2), header = FALSE)
  distinct_rows(lapply(relations, `[`, startsWith(relations$parent, "R-HSA-")))
}

reactome_files <- c(genes = "ReactomePathways.gmt", relations = "ReactomePathwaysRelation.txt")

# Paths under the data folder, of the plain files or else the gzipped ones. One that is in neither form gets the ending
# `missing_as`.
reactome_paths <- function(release, files, missing_as = "") {
  plain <- file.path("priors", paste0("reactome_", release), files)
  stored <- function(ending) file.exists(file.path(data_folder(), paste0(plain, ending)))
  stats::setNames(paste0(plain, ifelse(stored(""), "", ifelse(stored(".gz"), ".gz", missing_as))), names(files))
}

stored_reactome_releases <- function(files = reactome_files) {
  releases <- sub("^reactome_", "", list.files(file.path(data_folder(), "priors"), "^reactome_[0-9]{4}-[0-9]{2}$"))
  Filter(function(release) all(file.exists(file.path(data_folder(), reactome_paths(release, files)))), releases)
}

newest_reactome_release <- function(features = "genes") {
  genes <- features == "genes"
  stored <- stored_reactome_releases(if (genes) reactome_files else metabolite_reactome_files)
  if (length(stored) > 0) max(stored) else if (genes) "2026-04" else "2024-09"
}

check_reactome_release <- function(release, known, features, call) {
  if (!release %in% known) {
    cli::cli_abort(
      "Unknown Reactome {.arg release} {.val {release}} for {features}. Use {.or {.val {known}}}.",
      call = call
    )
  }
}

reactome_resources <- function(release, call = caller_env()) {
  pinned <- pinned_reactome_releases()
  check_reactome_release(release, union(names(pinned), stored_reactome_releases()), "genes", call)
  paths <- reactome_paths(release, reactome_files)
  lapply(stats::setNames(nm = names(reactome_files)), function(part) {
    source <- pinned[[release]][[part]]
    new_resource(paths[[part]], source$url, source$bytes, source$sha256, "Reactome, CC0.")
  })
}

# Reactome's own address always holds its newest release, so fixed releases come from public copies.
pinned_reactome_releases <- function() {
  copy <- function(repository, commit, path, bytes, sha256) {
    list(url = github_file(repository, commit, path), bytes = bytes, sha256 = sha256)
  }
  both_files <- function(repository, commit, folder, bytes, sha256) {
    Map(function(name, ...) copy(repository, commit, paste0(folder, name), ...), reactome_files, bytes, sha256)
  }
  list(
    "2023-03" = list(
      genes = copy(
        "markziemann/enrichment_recipe", "72152e1ec59de3bac435fcc5551fe07ccd128901",
        "ref/ReactomePathways_2023-03-06.gmt",
        918050, "739ab481983cc5e3a377023cb90356a302fb8de01cc506cce14aa3906b4fb049"
      ),
      relations = copy(
        "cwieder/PathIntegrate", "bacf21e56c21b2575fcd0d436c287c44f2e0547a",
        "src/pathintegrate/data/ReactomePathwaysRelation.txt",
        590743, "8a80c00688e05a243f350647c2dcb8fa9b0523716c26180748cf48fc18f798a7"
      )
    ),
    "2026-04" = both_files(
      "wangxiaotang0906/PerturbDigger", "fea065594a1873725d56d0a16a93dcdce8bebf6f", "_database/pathways/Reactome/",
      c(1006622, 625348),
      c(
        "a34f43fd763a6800a9a94310c416ae511e84724d87a3c255f35d13764d12bebb",
        "20fdc78e6ccfbfb73576dab7caececdb180c311fe7cafdabd4d4ff6cf55be751"
      )
    ),
    pnet = both_files(
      "zhanglab-aim/cancer-net", "1998f7bddb5b19ec091966558eaeb6e8ecf97180", "data/reactome/",
      c(782375, 628190),
      c(
        "28dc35eb94e34a556043f2c46558587b7170fa0e0c933b49cc75de8df710fa97",
        "c3bce3b23969cf57514814b2c02962d6bb4b2616ff5eeae1ee8e4d31ea99569a"
      )
    )
  )
}
