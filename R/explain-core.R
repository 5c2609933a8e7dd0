# The samples to explain: the `cohort` without those that predict() refuses, and their `encoded` inputs.
explained_samples <- function(fit, new_data, min_coverage, call, check_burden = FALSE) {
  test <- which(fit$cohort$samples$split == "test")
  accepted_samples(fit, new_data %||% if (length(test) > 0) fit$cohort[test, ], min_coverage, call, check_burden)
}

accepted_samples <- function(fit, data, min_coverage, call, check_burden = FALSE) {
  cohort <- cohort_to_predict(fit, data, call)
  query <- new_query(fit, cohort, min_coverage, call, check_burden)
  if (!any(query$refused)) {
    return(list(cohort = cohort, encoded = query$encoded))
  }
  cohort <- cohort[!query$refused, ]
  list(cohort = cohort, encoded = encode_inputs(fit$recipe, cohort))
}

# Samples by outputs: the mean over the seeds, on the network's own scale.
network_outputs <- function(fit, network, call) {
  outputs <- matrix(rowMeans(predict_by_seed(network, fit$weights)), ncol = fit$graph$outputs)
  if (anyNA(outputs)) {
    cli::cli_abort("The network overflowed: the data hold extreme values.", call = call)
  }
  outputs
}

# Those outputs as predict() gives them.
reported_outputs <- function(outputs, fit) {
  calibrated_outputs(outputs * fit$outcome$spread + mean(fit$outcome$centre), fit)
}

# What is explained: the `level`, its `words`, the `output` that holds it, and that one's `sign`, which is -1 for the
# first of two classes. `value(outputs)` is the prediction of it.
explained_target <- function(fit, level, call = caller_env()) {
  if (!is.null(level) && is.null(fit$levels)) {
    cli::cli_abort("{.arg level} is for classes, and this is {fit_family(fit)$noun}.", call = call)
  }
  if (!is.null(level) && (length(level) != 1 || !as.character(level) %in% fit$levels)) {
    cli::cli_abort("{.arg level} must be {.or {.val {fit$levels}}}.", call = call)
  }
  level <- as.character(level %||% utils::tail(c(NA, fit$levels), 1))
  output <- if (fit$graph$outputs > 1) match(level, fit$levels) else 1L
  flipped <- fit$graph$outputs == 1 && identical(level, fit$levels[1])
  sign <- if (flipped) -1 else 1
  list(
    level = level, words = fit_family(fit)$explained(level), output = output, sign = sign,
    value = function(outputs) flipped + sign * reported_outputs(outputs, fit)[, output]
  )
}

background_inputs <- function(fit, background, min_coverage, call) {
  if (is.null(background) || (is.numeric(background) && is.null(dim(background)))) {
    check_count(background %||% 1, arg = "background", call = call)
    train <- split_rows(fit$cohort, "train")
    drawn <- with_own_seed(1, sample.int(length(train), min(background %||% 100, length(train))))
    return(encode_inputs(fit$recipe, fit$cohort[train[sort(drawn)], ]))
  }
  accepted_samples(fit, background, min_coverage, call)$encoded
}

# The explained samples, with their `outputs`, the core's `propagators` for each, the `places` of the attributions, the
# fit's named `layers`, and the size and mean outputs of the background.
new_explainer <- function(fit, new_data, background, min_coverage, call, edges = FALSE, check_burden = FALSE) {
  samples <- explained_samples(fit, new_data, min_coverage, call, check_burden)
  references <- background_inputs(fit, background, min_coverage, call)
  network <- core_network(fit$graph, stack_inputs(list(samples$encoded, references)))
  outputs <- network_outputs(fit, network, call)
  rows <- seq_len(samples$encoded$samples)
  propagators <- lapply(seq_len(ncol(outputs)), function(output) {
    methods::new(core$propagator, network, rows, seq_len(nrow(outputs))[-rows], edges, prediction_backend(), output)
  })
  c(samples, list(
    propagators = propagators, places = propagators[[1]]$places(), layers = named_layers(fit$graph),
    outputs = outputs[rows, , drop = FALSE], references = references$samples,
    baseline = t(colMeans(outputs[-rows, , drop = FALSE]))
  ))
}

# Samples by `places`: the mean over the seeds.
attributions_by_sample <- function(propagator, weights, places) {
  total <- NULL
  in_rounds(weights, function(round, threads) {
    part <- propagator$by_sample(round, places, threads) * (length(round) / length(weights))
    total <<- if (is.null(total)) part else total + part
    NULL
  })
  total
}

# The `mean` over the samples and the mean `magnitude`, each places by seeds.
attributions_by_seed <- function(propagator, weights) {
  do.call(Map, c(list(cbind), in_rounds(weights, propagator$by_replicate)))
}

# With several classes, the size of an attribution is its mean over them.
mean_over_outputs <- function(explainer, size) {
  sizes <- Reduce(function(total, propagator) total + size(propagator), explainer$propagators, 0)
  sizes / length(explainer$propagators)
}

magnitudes_by_seed <- function(explainer, weights) {
  mean_over_outputs(explainer, function(propagator) attributions_by_seed(propagator, weights)$magnitude)
}

# For each seed, the activations or the gates of a block, samples by units.
unit_values <- function(fit, network, block, gates = FALSE) {
  number <- match(block, names(fit$graph$blocks))
  lapply(fit$weights, function(weights) {
    network$unit_values(lapply(weights, unpack_weights), number, gates, prediction_backend())
  })
}

# The `rows` of the cohort with an outcome of the fit's kind, their `label` and their `outcome`. `high` has a column for
# each group that is set against the `rest`. NULL unless there are two groups.
outcome_sides <- function(fit, cohort) {
  family <- fit_family(fit)
  outcome <- cohort$samples$outcome
  if (is.null(fit$levels) && !identical(family_of(outcome)$name, family$name)) {
    return(NULL)
  }
  label <- family$labels(outcome, fit$levels)
  rows <- which(!is.na(label))
  outcome <- family$as_outcome(label[rows], fit$levels)
  class <- droplevels(outcome_classes(outcome))
  if (nlevels(class) > 1) {
    single <- fit$graph$outputs == 1
    high <- outer(as.character(class), stats::setNames(nm = if (single) levels(class)[2] else levels(class)), "==")
    rest <- if (single) levels(class)[1] else "the other classes"
    list(rows = rows, label = label[rows], outcome = outcome, high = high, rest = rest)
  }
}

checked_sides <- function(fit, cohort, call) {
  needed <- if (length(fit$levels) == 2) "both outcomes, {.val {fit$levels}}" else "different values of {noun}"
  noun <- fit_family(fit)$noun # nolint: object_usage_linter.
  outcome_sides(fit, cohort) %||% cli::cli_abort(paste0("The samples must include ", needed, "."), call = call)
}

# The classes, or else the two groups into which an audit sorts the outcomes.
outcome_classes <- function(outcome) {
  known <- which(!is.na(outcome))
  if (is.factor(outcome)) {
    return(outcome)
  }
  class <- if (length(known) > 0) family_of(outcome)$audit(outcome[known])$class else factor()
  class[match(seq_along(outcome), known)]
}

# With one for the samples that have none.
outcome_groups <- function(outcome) {
  groups <- addNA(outcome_classes(outcome), ifany = TRUE)
  levels(groups)[is.na(levels(groups))] <- "unknown"
  groups
}

# These results are tables already.
#' @export
tidy.tfgatenet_importance <- function(x, ...) {
  rlang::check_dots_empty()
  tibble::as_tibble(as.list(x)[names(x)])
}

#' @export
tidy.tfgatenet_faithfulness <- tidy.tfgatenet_importance

#' @export
tidy.tfgatenet_gates <- tidy.tfgatenet_importance
