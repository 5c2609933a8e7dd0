# See space_named().
gene_space <- function() {
  list(
    name = "genomic", noun = "genes", encode = encode_genes, input_name = paste, signals = gene_signals,
    shown = function(recipe, data, encoded) {
      channels <- length(recipe$channels)
      values <- matrix(0, encoded$samples, channels * length(recipe$features))
      own <- encoded$feature <= length(recipe$features)
      places <- cbind(encoded$sample, (encoded$feature - 1) * channels + encoded$channel)
      replace(values, places[own, , drop = FALSE], encoded$value[own])
    },
    sentences = function(recipe) {
      c(
        if (recipe$mutation_cap == 1 && "mutation" %in% recipe$channels) "Mutation counts were capped at 1.",
        "What was not measured entered as unaltered.",
        sprintf("Values of %s were standardised by gene.", prose_list(as.character(names(recipe$scales))))
      )
    }
  )
}

gene_signals <- function(table, summaries) {
  unmeasured <- Reduce(`+`, lapply(table$cells, function(cells) {
    off_panel <- colSums(!panel_coverage(cells, table$features))[cells$panel]
    off_panel + tabulate(cells$sample[is.na(cells$value)], table$samples)
  }))
  list(missingness = list("not measured" = unmeasured), burden = lapply(summaries, `[[`, "count"))
}

encode_genes <- function(recipe, data) {
  table <- with_model_genes(cell_table(data, assays = intersect(recipe$channels, names(data$assays))), recipe)
  gene_of <- align_genes(table$features, recipe)
  scales <- recipe$scales[names(table$cells)]
  table$cells <- Map(standardised_cells, table$cells, scales, list(table$features), list(gene_of))
  channels <- lapply(seq_along(recipe$channels), function(k) {
    cells <- table$cells[[recipe$channels[k]]]
    if (!is.null(cells)) encode_gene_channel(cells, k, gene_of, recipe)
  })
  pooled <- function(field) unlist(lapply(channels, `[[`, field))
  covered <- Reduce(`+`, lapply(channels, function(channel) channel$covered %||% 0), numeric(table$samples))
  off_scale <- Filter(any, lapply(table$cells, `[[`, "off_scale"))
  list(
    samples = table$samples, sample = pooled("sample"), feature = pooled("feature"), channel = pooled("channel"),
    value = pooled("value"), coverage = covered / sum(recipe$measured) * !has_foreign_names(table, gene_of, recipe),
    burden = log_burden(channels, recipe, table$samples), off_scale = Reduce(`|`, off_scale),
    scale_note = sprintf("The typical gene's %s is over 3 training SDs from its mean.", prose_list(names(off_scale)))
  )
}

# Unlike an alteration, a measurement of 0 is a value like any other.
standardised_cells <- function(cells, scale, features, gene_of) {
  if (is.null(scale)) {
    return(cells)
  }
  used <- which(scale$spread[gene_of] > 0)
  scale <- scale_columns(scale, gene_of[used])
  z <- z_scores(dense_cells(cells, features)[, used, drop = FALSE], scale)
  cells$off_scale <- (row_medians(abs(z)) > 3) %in% TRUE
  z <- replace(within_limits(z, scale)$z, is.na(z), NA)
  replace(cells, c("sample", "feature", "value"), list(c(row(z)), used[col(z)], measurement_sd * c(z)))
}

# Samples by channels of alterations: the log of the number of altered genes, scaled up to all of the model's genes.
log_burden <- function(channels, recipe, samples) {
  counted <- which(recipe$channels %in% alteration_names)
  burden <- vapply(counted, function(k) {
    share <- (channels[[k]]$covered %||% 0) / sum(recipe$measured[, k])
    log1p(tabulate(as.integer(channels[[k]]$sample), samples) / replace(share, share == 0, NA))
  }, numeric(samples))
  matrix(burden, samples, dimnames = list(NULL, burden_names(recipe$channels[counted])))
}

# An alteration flag varies about this much, so one set of penalties suits both kinds of channel.
measurement_sd <- 0.25

# For each of `symbols`, its place among the model's genes.
align_genes <- function(symbols, recipe) {
  match_genes(symbols, recipe$features, recipe$aliases)
}

# Which of the model's genes a panel covers. The genes that an open panel's file names depend on who else is in it, so
# that only its definition and the fit may say.
covered_inputs <- function(panel, measured, recipe) {
  among <- function(genes) seq_along(measured) %in% align_genes(genes, recipe)
  if (is.null(panel$covers) || !isTRUE(panel$open)) {
    return(is.null(panel$covers) | among(likely_covers(panel)))
  }
  as_in_training <- panel$id %in% recipe$panels$ids
  if (panel$defined) {
    among(c(setdiff(panel$covers, panel$assumed), if (as_in_training) recipe$panels$unlisted))
  } else {
    as_in_training || !is_targeted(panel) || sum(measured) <= max_panel_genes
  }
}

is_targeted <- function(panel) {
  !is.null(panel$covers) && (!is.na(panel$id) || isTRUE(panel$targeted))
}

# An exome covers every gene, but not if its genes go by names of another kind altogether. That shows in a sample none
# of whose altered genes is the model's or looks like a human symbol, or in a file that misses the model beyond chance.
has_foreign_names <- function(table, gene_of, recipe) {
  genes <- length(gene_of)
  if (all(is.na(gene_of)) && genes >= 200 && genes * length(recipe$features) / 20000 >= 20) {
    return(TRUE)
  }
  foreign <- is.na(gene_of) & grepl("^(ENS[A-Z]*[GT][0-9]{6}|[0-9]+$|[A-Z]?[a-z]{2})", table$features)
  mutation <- table$cells[["mutation"]]
  if (is.null(mutation) || !any(foreign)) {
    return(FALSE)
  }
  count <- function(genes) tabulate(mutation$sample[which(genes[mutation$feature] & mutation$value > 0)], table$samples)
  count(foreign) > 0 & count(!foreign) == 0
}

# The channel's values for the model's inputs, and how many of those inputs each sample `covered`.
encode_gene_channel <- function(channel, k, gene_of, recipe) {
  measured <- recipe$measured[, k]
  on_panel <- vapply(channel$panels, function(panel) measured & covered_inputs(panel, measured, recipe), measured)
  dim(on_panel) <- c(length(measured), length(channel$panels))

  samples <- length(channel$panel)
  used <- replace(gene_of, !measured[gene_of] %in% TRUE, 0L)
  channel[c("sample", "feature", "value")] <- renumber_cells(channel, seq_len(samples), used)
  expected <- tabulate(channel$sample[is_on_panel(channel, on_panel)], samples)
  cells <- channel[c("sample", "feature", "value")]
  if (anyNA(cells$value)) {
    cells <- lapply(cells, `[`, !is.na(cells$value))
  }
  if (recipe$channels[k] == "mutation") {
    cells$value <- pmin(cells$value, recipe$mutation_cap)
  }
  covered <- colSums(on_panel)[channel$panel] - expected + tabulate(cells$sample, samples)
  c(cells, list(channel = rep(k, length(cells$value)), covered = covered))
}
