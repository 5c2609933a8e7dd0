#' A hierarchy of your own
#'
#' A hierarchy is a set of terms, such as pathways, with their parents and their member features.
#'
#' @section From a hierarchy to layers:
#' A model with `L` levels follows P-NET:
#' 1. A root stands above the parentless terms. A term's depth is its shortest distance from the root.
#' 2. Depths 1 to `L` are kept, and adjacent depths are joined along parent-child edges.
#' 3. A childless term above depth `L` continues downwards as a chain of copies.
#' 4. Each unit at depth `L` takes the members of its term and of the term's descendants. So a feature needs a term
#'    that is childless, or at depth `L` or below, to enter the layers.
#' 5. Units with no feature below them are pruned.
#'
#' A hierarchy of your own sets its depth: `L` is at most that of its deepest term, so gene sets with no relations are
#' one layer. Members of a term that none of its descendants has enter through a further child, "(other members)".
#'
#' @param members A named list of each term's features, or a data frame with the columns `term` and `feature`; or
#'   the path of a GMT file, perhaps gzipped, whose lines hold a set's name, a description and its genes between tabs.
#' @param relations A data frame with the columns `parent` and `child`, or `NULL` for terms with no order.
#' @param labels Readable names for the terms, as a character vector named by term.
#' @param hgnc Are the features human genes, whose symbols are matched through aliases where they miss? That needs
#'   the HGNC table of the [data folder][data_folder]. Ensembl, Entrez and UniProt ids are then matched too; see
#'   [measurements].
#' @return A prior. Its [tidy()] has a row for each edge: `from`, `to` and `kind` (`"member"` or `"child"`).
#' @examples
#' hierarchy_prior(
#'   members = list(repair = c("BRCA2", "ATM"), checkpoint = c("TP53", "RB1")),
#'   relations = data.frame(parent = "genome", child = c("repair", "checkpoint"))
#' )
#' @export
hierarchy_prior <- function(members, relations = NULL, labels = NULL, hgnc = TRUE) {
  check_flag(hgnc)
  name <- "Own hierarchy"
  if (rlang::is_string(members)) {
    name <- basename(members)
    sets <- read_gene_sets(members, unlist(relations), environment())
    members <- sets$members
    labels <- c(labels, sets$labels)
  }
  if (is.list(members) && !is.data.frame(members) && rlang::is_named(members)) {
    members <- data.frame(
      term = rep(names(members), lengths(members)),
      feature = unlist(lapply(members, as.character), use.names = FALSE)
    )
  }
  members <- as_edges(members, c("term", "feature"))
  relations <- relations %||% data.frame(parent = character(), child = character())
  relations <- as_edges(relations, c("parent", "child"))
  if (nrow(members) == 0) {
    cli::cli_abort("{.arg members} is empty.")
  }
  if (!is.null(labels) && !(is.character(labels) && rlang::is_named(labels))) {
    cli::cli_abort("{.arg labels} must be a character vector named by term.")
  }
  replace(new_hierarchy(name, members, relations, labels, hgnc), "own_depth", TRUE)
}

# A set goes by its name, unless the `related` terms are the ids that Reactome writes in place of a description.
read_gene_sets <- function(path, related, call) {
  file <- text_file(path, call = call, scope = environment())
  rows <- text_rows(file)
  rows$cells <- lapply(rows$cells, function(cells) c(cells[1], mend_text(cells[2]), cells[-(1:2)]))
  if (!any(lengths(rows$cells) > 2)) {
    abort_file(file, "is no GMT file: no line has a name, a description and genes, with tabs between them.")
  }
  check_decoded(unlist(rows$cells), file, "the name of a set or gene")
  field <- function(at) vapply(rows$cells, `[`, "", at)
  by_id <- sum(field(2) %in% related) > sum(field(1) %in% related)
  sets <- gmt_sets(rows$cells, 1 + by_id)
  # WikiPathways adds its release, id and species to a name.
  sets$labels[] <- trimws(sub("%.*%.*", "", field(1)))
  sets
}

new_hierarchy <- function(name, members, relations, labels, hgnc, call = caller_env()) {
  check_acyclic(relations, call)
  term <- sort(unique(c(members$term, relations$parent, relations$child)), method = "radix")
  label <- unname(c(character(), labels)[term])
  terms <- tibble::tibble(term = term, label = ifelse(is.na(label), term, label))
  structure(
    list(name = name, terms = terms, members = members, relations = relations, hgnc = hgnc),
    class = c("tfgatenet_hierarchy", "tfgatenet_prior")
  )
}

# The distinct rows of the two `columns`; a table of two columns with other names is taken in order.
as_edges <- function(x, columns, arg = rlang::caller_arg(x), call = caller_env()) {
  force(arg)
  if (is.matrix(x)) {
    x <- as.data.frame(x)
  }
  by_name <- all(columns %in% names(x))
  if (!is.data.frame(x) || !(by_name || (ncol(x) == 2 && !any(rev(columns) == names(x))))) {
    cli::cli_abort("{.arg {arg}} must be a data frame with the columns {.field {columns}}.", call = call)
  }
  edges <- lapply(as.list(x)[if (by_name) columns else 1:2], function(ids) trimws(declared_text(as.character(ids))))
  blank <- which(edges[[1]] %in% c(NA, "") | edges[[2]] %in% c(NA, ""))
  if (length(blank) > 0) {
    cli::cli_abort("{.arg {arg}} has a missing name in row {blank[1]}.", call = call)
  }
  distinct_rows(stats::setNames(edges, columns))
}

check_acyclic <- function(relations, call) {
  parent <- relations$parent
  child <- relations$child
  # Peeling off the edges that start at a source or end at a sink leaves only cycles and the paths between them.
  while (!all(inner <- parent %in% child & child %in% parent)) {
    parent <- parent[inner]
    child <- child[inner]
  }
  if (length(parent) == 0) {
    return(invisible())
  }
  path <- parent[1]
  while (!anyDuplicated(path)) {
    path <- c(path, child[match(path[length(path)], parent)])
  }
  path <- path[match(path[length(path)], path):length(path)]
  cli::cli_abort(c("The hierarchy has a cycle.", x = "{paste(path, collapse = ' > ')}"), call = call)
}

#' @exportS3Method print tfgatenet_hierarchy
print.tfgatenet_hierarchy <- function(x, ...) {
  cli::cat_line(sprintf(
    "<prior> %s: %d terms, %d relations, %d features",
    x$name, nrow(x$terms), nrow(x$relations), length(unique(x$members$feature))
  ))
  invisible(x)
}

#' @export
tidy.tfgatenet_hierarchy <- function(x, ...) {
  rlang::check_dots_empty()
  tibble::tibble(
    from = c(x$members$feature, x$relations$child),
    to = c(x$members$term, x$relations$parent),
    kind = rep(c("member", "child"), c(nrow(x$members), nrow(x$relations)))
  )
}
