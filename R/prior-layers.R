# The layers of a hierarchy over the features `inputs`, from the bottom up, by the rules in ?hierarchy_prior.
# Each is a list of `terms`, their `labels`, and edges `from` an index into the layer below `to` one into `terms`.
# The last is the root. With no input in the hierarchy the result is an empty list.
hierarchy_layers <- function(prior, inputs, levels) {
  terms <- prior$terms$term
  parent <- match(prior$relations$parent, terms)
  child <- match(prior$relations$child, terms)
  links <- links_by_depth(parent, child, length(terms), levels)

  feature <- match(prior$members$feature, inputs)
  members <- list(below = feature[!is.na(feature)], above = match(prior$members$term[!is.na(feature)], terms))
  links <- c(list(inherited_members(unique(links[[levels]]$below), parent, child, members)), rev(links))
  if (nrow(links[[1]]) == 0) {
    return(list())
  }

  fed <- seq_along(inputs)
  layers <- vector("list", length(links))
  for (k in seq_along(links)) {
    from <- match(links[[k]]$below, fed)
    above <- links[[k]]$above[!is.na(from)]
    fed <- sort(unique(above))
    layers[[k]] <- list(
      terms = c(terms, "root")[fed], labels = c(prior$terms$label, "root")[fed],
      from = from[!is.na(from)], to = match(above, fed)
    )
  }
  layers
}

# For each depth from 1, its edges to the depth above. The root is term `n + 1`.
links_by_depth <- function(parent, child, n, levels) {
  seen <- layer <- setdiff(seq_len(n), child)
  links <- list(list(below = layer, above = rep(n + 1L, length(layer))))
  for (depth in seq_len(levels - 1)) {
    fresh <- parent %in% layer & !child %in% seen
    copies <- setdiff(layer, parent)
    links[[depth + 1]] <- list(below = c(child[fresh], copies), above = c(parent[fresh], copies))
    layer <- unique(links[[depth + 1]]$below)
    seen <- union(seen, layer)
  }
  links
}

# Edges to each of `units` from the members of its term and of that term's descendants.
inherited_members <- function(units, parent, child, members) {
  reached <- frontier <- tibble::tibble(below = units, above = units)
  while (nrow(frontier) > 0) {
    frontier <- follow_edges(frontier, list(below = child, above = parent))
    reached <- rbind(reached, frontier)
  }
  follow_edges(reached, members)
}

# Extends each path downwards by one of `edges`.
follow_edges <- function(paths, edges) {
  next_steps <- unname(split(edges$below, edges$above)[as.character(paths$below)])
  distinct_rows(list(below = as.integer(unlist(next_steps)), above = rep(paths$above, lengths(next_steps))))
}
