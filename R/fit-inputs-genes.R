# How a genomic cohort becomes a network's inputs. `measured` is genes by channels: the inputs that training saw.
gene_inputs <- function(genes, measured, aliases, mutation_cap) {
  list(
    kind = "genomic", features = genes, channels = colnames(measured), measured = unname(measured),
    aliases = aliases[aliases$approved %in% approved_symbols(genes, aliases), ], mutation_cap = mutation_cap
  )
}

encode_genes <- function(inputs, cohort) {
  gene_of <- align_genes(colnames(cohort), inputs)
  channels <- lapply(seq_along(inputs$channels), function(k) {
    channel <- cohort$channels[[inputs$channels[k]]]
    if (!is.null(channel)) encode_gene_channel(channel, k, gene_of, inputs)
  })
  pooled <- function(field) unlist(lapply(channels, `[[`, field))
  covered <- Reduce(`+`, lapply(channels, function(channel) channel$covered %||% 0), numeric(nrow(cohort)))
  # An exome covers every gene, but not if its genes go by names of another kind altogether.
  foreign_names <- all(is.na(gene_of)) && ncol(cohort) >= 200
  list(
    samples = nrow(cohort), sample = pooled("sample"), feature = pooled("feature"), channel = pooled("channel"),
    value = pooled("value"), coverage = covered / sum(inputs$measured) * !foreign_names
  )
}

# For each of `symbols`, its place among the model's genes. An alias counts only if no other symbol has that place.
align_genes <- function(symbols, inputs) {
  at <- match_genes(symbols, inputs$features, inputs$aliases)
  replace(at, at %in% at[duplicated(at)] & !symbols %in% inputs$features, NA)
}

# The channel's values for the model's inputs, and how many of those inputs each sample `covered`.
encode_gene_channel <- function(channel, k, gene_of, inputs) {
  measured <- inputs$measured[, k]
  on_panel <- vapply(channel$panels, function(panel) {
    measured & (is.null(panel$covers) | seq_along(measured) %in% align_genes(panel$covers, inputs))
  }, measured)
  dim(on_panel) <- c(length(measured), length(channel$panels))

  used <- which(measured[gene_of[channel$feature]])
  sample <- channel$sample[used]
  gene <- gene_of[channel$feature[used]]
  value <- channel$value[used]
  known <- !is.na(value)
  expected <- on_panel[cbind(gene, channel$panel[sample])]
  count <- function(cells) tabulate(sample[cells], length(channel$panel))
  list(
    sample = sample[known], feature = gene[known], channel = rep(k, sum(known)),
    value = pmin(value[known], if (inputs$channels[k] == "mutation") inputs$mutation_cap else Inf),
    covered = colSums(on_panel)[channel$panel] - count(expected & !known) + count(known & !expected)
  )
}
