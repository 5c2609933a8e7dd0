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
#'   is `"declared"` or `"inferred"`. A baseline has this table too.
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
  x <- checked_network(x)
  switch(chosen_table(what, ...),
    weights = weight_table(x, seeds),
    layers = layer_table(x),
    history = history_table(x),
    left_out = left_out_genes(x$recipe)
  )
}

#' @rdname tidy.tfgatenet_fit
#' @export
glance.tfgatenet_fit <- function(x, ...) {
  rlang::check_dots_empty()
  x <- checked_fit(x)
  sizes <- table(factor(x$cohort$samples$split, split_parts))
  tibble::tibble(
    model = x$name, n_seeds = length(x$seeds), n_train = sizes[["train"]], n_validation = sizes[["validation"]],
    n_test = sizes[["test"]], !!!learner_of(x$model)$glance(x)
  )
}

#' @export
tidy.tfgatenet_baseline_fit <- function(x, what = c("weights", "left_out"), ...) {
  x <- checked_fit(x)
  if (chosen_table(what, ...) == "left_out") {
    return(left_out_genes(x$recipe))
  }
  names <- c("(burden)", x$recipe$features, unlist(lapply(x$recipe$terms, term_column_names)))
  inputs <- tibble::tibble(feature = names[x$columns$feature + 1], channel = x$recipe$channels[x$columns$channel])
  terms <- rbind(tibble::tibble(feature = "(intercept)", channel = NA_character_), inputs)
  do.call(rbind, Map(function(seed, learner) {
    if (!is.null(learner$nodes)) {
      return(tibble::tibble(seed, inputs, estimate = as.double(tabulate(learner$nodes$column, nrow(inputs)))))
    }
    intercept <- learner$intercept * x$outcome$spread + x$outcome$centre[1]
    estimate <- rbind(intercept, cbind(learner$coefficients) * x$outcome$spread)
    level <- if (ncol(estimate) > 1) x$levels[col(estimate)]
    tibble::tibble(seed, level = level, terms[c(row(estimate)), ], estimate = as.vector(estimate))
  }, x$seeds, x$learners))
}
