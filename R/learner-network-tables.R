history_table <- function(fit) {
  history <- fit$history[setdiff(names(fit$history), setdiff("validation_auprc", fit_family(fit)$follows))]
  tibble::tibble(history, best = fit$history$epoch == fit$best_epoch[match(fit$history$seed, fit$seeds)])
}

# The `layer`, `parameter` and `size` of each tensor.
tensor_table <- function(fit) {
  tensors <- fit$weights[[1]]
  tibble::tibble(
    layer = sub("[.][^.]*$", "", names(tensors)), parameter = sub(".*[.]", "", names(tensors)),
    size = unname(lengths(tensors)) / 4
  )
}

block_edges <- function(block, blocks) {
  if (block$kind == "dense") length(block$units) * length(blocks[[block$inputs]]$units) else length(block$from)
}

layer_table <- function(fit) {
  blocks <- unname(fit$graph$blocks)
  tensors <- tensor_table(fit)
  trained <- tensors[!tensors$parameter %in% c("mean", "variance"), ]
  tibble::tibble(
    layer = names(fit$graph$blocks),
    kind = vapply(blocks, function(block) if (block$gated) "gated" else block$kind, ""),
    units = vapply(blocks, function(block) length(block$units), 0L),
    edges = vapply(blocks, block_edges, 0L, fit$graph$blocks),
    parameters = vapply(blocks, function(block) as.integer(sum(trained$size[trained$layer == block$name])), 0L)
  )
}

weight_table <- function(fit, seeds, call = caller_env()) {
  chosen <- match(seeds, fit$seeds)
  if (length(chosen) == 0 || anyNA(chosen)) {
    cli::cli_abort("{.arg seeds} must be among the fit's: {fit$seeds}.", call = call)
  }
  tensors <- tensor_table(fit)
  if (sum(tensors$size) * length(chosen) > 2e7) {
    cli::cli_abort("The table would pass 20 million rows. Choose fewer {.arg seeds}.", call = call)
  }
  ends <- Map(tensor_ends, fit$graph$blocks[tensors$layer], tensors$parameter, list(fit))
  for_each_seed <- function(values) rep(unlist(values, use.names = FALSE), length(chosen))
  tibble::tibble(
    seed = rep(fit$seeds[chosen], each = sum(tensors$size)),
    layer = for_each_seed(rep(tensors$layer, tensors$size)),
    parameter = for_each_seed(rep(tensors$parameter, tensors$size)),
    from = for_each_seed(lapply(ends, `[[`, "from")),
    to = for_each_seed(lapply(ends, `[[`, "to")),
    level = for_each_seed(lapply(ends, `[[`, "level")),
    estimate = unpack_weights(unlist(fit$weights[chosen], use.names = FALSE))
  )
}

# What each value of a tensor connects, in the order of src/core/network.h.
tensor_ends <- function(block, parameter, fit) {
  channels <- fit$recipe$channels
  units <- block$units
  below <- if (length(block$inputs) == 1) fit$graph$blocks[[block$inputs]]$units
  none <- NA_character_
  ends <- switch(if (parameter == "weight") block$kind else parameter,
    genes = list(rep(channels, length(units)), rep(units, each = length(channels))),
    masked = list(below[block$from], units[block$to]),
    dense = list(rep(below, each = length(units)), rep(units, length(below))),
    cue_weight = list(channels, none),
    head_weight = if (block$kind == "direct") {
      list(rep(units, each = length(channels)), if (block$first_feature == 1) rep(channels, length(units)) else none)
    } else {
      list(units, none)
    },
    cue_bias = ,
    tf_scale = ,
    head_bias = list(none, none),
    list(none, units)
  )
  ends <- tibble::tibble(from = ends[[1]], to = ends[[2]])
  if (fit$graph$outputs == 1) {
    return(ends)
  }
  classes <- if (startsWith(parameter, "head_")) fit$levels else none
  tibble::tibble(ends[rep(seq_len(nrow(ends)), length(classes)), ], level = rep(classes, each = nrow(ends)))
}

seed_table <- function(fit) {
  history <- history_table(fit)
  tibble::tibble(
    seed = fit$seeds, epochs = tabulate(match(history$seed, fit$seeds)), best_epoch = fit$best_epoch,
    history[history$best, fit_family(fit)$follows]
  )
}
