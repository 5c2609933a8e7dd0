# The samples to explain: the `cohort` without those that predict() refuses, and their `encoded` inputs.
explained_samples <- function(fit, new_data, min_coverage, call) {
  test <- which(fit$cohort$samples$split == "test")
  accepted_samples(fit, new_data %||% if (length(test) > 0) fit$cohort[test, ], min_coverage, call)
}

accepted_samples <- function(fit, data, min_coverage, call) {
  cohort <- cohort_to_predict(fit, data, call)
  query <- new_query(fit, cohort, min_coverage, call)
  if (!any(query$refused)) {
    return(list(cohort = cohort, encoded = query$encoded))
  }
  cohort <- cohort[!query$refused, ]
  list(cohort = cohort, encoded = encode_inputs(fit$recipe, cohort))
}

# The mean over the seeds, before any calibration.
network_prediction <- function(fit, network, call, output = 1L) {
  prediction <- matrix(rowMeans(predict_by_seed(network, fit$weights)), ncol = fit$graph$outputs)[, output]
  if (anyNA(prediction)) {
    cli::cli_abort("The network overflowed: the data hold extreme values.", call = call)
  }
  prediction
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

# The explained samples, with their `probability`, the core's `propagator`, the `places` of its attributions, the fit's
# named `layers`, and the size and mean probability of the background.
new_explainer <- function(fit, new_data, background, min_coverage, call, edges = FALSE, output = 1L) {
  samples <- explained_samples(fit, new_data, min_coverage, call)
  references <- background_inputs(fit, background, min_coverage, call)
  network <- core_network(fit$graph, stack_inputs(list(samples$encoded, references)))
  prediction <- network_prediction(fit, network, call, output)
  rows <- seq_len(samples$encoded$samples)
  propagator <- methods::new(
    core$propagator, network, rows, seq_along(prediction)[-rows], edges, prediction_backend(), output
  )
  c(samples, list(
    propagator = propagator, places = propagator$places(), layers = named_layers(fit$graph),
    prediction = prediction[rows], references = references$samples, baseline = mean(prediction[-rows])
  ))
}

# Samples by `places`: the mean over the seeds.
attributions_by_sample <- function(explainer, weights, places) {
  total <- NULL
  in_rounds(weights, function(round, threads) {
    part <- explainer$propagator$by_sample(round, places, threads) * (length(round) / length(weights))
    total <<- if (is.null(total)) part else total + part
    NULL
  })
  total
}

# The `mean` over the samples and the mean `magnitude`, each places by seeds.
attributions_by_seed <- function(explainer, weights) {
  do.call(Map, c(list(cbind), in_rounds(weights, explainer$propagator$by_replicate)))
}

# For each seed, the activations or the gates of a block, samples by units.
unit_values <- function(fit, network, block, gates = FALSE) {
  number <- match(block, names(fit$graph$blocks))
  lapply(fit$weights, function(weights) {
    network$unit_values(lapply(weights, unpack_weights), number, gates, prediction_backend())
  })
}

# Whether each sample has the fit's second level; NA for any other outcome.
is_second_level <- function(cohort, fit) {
  match(as.character(cohort$samples$outcome), fit$levels) == 2
}

check_both_classes <- function(positive, fit, call) {
  if (length(unique(positive[!is.na(positive)])) < 2) {
    cli::cli_abort("The samples must include both outcomes, {.val {fit$levels}}.", call = call)
  }
}

# The classes, with one for the samples that have none.
outcome_groups <- function(outcome) {
  groups <- addNA(if (is.factor(outcome)) outcome else rep(NA, length(outcome)), ifany = TRUE)
  levels(groups)[is.na(levels(groups))] <- "unknown"
  groups
}
