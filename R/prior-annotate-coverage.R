#' Annotation coverage
#'
#' How many metabolites each branch of Dual-BINN has a place for, as in Table 5 of its paper.
#'
#' @param cohort A metabolomic cohort. It is [annotated][annotate_metabolites] first if need be.
#' @param pathways,classes The priors of the pathway and structure branches.
#' @return A tibble of `annotation`, `metabolites` and `percent`. The rows `pathway` and `structure` count the members
#'   of each prior; `both`, `pathway_only`, `structure_only` and `neither` divide the metabolites among them.
#' @examples
#' abundance <- matrix(1:6, 2, dimnames = list(NULL, c("citrate", "alanine", "peak 17")))
#' annotation_coverage(
#'   as_cohort(abundance),
#'   pathways = hierarchy_prior(list(tca_cycle = "citrate")),
#'   classes = hierarchy_prior(list(acids = c("citrate", "alanine")))
#' )
#' @export
annotation_coverage <- function(cohort, pathways = reactome_prior(features = "metabolites"),
                                classes = chemical_prior()) {
  cohort <- metabolomic_cohort(cohort)
  check_class(pathways, "tfgatenet_hierarchy", "a hierarchy prior")
  check_class(classes, "tfgatenet_hierarchy", "a hierarchy prior")
  if (needs_annotation(pathways, cohort) || needs_annotation(classes, cohort)) {
    cohort <- annotate_metabolites(cohort, quiet = TRUE)
  }
  placed <- function(prior) colnames(cohort) %in% metabolite_members(prior, cohort$features)$feature
  coverage_table(placed(pathways), placed(classes))
}

coverage_table <- function(pathway, structure) {
  counts <- colSums(cbind(
    pathway, structure,
    both = pathway & structure, pathway_only = pathway & !structure, structure_only = structure & !pathway,
    neither = !pathway & !structure
  ))
  tibble::tibble(
    annotation = names(counts), metabolites = as.integer(counts), percent = unname(100 * counts / length(pathway))
  )
}

report_coverage <- function(cohort) {
  coverage <- annotation_coverage(cohort)
  shares <- stats::setNames(sprintf("%d (%.1f%%)", coverage$metabolites, coverage$percent), coverage$annotation)
  cli::cli_inform(c(
    paste0(
      "Of {ncol(cohort)} metabolite{?s}, ", shares[["pathway"]], " in Reactome, ", shares[["structure"]],
      " in ClassyFire and ", shares[["neither"]], " in neither."
    ),
    i = "See {.fn feature_table} for the matches. HMDB and ClassyFire restrict commercial use."
  ))
}
