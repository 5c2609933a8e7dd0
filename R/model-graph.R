# A graph is a list of blocks, each of which reads earlier ones by name. src/core/graph.h says what they compute.
new_graph <- function(blocks, channels = 1) {
  names(blocks) <- vapply(blocks, `[[`, "", "name")
  list(
    channels = channels, summed = FALSE, outputs = 1, link = "logistic",
    gate = list(temperature = 0.15, mean_penalty = 0.2, entropy_penalty = 0.2), blocks = blocks
  )
}

# `units` are ids and `labels` readable names. Edges run `from` the units of the input `to` this block's.
new_block <- function(name, kind, units, inputs = character(), labels = units, from = integer(), to = integer(),
                      activation = "identity", gated = FALSE, biased = TRUE, shares = character(), dropout = 0,
                      head_weight = 0, weight_bound = 0, bias_bound = 0, cue_bound = 0, decay = 1e-3,
                      head_decay = decay, first_feature = 1, weight_start = 0, head_sparsity = 0,
                      head_pace = 1) {
  sorted <- order(from, to)
  list(
    name = name, kind = kind, units = units, labels = labels, inputs = inputs, from = as.integer(from[sorted]),
    to = as.integer(to[sorted]), activation = activation, gated = gated, biased = biased, shares = shares,
    dropout = dropout, head_weight = head_weight, weight_bound = weight_bound, bias_bound = bias_bound,
    cue_bound = cue_bound, decay = decay, head_decay = head_decay,
    first_feature = first_feature, weight_start = weight_start, head_sparsity = head_sparsity, head_pace = head_pace
  )
}

# A block for one of the layers from hierarchy_layers().
layer_block <- function(name, layer, input, masked = TRUE, ...) {
  new_block(
    name, if (masked) "masked" else "dense", layer$terms, input$name, layer$labels,
    from = if (masked) layer$from else integer(), to = if (masked) layer$to else integer(), ...
  )
}

# A dense block of unnamed units, with PyTorch's initial weights.
dense_block <- function(name, width, input, ...) {
  bound <- 1 / sqrt(length(input$units))
  new_block(name, "dense", numbered_units(width), input$name, weight_bound = bound, bias_bound = bound, ...)
}

numbered_units <- function(count) {
  as.character(seq_len(count))
}

# The number of weights on the edges into a layer.
edge_count <- function(layer, input, masked) {
  if (masked) length(layer$from) else length(layer$terms) * length(input$units)
}

# Orders the `width` inputs of `layers` by their number of edges, up to five, and then by where those lead. The engine's
# loops then have predictable lengths and reuse what is in the cache, and it can skip the inputs with no edge.
order_inputs <- function(layers, width) {
  sorted <- order(layers[[1]]$from, layers[[1]]$to)
  from <- layers[[1]]$from[sorted]
  to <- layers[[1]]$to[sorted]
  degree <- tabulate(from, width)
  rank <- sequence(degree)
  first_targets <- lapply(1:4, function(k) replace(numeric(width), from[rank == k], to[rank == k]))
  do.call(order, c(list(-pmin(degree, 5)), first_targets))
}

# A direct block for each role of term. Its edges credit each term's first column with the attribution of all of them.
term_blocks <- function(recipe, samples) {
  columns <- lapply(recipe$terms, term_column_names)
  role <- rep(vapply(recipe$terms, `[[`, "", "role"), lengths(columns))
  term <- rep(seq_along(columns), lengths(columns))
  lapply(unique(role), function(name) {
    own <- which(role == name)
    new_block(
      name, "direct", unlist(columns)[own], labels = vapply(recipe$terms, `[[`, "", "name")[term[own]],
      from = seq_along(own), to = match(term[own], term[own]), first_feature = length(recipe$features) + own[1],
      head_weight = 1, head_decay = c(burden = 0.5, covariate = 2)[[name]] / samples, head_pace = 4
    )
  })
}
