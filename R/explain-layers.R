# The layers of a graph whose units have names, from the bottom up. Each has its `name`, `nodes` and `labels`; the
# `block` and `part` of the core's attributions that hold them, at `index`; and its `branch`, if the graph has several.
# A layer above another has that one's name as `below`, and the block of the edges between them as `linear`.
named_layers <- function(graph) {
  blocks <- graph$blocks
  normalised <- unlist(lapply(blocks, function(block) if (block$kind == "normalise") block$inputs))
  named <- Filter(function(block) !is_numbered(block) && !block$name %in% normalised && !is_direct_path(block), blocks)
  layers <- lapply(named, function(block) {
    if (block$kind == "direct") {
      block$units <- block$labels
      return(new_layer(block$name, block, "units", unique(block$to)))
    }
    linear <- if (block$kind == "normalise") blocks[[block$inputs]] else block
    joined <- length(linear$inputs) == 1 && linear$inputs %in% names(named)
    new_layer(block$name, block, "units", below = if (joined) linear$inputs, linear = if (joined) linear$name)
  })
  for (block in Filter(function(block) block$kind == "genes" && length(block$from) > 0, blocks)) {
    layers[[block$name]][c("below", "linear")] <- list("tf", block$name)
    layers <- c(list(
      alteration = new_layer("alteration", block, "altered"), tf = new_layer("tf", block, "cues", unique(block$from))
    ), layers)
  }
  with_branches(layers, blocks)
}

# Its attributions are credited to the features themselves.
is_direct_path <- function(block) {
  block$kind == "direct" && block$first_feature == 1
}

is_numbered <- function(block) {
  length(block$inputs) > 0 && identical(block$units, numbered_units(length(block$units)))
}

new_layer <- function(name, block, part, index = seq_along(block$units), below = NULL, linear = NULL) {
  list(
    name = name, nodes = block$units[index], labels = block$labels[index], block = block$name, part = part,
    index = index, below = below, linear = linear, branch = NA_character_
  )
}

layers_above <- function(layer, layers) {
  Filter(function(other) identical(other$below, layer$name), layers)
}

# Where features feed several branches, each branch gains a layer for what the features send into it.
with_branches <- function(layers, blocks) {
  for (layer in layers) {
    above <- layers_above(layer, layers)
    forks <- length(above) > 1 && blocks[[layer$block]]$kind == "features"
    for (upper in above) {
      branch <- if (forks) sub("_[0-9]+$", "", upper$name) else layers[[layer$name]]$branch
      layers[[upper$name]]$branch <- branch
      if (forks) {
        name <- paste(layer$name, branch, sep = "_")
        layers[[name]] <- utils::modifyList(layer, list(
          name = name, block = upper$linear, part = "entering", branch = branch, into = upper$name
        ))
      }
    }
  }
  layers
}

layer_places <- function(layer, places) {
  places[[layer$block]][[layer$part]][layer$index]
}

# The prior's edges into a layer, `from` the nodes of the layer below `to` its own. A dense layer has none.
layer_edges <- function(layer, layers, graph) {
  if (is.null(layer$linear)) {
    return(list(from = integer(), to = integer()))
  }
  block <- graph$blocks[[layer$linear]]
  list(from = match(block$from, layers[[layer$below]]$index), to = block$to)
}

# One row a node, layer after layer.
node_table <- function(layers) {
  each <- function(field) unlist(lapply(layers, `[[`, field), use.names = FALSE)
  sizes <- lengths(lapply(layers, `[[`, "nodes"))
  tibble::tibble(
    layer = rep(each("name"), sizes), branch = rep(each("branch"), sizes), node = each("nodes"), label = each("labels")
  )
}

# The layer of the features themselves.
feature_layer <- function(fit) {
  fit$graph$blocks[[1]]$name
}

# The layer that holds all that each feature's own values do.
input_layer <- function(fit, layers) {
  intersect(c("alteration", feature_layer(fit)), layers)[1]
}

# A gene's alterations act through its unit and through its cue. `values` has a matrix for each layer, a row a node.
with_alteration_sums <- function(values, layers) {
  for (layer in Filter(function(layer) layer$part == "altered", layers)) {
    values[[layer$name]] <- values[[layer$block]] + sum_rows_by(values$tf, layers$tf$index, length(layer$nodes))
  }
  values
}

check_layers <- function(x, known, arg = rlang::caller_arg(x), call = caller_env()) {
  if (!is.character(x) || length(x) == 0 || !all(x %in% known)) {
    cli::cli_abort("{.arg {arg}} must be among {.or {.val {known}}}.", call = call)
  }
}
