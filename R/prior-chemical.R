#' The ClassyFire hierarchy of chemical classes
#'
#' The superclasses, classes and subclasses of ChemOnt 2.1 (Djoumbou Feunang et al. 2016), with the compounds of HMDB
#' as members, from the [data folder][data_folder]. **Commercial use or redistribution of ClassyFire and HMDB needs
#' their makers' permission.**
#'
#' A compound with a class but no subclass belongs to a term such as "Purine nucleosides (no subclass)", so that it has
#' a path through all three layers. A metabolite of a cohort joins at the lineage that [annotate_metabolites()] gave
#' it.
#'
#' @return A prior, as from [hierarchy_prior()].
#' @examplesIf nzchar(Sys.getenv("TFGATENET_DATA"))
#' chemical_prior() # downloads 10 MB on first use
#' @export
chemical_prior <- function() {
  call <- environment()
  prepared_once("classes", compound_resources(), chemical_hierarchy(compound_dictionary(call)))
}

chemical_hierarchy <- function(dictionary) {
  chemont <- dictionary$chemont
  leaves <- chemont_leaves(chemont)
  extra <- leaves$term != chemont$id
  ranked <- !is.na(chemont$class)
  compounds <- dictionary$compounds[!is.na(dictionary$compounds$term), ]
  prior <- new_hierarchy(
    "ClassyFire 2.1",
    members = tibble::tibble(term = leaves$term[compounds$term], feature = compounds$hmdb),
    relations = tibble::tibble(
      parent = c(chemont$parent[ranked], chemont$id[extra]), child = c(chemont$id[ranked], leaves$term[extra])
    ),
    labels = stats::setNames(c(chemont$name, leaves$label[extra]), c(chemont$id, leaves$term[extra])),
    hgnc = FALSE
  )
  prior$lineage_terms <- stats::setNames(leaves$term, chemont$name)
  prior
}

# For each ChemOnt term, the childless term that holds the compounds whose lineage ends there.
chemont_leaves <- function(chemont) {
  lacking <- ifelse(is.na(chemont$class), "class", "subclass")
  ends_early <- is.na(chemont$subclass)
  list(
    term = ifelse(ends_early, paste0(chemont$id, "-other"), chemont$id),
    label = ifelse(ends_early, sprintf("%s (no %s)", chemont$name, lacking), chemont$name)
  )
}
