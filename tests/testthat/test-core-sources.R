# The core's own form of graphs and inputs, spelled out so that nothing here depends on how models build them.
core_block <- function(name, kind, width, ...) {
  block <- list(
    name = name, kind = kind, units = as.character(seq_len(width)), inputs = character(), from = integer(),
    to = integer(), activation = "identity", gated = FALSE, biased = TRUE, shares = character(), dropout = 0,
    head_weight = 0, weight_bound = 0.3, bias_bound = 0.3, cue_bound = 0.3, decay = 0, head_decay = 0,
    first_feature = 1, weight_start = 0, head_sparsity = 0, head_pace = 1
  )
  utils::modifyList(block, list(...))
}

core_graph <- function(blocks, channels) {
  list(
    channels = channels, summed = TRUE, outputs = 3, link = "softmax", blocks = blocks,
    gate = list(temperature = 0.5, mean_penalty = 0, entropy_penalty = 0)
  )
}

core_source <- function(x, present = NULL) {
  at <- which(x != 0 & (present %||% TRUE), arr.ind = TRUE)
  values <- list(sample = at[, 1], feature = at[, 2], channel = at[, 3], value = x[at])
  c(values, if (!is.null(present)) list(present = present))
}

samples <- 240
class <- rep_len(0:2, samples)
has_protein <- seq_len(samples) %% 4 != 0
has_mutation <- seq_len(samples) %% 5 != 0
# Mutations tell the first class from the others, and proteins the second.
withr::with_seed(1, {
  mutation <- array(stats::rbinom(samples * 12, 1, 0.1), c(samples, 6, 2))
  protein <- array(stats::rnorm(samples * 4, sd = 0.3), c(samples, 4, 1))
  age <- array(stats::rnorm(samples), c(samples, 1, 1))
})
mutation[, 1, 2] <- class == 0
protein[, 2, 1] <- protein[, 2, 1] + 2 * (class == 1) - 1

graph <- core_graph(channels = c(mutation = 2, protein = 1, clinical = 1), list(
  core_block("gene", "genes", 6, source = "mutation", from = 1L, to = 2L, head_weight = 1, dropout = 0.2),
  core_block("protein", "features", 4, source = "protein", head_weight = 1),
  core_block("both", "join", 10, inputs = c("gene", "protein")),
  core_block(
    "pathway", "masked", 2,
    inputs = "both", from = 1:10, to = rep(1:2, 5), gated = TRUE, activation = "tanh", head_weight = 1
  ),
  core_block("direct", "direct", 6, source = "mutation", head_weight = 1),
  core_block("age", "direct", 1, source = "clinical", head_weight = 1)
))
inputs <- list(samples = samples, sources = list(
  clinical = core_source(age), protein = core_source(protein, has_protein),
  mutation = core_source(mutation, has_mutation)
))
replicate <- list(labels = class, train = 1:180, validation = 181:240, seed = 1L, settings = list(
  epochs = 30, patience = 30, batch_size = 32, learning_rate = 0.02, min_rate = 0, rate_factor = 1, rate_period = 100,
  rate_on_plateau = FALSE, follow_loss = TRUE, tempered = FALSE, averaging = 0
))
cpu <- instruction_sets()[1]

core_weights <- function(network) {
  trainer <- methods::new(core$trainer)
  trainer$add(network, replicate)
  trainer$start(cpu, 1L)
  while (!trainer$wait(0.1)) next
  trainer$result(1)$weights
}

network <- methods::new(core$network, graph, inputs)
weights <- core_weights(network)
class_probabilities <- function(weights) matrix(network$predict(list(weights), cpu, 1L), samples)

test_that("a network learns from each source, in the samples that have it", {
  right <- max.col(class_probabilities(weights), "first") == class + 1
  expect_gt(mean(right[has_mutation & has_protein]), 0.95)
  expect_gt(mean(right[has_mutation & !has_protein & class == 0]), 0.95)
  expect_gt(mean(right[!has_mutation & has_protein & class == 1]), 0.9)
  expect_length(weights$gene.head_weight, 3 * 6)
})

test_that("a source's weights reach only the samples that have it", {
  moved <- weights
  own <- grep("^(gene|direct)[.]", names(weights))
  moved[own] <- lapply(weights[own], function(values) values + seq_along(values) / 10)
  changed <- rowSums(class_probabilities(moved) != class_probabilities(weights)) > 0
  expect_identical(changed, has_mutation)
})

test_that("attributions add up from each sample's baseline, with nothing from a source that it lacks", {
  propagator <- methods::new(core$propagator, network, 1:100, 101:150, FALSE, cpu, 2L)
  places <- propagator$places()
  shares <- function(at) propagator$by_sample(list(weights), at, 2L)
  of_genes <- shares(places$gene$channels)
  of_proteins <- shares(places$protein$units)
  expect_identical(rowSums(of_genes != 0) > 0, has_mutation[1:100])
  expect_identical(rowSums(of_proteins != 0) > 0, has_protein[1:100])
  baselines <- propagator$baselines(list(weights))
  total <- baselines + rowSums(cbind(of_genes, of_proteins, shares(places$age$units)))
  expect_equal(total, class_probabilities(weights)[1:100, 2], tolerance = 1e-5)
  expect_length(unique(baselines), 4)
})

test_that("a lone source needs no name, and its baseline is the references' mean", {
  block <- core_block("gene", "genes", 6, head_weight = 1)
  plain <- methods::new(core$network, core_graph(list(block), 2), c(samples = samples, core_source(mutation)))
  named <- methods::new(
    core$network, core_graph(list(c(block, source = "dna")), c(dna = 2)),
    list(samples = samples, sources = list(dna = core_source(mutation, rep(TRUE, samples))))
  )
  trained <- list(core_weights(plain))
  expect_identical(list(core_weights(named)), trained)
  propagator <- methods::new(core$propagator, plain, 1:2, 11:20, FALSE, cpu, 1L)
  expect_equal(propagator$baselines(trained), rep(mean(plain$predict(trained, cpu, 1L)[11:20]), 2))
})

test_that("sources that do not fit the graph are refused by name", {
  refused <- function(words, graph_change = list(), inputs_change = list(), blocks = graph$blocks) {
    changed <- replace(utils::modifyList(graph, graph_change), "blocks", list(blocks))
    expect_error(methods::new(core$network, changed, utils::modifyList(inputs, inputs_change)), words)
  }
  with_source <- function(source) replace(graph$blocks, 2, list(utils::modifyList(graph$blocks[[2]], source)))
  refused("'protein' is missing", inputs_change = list(sources = list(protein = NULL)))
  refused("name of its own", list(channels = c(2, 1, 1)))
  refused("needs an input block", list(channels = c(graph$channels, rna = 1)))
  refused("unknown name 'rna'", blocks = with_source(list(source = "rna")))
  refused("'source' is missing", blocks = with_source(list(source = NULL)))
  refused("belong to another block", blocks = with_source(list(source = "mutation")))
  presence <- function(present) list(sources = list(protein = list(present = present)))
  refused("source that it lacks", inputs_change = presence(!has_protein))
  refused("whether it is present", inputs_change = presence(has_protein[-1]))
  refused("whether it is present", inputs_change = presence(replace(has_protein, 1, NA)))
})

test_that("the engines agree on several sources", {
  skip_without_torch()
  for (backend in c("torch", "cuda_on_host")) {
    expect_lt(max(network$disagreement(replicate, weights, backend, cpu)), 1e-4)
  }
})
