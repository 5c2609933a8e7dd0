# See space_named().
gene_space <- function() {
  list(
    name = "genomic", noun = "genes", encode = encode_genes, input_name = paste, signals = gene_signals,
    shown = function(recipe, data, encoded) {
      channels <- length(recipe$channels)
      values <- matrix(0, encoded$samples, channels * length(recipe$features))
      own <- encoded$feature <= length(recipe$features)
      places <- cbind(encoded$sample, (encoded$feature - 1) * channels + encoded$channel)
      unit <- ifelse(recipe$channels %in% names(recipe$scales), measurement_sd, 1)
      replace(values, places[own, , drop = FALSE], (encoded$value / unit[encoded$channel])[own])
    },
    sentences = function(recipe) {
      c(
        if (recipe$mutation_cap == 1 && "mutation" %in% recipe$channels) "Mutation counts were capped at 1.",
        if (any(recipe$channels %in% alteration_names)) "An alteration that was not measured entered as absent.",
        unlist(Map(describe_scores, recipe$scales, names(recipe$scales)), use.names = FALSE),
        sprintf("Of the training samples, %s.", describe_lacking(recipe[["lacking"]]))
      )
    }
  )
}

gene_signals <- function(table, summaries) {
  unmeasured <- Reduce(`+`, lapply(table$cells, function(cells) {
    off_panel <- colSums(!panel_coverage(cells, table$features))[cells$panel]
    off_panel + tabulate(cells$sample[is.na(cells$value)], table$samples)
  }))
  altered <- summaries[names(summaries) %in% alteration_names]
  list(missingness = list("not measured" = unmeasured), burden = lapply(altered, `[[`, "count"))
}

encode_genes <- function(recipe, data) {
  table <- with_model_genes(cell_table(data, assays = intersect(recipe$channels, names(data$assays))), recipe)
  gene_of <- align_genes(table$features, recipe)
  scales <- recipe$scales[names(table$cells)]
  lacking <- lacking_assays(table, recipe$channels)
  table$cells <- Map(scored_cells, table$cells, scales, list(table$features), list(gene_of))
  channels <- lapply(seq_along(recipe$channels), function(k) {
    cells <- table$cells[[recipe$channels[k]]]
    if (!is.null(cells)) encode_gene_channel(cells, k, gene_of, recipe)
  })
  pooled <- function(field) unlist(lapply(channels, `[[`, field))
  off_scale <- Filter(any, lapply(table$cells, `[[`, "off_scale"))
  list(
    samples = table$samples, sample = pooled("sample"), feature = pooled("feature"), channel = pooled("channel"),
    value = pooled("value"), lacking = lacking,
    coverage = gene_coverage(channels, lacking, recipe) * !has_foreign_names(table, gene_of, recipe),
    burden = log_burden(channels, recipe, table$samples), off_scale = Reduce(`|`, off_scale),
    scale_note = sprintf("The typical gene's %s is far from its training mean.", prose_list(names(off_scale)))
  )
}

# For each sample, the share of the inputs that it has. An assay that it may go without counts only if it has it.
gene_coverage <- function(channels, lacking, recipe) {
  covered <- expected <- 0
  for (k in seq_along(channels)) {
    name <- recipe$channels[k]
    scale <- recipe$scales[[name]]
    inputs <- if (is.null(scale)) sum(recipe$measured[, k]) else scale$usual_count %||% length(scored_genes(scale))
    covered <- covered + pmin(channels[[k]]$covered %||% 0, inputs)
    expected <- expected + inputs * !(lacking[, k] & name %in% recipe[["optional"]])
  }
  unname(covered / pmax(expected, 1))
}

# Unlike an alteration, a measurement of 0 is a value like any other.
scored_cells <- function(cells, scale, features, gene_of) {
  if (is.null(scale)) {
    return(cells)
  }
  used <- which(gene_of %in% scored_genes(scale))
  x <- dense_cells(cells, features)[, used, drop = FALSE]
  cells$found <- rowSums(!is.na(x))
  if (isTRUE(scale$missing_is_low)) {
    sought <- t(panel_coverage(cells, features[used]))[cells$panel, , drop = FALSE]
    x[is.na(x) & sought & cells$found > 0] <- -Inf
  }
  scored <- normal_scores(x, scale, gene_of[used])
  z <- scored$scores
  cells$off_scale <- scored$off_scale
  replace(cells, c("sample", "feature", "value"), list(c(row(z)), used[col(z)], measurement_sd * c(z)))
}

# Samples by channels of alterations: the log of the number of altered genes, scaled up to all of the model's genes.
log_burden <- function(channels, recipe, samples) {
  counted <- which(recipe$channels %in% alteration_names)
  if (length(counted) == 0) {
    return(NULL)
  }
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
  cells <- channel[c("sample", "feature", "value")]
  if (anyNA(cells$value)) {
    cells <- lapply(cells, `[`, !is.na(cells$value))
  }
  if (recipe$channels[k] == "mutation") {
    cells$value <- pmin(cells$value, recipe$mutation_cap)
  }
  covered <- channel[["found"]] %||% {
    expected <- tabulate(channel$sample[is_on_panel(channel, on_panel)], samples)
    colSums(on_panel)[channel$panel] - expected + tabulate(cells$sample, samples)
  }
  c(cells, list(channel = rep(k, length(cells$value)), covered = covered))
}
