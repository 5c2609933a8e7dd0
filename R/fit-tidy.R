#' A fit as tables
#'
#' @param x,object A fit.
#' @param what Which table. It may also be given as `type`.
#' * `"weights"`: `seed`, `layer`, `parameter`, `from`, `to` and `estimate`, a row for each parameter. Networks of
#'   different seeds may flip a unit's sign, so do not average weights over seeds. At most 20 million rows.
#' * `"layers"`: `layer`, `kind`, `units`, `edges` and `parameters`. The edges of the gene layer are its TF entry.
#' * `"history"`: `seed`, `epoch`, `train_loss`, `validation_loss`, `validation_auprc`, `learning_rate` and `best`.
#'   Losses are the weighted mean over the heads, without the gate penalty; the training loss is with dropout.
#' * `"left_out"`: each `gene` that not all of the training samples' panels cover, and whether the `basis` for this
#'   is `"declared"` or `"inferred"`. For a baseline, see `summary(x)$left_out`.
#' @param seeds The seeds whose weights are wanted.
#' @param ... Must be empty.
#' @return `tidy()` and `glance()` return tibbles, the latter of one row. `summary()` returns a list of `glance`,
#'   `layers`, `seeds` and the test `metrics`, which prints as a report.
#' @examples
#' model <- fit(example_cohort(), seeds = 1:2)
#' glance(model)
#' tidy(model, "layers")
#' summary(model)
#' @export
tidy.tfgatenet_fit <- function(x, what = c("weights", "layers", "history", "left_out"), seeds = x$seeds, ...) {
  check_fit(x)
  switch(chosen_table(what, ...),
    weights = weight_table(x, seeds),
    layers = layer_table(x),
    history = history_table(x),
    left_out = left_out_genes(x)
  )
}

# The table that a tidy() method is asked for, as `what` or, as autoplot() has it, `type`. Nothing else may be in `...`.
chosen_table <- function(what, ..., type = what, choices = eval(formals(rlang::caller_fn())$what)) {
  call <- caller_env()
  rlang::check_dots_empty(call = call)
  rlang::arg_match0(type, choices, if (missing(type)) "what" else "type", call)
}

history_table <- function(fit) {
  history <- fit$history[setdiff(names(fit$history), if (fit$outcome$kind != "binary") "validation_auprc")]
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
  channels <- fit$inputs$channels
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
  if (fit$outcome$kind != "multiclass") {
    return(ends)
  }
  classes <- if (startsWith(parameter, "head_")) fit$levels else none
  tibble::tibble(ends[rep(seq_len(nrow(ends)), length(classes)), ], level = rep(classes, each = nrow(ends)))
}

seed_table <- function(fit) {
  history <- history_table(fit)
  tibble::tibble(
    seed = fit$seeds, epochs = tabulate(match(history$seed, fit$seeds)), best_epoch = fit$best_epoch,
    history[history$best, validation_measure(fit)]
  )
}

validation_measure <- function(fit) {
  if (fit$outcome$kind == "binary") "validation_auprc" else "validation_loss"
}

#' @rdname tidy.tfgatenet_fit
#' @export
glance.tfgatenet_fit <- function(x, ...) {
  rlang::check_dots_empty()
  check_fit(x)
  layers <- layer_table(x)
  seeds <- seed_table(x)
  bottom <- x$graph$blocks[[1]]
  tibble::tibble(
    glance_samples(x),
    n_features = length(bottom$units), n_tfs = length(unique(bottom$from)),
    n_tf_edges = length(bottom$from), n_parameters = sum(layers$parameters), epochs = mean(seeds$epochs),
    best_epoch = mean(seeds$best_epoch), !!!lapply(seeds[validation_measure(x)], mean)
  )
}

glance_samples <- function(fit) {
  sizes <- table(factor(fit$cohort$samples$split, split_parts))
  tibble::tibble(
    model = fit$name, n_seeds = length(fit$seeds), n_train = sizes[["train"]], n_validation = sizes[["validation"]],
    n_test = sizes[["test"]]
  )
}
