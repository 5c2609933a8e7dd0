# How a genomic cohort becomes a network's inputs. `measured` is genes by channels: the inputs that training saw.
gene_inputs <- function(genes, measured, aliases, mutation_cap) {
  list(
    kind = "genomic", features = genes, channels = colnames(measured), measured = unname(measured),
    aliases = aliases[aliases$approved %in% approved_symbols(genes, aliases), ], mutation_cap = mutation_cap
  )
}

encode_genes <- function(inputs, cohort) {
  cohort <- with_model_genes(cohort, inputs)
  gene_of <- align_genes(colnames(cohort), inputs)
  channels <- lapply(seq_along(inputs$channels), function(k) {
    channel <- cohort$channels[[inputs$channels[k]]]
    if (!is.null(channel)) {
      channel <- standardised_channel(channel, inputs$channels[k], inputs, cohort, gene_of)
      encode_gene_channel(channel, k, gene_of, inputs)
    }
  })
  pooled <- function(field) unlist(lapply(channels, `[[`, field))
  covered <- Reduce(`+`, lapply(channels, function(channel) channel$covered %||% 0), numeric(nrow(cohort)))
  foreign_names <- has_foreign_names(cohort, gene_of, inputs)
  list(
    samples = nrow(cohort), sample = pooled("sample"), feature = pooled("feature"), channel = pooled("channel"),
    value = pooled("value"), coverage = covered / sum(inputs$measured) * !foreign_names,
    burden = log_burden(channels, inputs, nrow(cohort))
  )
}

# Samples by channels of alterations: the log of the number of altered genes, scaled up to all of the model's genes.
log_burden <- function(channels, inputs, samples) {
  counted <- which(inputs$channels %in% genomic_channels)
  burden <- vapply(counted, function(k) {
    share <- (channels[[k]]$covered %||% 0) / sum(inputs$measured[, k])
    log1p(tabulate(as.integer(channels[[k]]$sample), samples) / replace(share, share == 0, NA))
  }, numeric(samples))
  matrix(burden, samples, dimnames = list(NULL, burden_names(inputs$channels[counted])))
}

# For each channel of measurements, such as expression, each gene's `centre` and `spread` in the rows `train`.
channel_scales <- function(cohort, train, genes) {
  lapply(stats::setNames(nm = setdiff(names(cohort$channels), genomic_channels)), function(name) {
    x <- feature_matrix(cohort[train, genes], name)
    scale <- list(centre = unname(colMeans(x, na.rm = TRUE)), spread = by_column(x, stats::sd, na.rm = TRUE))
    c(scale, list(limits = plausible_limits(t((t(x) - scale$centre) / scale$spread))))
  })
}

# An alteration flag varies about this much, so one set of penalties suits both kinds of channel.
measurement_sd <- 0.25

# Unlike an alteration, a measurement of 0 is a value like any other.
standardised_channel <- function(channel, name, inputs, cohort, gene_of) {
  scale <- inputs$scales[[name]]
  if (is.null(scale)) {
    return(channel)
  }
  used <- which(scale$spread[gene_of] > 0)
  x <- feature_matrix(cohort[, used], name)
  z <- t((t(x) - scale$centre[gene_of[used]]) / scale$spread[gene_of[used]])
  if (isTRUE(stats::median(abs(z), na.rm = TRUE) > 3)) {
    cli::cli_abort("The new data's {.field {name}} is on another scale than in training.", call = NULL)
  }
  z <- replace(within_limits(z, if (!is.null(scale$limits)) lapply(scale$limits, `[`, gene_of[used]))$z, is.na(z), NA)
  replace(channel, c("sample", "feature", "value"), list(c(row(z)), used[col(z)], measurement_sd * c(z)))
}

# For each of `symbols`, its place among the model's genes.
align_genes <- function(symbols, inputs) {
  match_genes(symbols, inputs$features, inputs$aliases)
}

# Which of the model's genes a panel covers. The genes that an open panel's file names depend on who else is in it, so
# that only its definition and the fit may say.
covered_inputs <- function(panel, measured, inputs) {
  among <- function(genes) seq_along(measured) %in% align_genes(genes, inputs)
  if (is.null(panel$covers) || !isTRUE(panel$open)) {
    return(is.null(panel$covers) | among(likely_covers(panel)))
  }
  as_in_training <- panel$id %in% inputs$panels$ids
  if (panel$defined) {
    among(c(setdiff(panel$covers, panel$assumed), if (as_in_training) inputs$panels$unlisted))
  } else {
    as_in_training || !is_targeted(panel) || sum(measured) <= max_panel_genes
  }
}

is_targeted <- function(panel) {
  !is.null(panel$covers) && (!is.na(panel$id) || isTRUE(panel$targeted))
}

# What the recipe learns from the rows `train`: the `scales` of measurements; the `panels` of the mutations, with those
# of the model's genes that no definition lists; and the genes that were `left_out`, as from panel_markers().
with_training_facts <- function(inputs, cohort, train, left_out) {
  inputs$scales <- channel_scales(cohort, train, inputs$features)
  mutation <- cohort$channels[["mutation"]]
  panels <- Filter(is_targeted, mutation$panels[sort(unique(mutation$panel[train]))])
  unlisted <- lapply(panels, function(panel) if (panel$defined) panel$assumed)
  inputs$panels <- list(
    ids = sort(unique(vapply(panels, `[[`, "", "id")), na.last = TRUE, method = "radix"),
    unlisted = inputs$features[inputs$features %in% unlist(unlisted)]
  )
  replace(inputs, "left_out", list(left_out))
}

# An exome covers every gene, but not if its genes go by names of another kind altogether. That shows in a sample none
# of whose altered genes is the model's or looks like a human symbol, or in a file that misses the model beyond chance.
has_foreign_names <- function(cohort, gene_of, inputs) {
  if (all(is.na(gene_of)) && ncol(cohort) >= 200 && ncol(cohort) * length(inputs$features) / 20000 >= 20) {
    return(TRUE)
  }
  foreign <- is.na(gene_of) & grepl("^(ENS[A-Z]*[GT][0-9]{6}|[0-9]+$|[A-Z]?[a-z]{2})", colnames(cohort))
  mutation <- cohort$channels[["mutation"]]
  if (is.null(mutation) || !any(foreign)) {
    return(FALSE)
  }
  count <- function(genes) tabulate(mutation$sample[which(genes[mutation$feature] & mutation$value > 0)], nrow(cohort))
  count(foreign) > 0 & count(!foreign) == 0
}

# The channel's values for the model's inputs, and how many of those inputs each sample `covered`.
encode_gene_channel <- function(channel, k, gene_of, inputs) {
  measured <- inputs$measured[, k]
  on_panel <- vapply(channel$panels, function(panel) measured & covered_inputs(panel, measured, inputs), measured)
  dim(on_panel) <- c(length(measured), length(channel$panels))

  samples <- length(channel$panel)
  used <- replace(gene_of, !measured[gene_of] %in% TRUE, 0L)
  channel[c("sample", "feature", "value")] <- renumber_cells(channel, seq_len(samples), used)
  expected <- tabulate(channel$sample[is_on_panel(channel, on_panel)], samples)
  cells <- channel[c("sample", "feature", "value")]
  if (anyNA(cells$value)) {
    cells <- lapply(cells, `[`, !is.na(cells$value))
  }
  if (inputs$channels[k] == "mutation") {
    cells$value <- pmin(cells$value, inputs$mutation_cap)
  }
  covered <- colSums(on_panel)[channel$panel] - expected + tabulate(cells$sample, samples)
  c(cells, list(channel = rep(k, length(cells$value)), covered = covered))
}
