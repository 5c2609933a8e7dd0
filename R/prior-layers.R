# As hierarchy_layers(), but a user's own hierarchy has no more layers than it is deep, and loses no member.
prior_layers <- function(prior, inputs, levels) {
  if (!isTRUE(prior[["own_depth"]])) {
    return(hierarchy_layers(prior, inputs, levels))
  }
  prior <- with_members_in_leaves(prior)
  layer <- seen <- setdiff(prior$terms$term, prior$relations$child)
  depth <- 1
  while (length(layer <- setdiff(prior$relations$child[prior$relations$parent %in% layer], seen)) > 0) {
    seen <- c(seen, layer)
    depth <- depth + 1
  }
  hierarchy_layers(prior, inputs, min(depth, levels))
}

# A term with children gets one more, for those of its members that no descendant has.
with_members_in_leaves <- function(prior) {
  terms <- prior$terms$term
  parent <- match(prior$relations$parent, terms)
  child <- match(prior$relations$child, terms)
  members <- list(below = match(prior$members$feature, prior$members$feature), above = match(prior$members$term, terms))
  inner <- intersect(parent, members$above)
  if (length(inner) == 0) {
    return(prior)
  }
  below <- inherited_members(unique(child[parent %in% inner]), parent, child, members)
  below <- follow_edges(list(below = child, above = parent), below)
  stray <- members$above %in% inner & !paste(members$below, members$above) %in% paste(below$below, below$above)
  holders <- unique(members$above[stray])
  leaves <- lapply(prior$terms[holders, ], sprintf, fmt = "%s (other members)")
  prior$members$term[stray] <- leaves$term[match(members$above[stray], holders)]
  prior$relations <- rbind(prior$relations, tibble::tibble(parent = terms[holders], child = leaves$term))
  prior$terms <- rbind(prior$terms, tibble::as_tibble(leaves))
  prior
}

# The layers of a hierarchy over the features `inputs`, from the bottom up, by the rules in ?hierarchy_prior.
# Each is a list of `terms`, their `labels`, and edges `from` an index into the layer below `to` one into `terms`.
# The last is the root. With no input in the hierarchy the result is an empty list.
hierarchy_layers <- function(prior, inputs, levels) {
  terms <- prior$terms$term
  parent <- match(prior$relations$parent, terms)
  child <- match(prior$relations$child, terms)
  links <- links_by_depth(parent, child, length(terms), levels)

  # Several inputs, such as probes, may stand for one member.
  distinct <- unique(inputs)
  feature <- group_by_code(seq_along(inputs), match(inputs, distinct), length(distinct))
  feature <- feature[match(prior$members$feature, distinct)]
  members <- list(below = as.integer(unlist(feature)), above = rep(match(prior$members$term, terms), lengths(feature)))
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
