# The edges to draw. The root stands for the prediction, and only the top layer's edges to that are kept.
branch_edges <- function(flow, branch, call = caller_env()) {
  edges <- flow$edges
  layers <- intersect(flow$layers, edges$from_layer)
  branches <- unique(stats::na.omit(edges$branch[match(layers, edges$to_layer)]))
  if (length(branches) > 0) {
    branch <- branch %||% branches[1]
    check_string(branch, call = call)
    check_layers(branch, branches, call = call)
    edges <- edges[edges$branch %in% c(branch, NA), ]
  } else if (!is.null(branch)) {
    cli::cli_abort("This network has no branches to choose from.", call = call)
  }
  edges <- edges[edges$from != "root" | edges$from_layer == flow$features, ]
  into_root <- edges$to == "root" & edges$to_layer != flow$features
  edges[into_root, c("to_layer", "to", "to_label")] <- list("prediction", "prediction", "Prediction")
  edges
}

# The `layers`; their `nodes`, at `x` and `y`; and the `links` between nodes of neighbouring layers.
strongest_route <- function(flow, edges, top) {
  reached <- flow$features
  for (layer in flow$layers) {
    reached <- union(reached, edges$to_layer[edges$from_layer == layer & layer %in% reached])
  }
  layers <- c(intersect(flow$layers, c(reached, edges$from_layer[edges$to_layer == flow$features])), "prediction")
  ends <- data.table::frankv(list(c(edges$from_layer, edges$to_layer), c(edges$from, edges$to)), ties.method = "dense")
  from <- ends[seq_len(nrow(edges))]
  to <- ends[-seq_len(nrow(edges))]
  strongest <- function(ends, rows) {
    totals <- sum_rows_by(as.matrix(edges$magnitude[rows]), ends[rows], max(ends))
    utils::head(order(-totals), min(top, sum(totals > 0)))
  }
  start <- match(flow$features, layers)
  chosen <- vector("list", length(layers))
  chosen[[start]] <- strongest(from, edges$from_layer == flow$features)
  if (length(chosen[[start]]) == 0) {
    cli::cli_abort("No attribution flows: the samples do not differ from the background.", call = caller_env())
  }
  for (x in setdiff(seq_along(layers), start)) {
    chosen[[x]] <- if (x < start) {
      strongest(from, to %in% chosen[[start]])
    } else {
      strongest(to, from %in% chosen[[x - 1]] & edges$to_layer == layers[x])
    }
  }
  key <- unlist(chosen)
  nodes <- tibble::tibble(
    x = rep(seq_along(chosen), lengths(chosen)), label = c(edges$from_label, edges$to_label)[match(key, ends)],
    size = sum_rows_by(as.matrix(edges$magnitude), match(from, key, length(key) + 1), length(key) + 1)[seq_along(key)]
  )
  links <- tibble::tibble(from = match(from, key), to = match(to, key), edges[c("flow", "magnitude")])
  links <- links[which(nodes$x[links$to] == nodes$x[links$from] + 1 & links$magnitude > 0), ]
  list(layers = layers, nodes = place_nodes(nodes, links, start), links = links)
}

# Each layer is centred, with its nodes in the order of what they are joined to, so that few links cross.
place_nodes <- function(nodes, links, start) {
  slots <- function(keys) (length(keys) + 1) / 2 - rank(keys, ties.method = "first")
  nodes$y <- 0
  nodes$y[nodes$x == start] <- slots(which(nodes$x == start))
  for (x in setdiff(nodes$x, start)) {
    own <- if (x < start) links$from else links$to
    other <- if (x < start) links$to else links$from
    nodes$y[nodes$x == x] <- slots(vapply(which(nodes$x == x), function(node) {
      -stats::weighted.mean(nodes$y[other[own == node]], links$magnitude[own == node])
    }, 0))
  }
  nodes
}
