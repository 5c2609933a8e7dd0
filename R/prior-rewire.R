#' A prior with random edges and the same degrees
#'
#' Swaps the ends of random pairs of edges, ten tries for each edge. Every feature keeps its number of terms and every
#' term its number of members; every TF its number of targets and every target its number of TFs; every protein its
#' number of partners. The relations between a hierarchy's terms stay.
#'
#' A term inherits the members of its descendants, which overlap less once rewired, so a network built on the result can
#' have more edges than the real one. [rewiring_test()] avoids that by rewiring the built network.
#'
#' @param prior A prior.
#' @param seed A whole number. R's own random state is left alone.
#' @return A prior of the same kind.
#' @examples
#' prior <- hierarchy_prior(list(repair = c("BRCA2", "ATM"), checkpoint = c("TP53", "RB1")))
#' tidy(rewire_prior(prior, seed = 2))
#' @export
rewire_prior <- function(prior, seed = 1) {
  check_class(prior, "tfgatenet_prior", "a prior such as {.code reactome_prior()}")
  check_seed(seed)
  field <- if (inherits(prior, "tfgatenet_hierarchy")) "members" else "edges"
  edges <- prior[[field]]
  edges <- edges[order(edges[[1]], edges[[2]], method = "radix"), ]
  nodes <- unique(c(edges[[1]], edges[[2]]))
  undirected <- inherits(prior, "tfgatenet_proteins")
  swapped <- swap_edges(match(edges[[1]], nodes), match(edges[[2]], nodes), undirected, seed)
  edges[1:2] <- list(nodes[swapped$from], nodes[swapped$to])
  prior[[field]] <- edges
  prior$name <- paste(prior$name, "(rewired)")
  prior
}

# Rewires the edges that leave the input block, and those within it.
rewire_graph <- function(graph, seed) {
  bottom <- graph$blocks[[1]]$name
  graph$blocks <- lapply(graph$blocks, function(block) {
    if (length(block$from) > 0 && bottom %in% c(block$name, block$inputs)) {
      swapped <- swap_edges(block$from, block$to, FALSE, seed)
      block$to <- swapped$to[order(swapped$from, swapped$to)]
    }
    block
  })
  graph
}
