# Assays whose features are of one kind, genes or metabolites, enter a model together. What is learned of them from the
# training samples is a `recipe`, with the `space`, `features` and `channels` of the model's inputs, and its `terms`.
#
#   name, noun                         of the space and of its features
#   encode(recipe, data)               see encode_inputs()
#   shown(recipe, data, encoded)       the value to show for each sample and input
#   signals(table, summaries)          for an audit of a cell_table(): each sample's traits, by check and name
#   input_name(feature, channel)       what an input is called
#   sentences(recipe)                  for a report's methods
space_named <- function(name) {
  list(genomic = gene_space, metabolomic = metabolite_space)[[name]]()
}

space_of <- function(data) {
  space_named(assay_type(data$assays[[1]])$space)
}

# The values that are not 0, as `sample`, `feature`, `channel` and `value`; the number of `samples`; and for each sample
# its `coverage`, the share of the model's inputs that were measured. Where they apply: which samples are `off_scale`,
# with a `scale_note`, which have `failed`, which cells are `implausible`, which assays each is `lacking`, and the
# samples' `burden`.
encode_inputs <- function(recipe, data, call = NULL) {
  with_term_columns(space_named(recipe$space)$encode(recipe, data), recipe, data, call)
}

# Several results of encode_inputs() as one, with the samples of each after those of the last.
stack_inputs <- function(parts) {
  counts <- vapply(parts, function(part) as.integer(part$samples), 0L)
  pooled <- function(field) unlist(lapply(parts, `[[`, field))
  before <- rep(cumsum(counts) - counts, lengths(lapply(parts, `[[`, "sample")))
  list(
    samples = sum(counts), sample = pooled("sample") + before, feature = pooled("feature"),
    channel = pooled("channel"), value = pooled("value")
  )
}
