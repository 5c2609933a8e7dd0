# What the default presets add to the papers' networks. docs/defaults.md has the evidence.

default_settings <- function(learning_rate, patience) {
  training_settings(
    learning_rate = learning_rate, patience = patience, rate_period = patience, follow_loss = TRUE, averaging = 0.7,
    tempered = TRUE, rotate_validation = TRUE
  )
}

# A linear path from every input to the output, with an elastic-net penalty. The penalties are on the summed loss of
# the training `samples`, so that they weaken as a cohort grows.
direct_path <- function(recipe, samples, lasso, ridge, pace) {
  new_block(
    "direct", "direct", recipe$features,
    head_weight = 1, head_sparsity = lasso / samples, head_decay = ridge / samples, head_pace = pace
  )
}

with_blocks <- function(graph, blocks) {
  graph$blocks[vapply(blocks, `[[`, "", "name")] <- blocks
  graph
}

with_summed_heads <- function(graph) {
  if (!graph$summed) {
    # The paper's loss weighs its heads 632 times as much. At its penalties, summed heads would close every gate.
    graph$gate[c("mean_penalty", "entropy_penalty")] <- 0.002
  }
  graph$summed <- TRUE
  graph
}

default_genomic_graph <- function(graph, recipe, samples) {
  # With a common sign at the start, the alterations of a pathway's genes add up and do not cancel.
  graph$blocks[-1] <- lapply(graph$blocks[-1], function(block) {
    start <- 2 / sqrt(length(block$from) / length(block$units))
    utils::modifyList(block, list(weight_start = start, weight_bound = 0.3 * start, decay = 1e-4, head_decay = 0.05))
  })
  graph$blocks$gene[c("weight_start", "head_decay")] <- list(0.5, 0.02)
  # Adam moves every weight about equally far. A sample has few alterations but all of its measurements, so with many of
  # those a head must take shorter steps.
  slowed <- sqrt(1 + length(unlist(lapply(recipe$scales, scored_genes))) / 200)
  graph$blocks$gene$head_pace <- 1 / slowed
  with_blocks(with_summed_heads(graph), list(direct_path(recipe, samples, lasso = 1.2, ridge = 1, pace = 6 / slowed)))
}

default_metabolomic_graph <- function(graph, recipe, samples) {
  graph$blocks$metabolite$dropout <- 0.3
  # Training may stop within a few epochs, by when one strong marker must have outgrown the noise. A faster path,
  # or a weaker lasso, would take the diffuse signal from the pathways.
  with_blocks(with_summed_heads(graph), list(direct_path(recipe, samples, lasso = 5, ridge = 5, pace = 6)))
}
