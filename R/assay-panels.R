# Those of the `genes` of a cell_table() that would tell a model which panel was used, since some but not all of the
# panels of its samples cover them: a table of `gene` and `basis`. The outcome plays no part.
panel_markers <- function(genes, table, former_symbols, call) {
  basis <- unshared_basis(table, former_symbols)[genes]
  if (length(genes) > 0 && !anyNA(basis)) {
    cli::cli_abort("No gene is on all of the training samples' panels.", call = call)
  }
  left_out <- tibble::tibble(gene = table$features[genes], basis)[!is.na(basis), ]
  left_out <- left_out[order(left_out$gene, method = "radix"), ]
  for (line in describe_left_out(left_out)) {
    cli::cli_inform(c(i = "Left out {line}."))
  }
  left_out
}

left_out_reasons <- c(
  declared = "that only some of the training samples' panels cover",
  inferred = "inferred to be off a panel with no definition, whose samples have no alteration there"
)

describe_left_out <- function(left_out) {
  genes <- split(left_out$gene, left_out$basis)
  unname(vapply(names(genes), function(basis) {
    n <- length(genes[[basis]])
    sprintf("%d gene%s %s: %s", n, if (n > 1) "s" else "", left_out_reasons[[basis]], some_of(genes[[basis]], 5))
  }, ""))
}

left_out_genes <- function(recipe) {
  recipe[["left_out"]] %||% tibble::tibble(gene = character(), basis = character())
}

# For each feature, NA if all or none of the panels cover it, and otherwise how that is known:
# "declared", by definitions or cells that are NA, or "inferred".
unshared_basis <- function(table, former_symbols) {
  if (!is.null(former_symbols) && !is.null(table$cells[["mutation"]])) {
    table$cells$mutation$panels <- with_former_symbols(table$cells$mutation$panels, former_symbols)
  }
  declared <- missing_in_blocks(table)
  inferred <- logical(length(table$features))
  differs <- function(covered) !rowSums(covered) %in% c(0, ncol(covered))
  for (name in intersect(alteration_names, names(table$cells))) {
    coverage <- training_coverage(table, name)
    # An assay that some samples never had says nothing about particular genes.
    ran <- colSums(coverage$possible) > 0
    declared <- declared | differs(coverage$possible[, ran, drop = FALSE])
    inferred <- inferred | differs(coverage$likely[, ran, drop = FALSE])
  }
  ifelse(declared, "declared", ifelse(inferred, "inferred", NA_character_))
}

# The public list has today's symbols, and most studies those of their day. A definition then speaks of both.
with_former_symbols <- function(panels, aliases) {
  listed <- lapply(panels, function(panel) if (panel$defined) setdiff(panel$covers, panel$assumed))
  Map(function(panel, own) {
    current <- approved_symbols(panel$assumed, aliases)
    if (length(own) > 0) {
      panel$covers <- setdiff(panel$covers, panel$assumed[current %in% setdiff(unlist(listed), own)])
      panel$assumed <- panel$assumed[!current %in% unlist(listed)]
    }
    panel
  }, panels, listed)
}

# A matrix of mutations shows its panels as sets of samples that have NA for the very same genes.
missing_in_blocks <- function(table, min_samples = max(5, 0.01 * table$samples)) {
  channel <- table$cells$mutation
  blank <- which(is.na(channel$value))
  blank <- blank[order(as.integer(channel$feature[blank]))]
  gaps <- group_by_code(as.integer(channel$feature[blank]), as.integer(channel$sample[blank]), table$samples)
  gaps <- gaps[lengths(gaps) > 0 & lengths(gaps) < length(table$features)]
  pattern <- set_codes(gaps)
  common <- tabulate(pattern)[pattern] >= min_samples
  missing <- tabulate(as.integer(unlist(gaps)), length(table$features))
  seq_along(missing) %in% unlist(gaps[common]) & missing < table$samples
}

# Features by the distinct panels that the samples have in one channel: whether coverage is `possible`, going
# by what is declared, and whether it is `likely`, going by the samples' alterations as well.
training_coverage <- function(table, name) {
  channel <- table$cells[[name]]
  features <- table$features
  used <- unique(channel$panel)
  keys <- panel_keys(channel, name)[used]
  # Bound studies may each bring a panel of one id, and one of them its definition.
  versions <- split(channel$panels[used], factor(keys, unique(keys)))
  known <- lapply(versions, known_coverage, features)
  known <- matrix(as.logical(unlist(known, use.names = FALSE)), length(features))
  covered <- is.na(known) | known
  possible <- covered
  if (ncol(known) < 2 || !anyNA(known)) {
    return(list(possible = possible, likely = covered))
  }
  panel <- match(panel_keys(channel, name)[channel$panel], names(versions))
  seen <- altered_by_panel(table, names(versions), panel)
  share <- tabulate(panel, ncol(known)) / table$samples
  for (k in seq_len(ncol(known))) {
    open <- which(is.na(known[, k]) & rowSums(seen) > 0)
    # A panel's samples may have fewer alterations than the others in any gene.
    shown <- seen[, k] > 0 | known[, k] %in% TRUE
    expected <- if (any(seen[, k] > 0)) min(share[k], sum(seen[shown, k]) / sum(seen[shown, ])) else 0
    covered[open, k] <- !seems_uncovered(seen[open, k], rowSums(seen)[open], expected)
  }
  list(possible = possible, likely = covered)
}

panel_keys <- function(channel, name) {
  ids <- vapply(channel$panels, `[[`, "", "id")
  ifelse(is.na(ids), paste(name, seq_along(ids)), paste("id", ids))
}

# Whether the versions of one panel cover each feature: NA where no definition says.
known_coverage <- function(versions, features) {
  stated <- lapply(versions, function(panel) {
    replace(panel_covers(panel, features), !panel$defined | features %in% panel$assumed, NA)
  })
  is_stated <- Reduce(`|`, lapply(stated, Negate(is.na)))
  possible <- Reduce(`|`, lapply(versions, function(panel) {
    panel_covers(panel, features) | (isTRUE(panel$open) && !panel$defined)
  }))
  ifelse(is_stated, Reduce(`&`, lapply(stated, function(x) is.na(x) | x)), ifelse(possible, NA, FALSE))
}

# Features by `keys`: the number of samples with an alteration. `panel` is each sample's index into `keys`.
# A copy-number call shows that a gene is on a panel as well as a mutation does, if that panel made it.
altered_by_panel <- function(table, keys, panel) {
  cells <- Map(function(channel, name) {
    counts <- which(match(panel_keys(channel, name)[channel$panel], keys) == panel)
    events <- which(channel$value > 0 & positions_in(counts, table$samples)[channel$sample] > 0)
    cbind(channel$sample[events], channel$feature[events])
  }, table$cells, names(table$cells))
  cells <- do.call(rbind, cells)
  cells <- cells[data.table::rowid(cells[, 1], cells[, 2]) == 1, , drop = FALSE]
  genes <- length(table$features)
  matrix(tabulate((panel[cells[, 1]] - 1) * genes + cells[, 2], genes * length(keys)), genes)
}

# Which genes a panel with this `share` of the alterations lacks, from each gene's `own` and `total` altered samples.
# A gene goes if its absence is 19 times likelier to be the panel's doing than chance, given the share of genes that
# the panel is estimated to lack. Beside exomes that takes a few alterations; between two versions of a panel, many.
seems_uncovered <- function(own, total, share) {
  missed <- own == 0
  chance <- (1 - share)^total[missed]
  likelihood <- function(lacks) sum(log(lacks + (1 - lacks) * chance)) + sum(!missed) * log(1 - lacks)
  lacks <- stats::optimize(likelihood, c(0, 1), maximum = TRUE, tol = 1e-8)$maximum
  replace(missed, missed, chance < 0.5 & lacks > 19 * (1 - lacks) * chance)
}
