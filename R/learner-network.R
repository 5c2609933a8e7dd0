# See learner_of().
network_learner <- function() {
  list(
    layout = "graph", stored = c("weights", "best_epoch", "history"), tunable = tunable_settings, explains = TRUE,
    serves = function(model, family) TRUE, learned_from = function(settings) c("train", "validation"),
    complete = complete_network, parts = trained_networks, glance = glance_network, describe = describe_network,
    tables = function(fit) list(layers = layer_table(fit), seeds = seed_table(fit)),
    inputs_used = function(fit) seq_along(fit$recipe$features),
    train = function(tasks, problems, control, on_result, on_progress) {
      networks <- lapply(problems, function(problem) core_network(problem$graph, problem$encoded))
      replicates <- lapply(tasks, function(task) c(task, list(network = networks[[task$problem]])))
      train_replicates(replicates, control, on_result, on_progress)
    },
    outputs = function(fit, encoded, threads) predict_by_seed(core_network(fit$graph, encoded), fit$weights, threads)
  )
}

complete_network <- function(design, blocks, family, levels) {
  graph <- design$graph
  if (!family$thresholded) {
    graph <- with_summed_heads(graph)
    design$settings$follow_loss <- TRUE
  }
  # Separate heads multiply the loss by their weights, and the penalty on a term that they all share must keep pace.
  weight <- if (graph$summed) 1 else sum(vapply(graph$blocks, `[[`, 0, "head_weight"))
  graph <- with_blocks(graph, lapply(blocks, function(block) replace(block, "head_decay", weight * block$head_decay)))
  # These outcomes are overfitted within a few epochs, so covariates must learn faster and the direct path be sparser.
  if (!family$thresholded && "covariate" %in% names(graph$blocks)) {
    graph$blocks$covariate$head_pace <- 30
  }
  if (!family$thresholded && "direct" %in% names(graph$blocks)) {
    graph$blocks$direct$head_sparsity <- 8 * graph$blocks$direct$head_sparsity
  }
  graph[c("link", "outputs")] <- list(family$link, family$outputs(levels))
  replace(design, "graph", list(graph))
}

trained_networks <- function(trained, seeds) {
  histories <- lapply(trained, `[[`, "history")
  epochs <- lengths(lapply(histories, `[[`, 1))
  list(
    # For each seed, the tensors by name, as little-endian 32-bit floats.
    weights = lapply(trained, `[[`, "weights"),
    best_epoch = vapply(trained, `[[`, 0L, "best_epoch"),
    history = tibble::new_tibble(c(
      list(seed = rep(seeds, epochs), epoch = sequence(epochs)), do.call(Map, c(list(c), histories))
    ))
  )
}

glance_network <- function(fit) {
  seeds <- seed_table(fit)
  bottom <- fit$graph$blocks[[1]]
  c(list(
    n_features = length(bottom$units), n_tfs = length(unique(bottom$from)), n_tf_edges = length(bottom$from),
    n_parameters = sum(layer_table(fit)$parameters), epochs = mean(seeds$epochs), best_epoch = mean(seeds$best_epoch)
  ), lapply(seeds[fit_family(fit)$follows], mean))
}

describe_network <- function(fit, overview) {
  unit <- space_named(fit$recipe$space)$noun
  tfs <- if (overview$n_tfs > 0) sprintf(", %d TFs with %d edges", overview$n_tfs, overview$n_tf_edges) else ""
  c(
    sprintf("Network:  %d %s%s, %d parameters", overview$n_features, unit, tfs, overview$n_parameters),
    if (length(fit$priors) > 0) paste("Priors:  ", paste(fit$priors, collapse = "; ")),
    sprintf(
      "Training: best epoch %.0f of %.0f, validation %s %.3f (means over seeds)",
      overview$best_epoch, overview$epochs, sub("auprc", "AUPRC", sub("validation_", "", fit_family(fit)$follows)),
      overview[[fit_family(fit)$follows]]
    )
  )
}
