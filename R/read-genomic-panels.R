exome_panel_ids <- c("wes", "wxs", "wgs", "wxs/wgs", "exome")
panel_column_names <- c("panel", "gene_panel", "panel_id", "gene_panel_id", "seq_assay_id")

# For `mutations` and `copy_number`, where the study says: the `panel` of each of the samples `ids`, or one for all.
assigned_panels <- function(matrix_file, found, study) {
  matrix <- if (!is.null(matrix_file)) read_clinical_table(matrix_file, "sample")
  assigned <- Map(function(profile, usual) {
    id <- stats::na.omit(c(profile$stable_id, usual))[1]
    at <- stats::na.omit(match(tolower(c(id, paste0(study, "_", id))), tolower(names(matrix$columns))))[1]
    if (is.null(profile)) {
      NULL
    } else if (!is.na(at)) {
      list(ids = matrix$ids, panel = as.character(recode(matrix$columns[[at]], known_labels)))
    } else if (!is_missing_label(profile$gene_panel)) {
      list(panel = profile$gene_panel)
    }
  }, found[c("mutations", "copy_number")], c("mutations", "cna"))
  assigned[lengths(assigned) > 0]
}

# The panel id of each of the sample table's `ids`, or NA.
panel_ids <- function(assigned, ids) {
  if (is.null(assigned$ids)) {
    return(rep(assigned$panel %||% NA_character_, length(ids)))
  }
  panel <- assigned$panel[match(seq_along(ids), match_sample_ids(assigned$ids, ids))]
  replace(panel, is.na(panel), assigned$otherwise %||% NA)
}

# A channel's `panel` and `panels`, from each sample's panel id. The assay reports on the genes `reported`;
# `unnamed` is the panel of the samples with no id, and `exome` that of those whose id says so.
channel_panels <- function(ids, definitions, reported, unnamed, exome = unnamed, open = FALSE) {
  unlisted <- setdiff(reported, unlist(definitions, use.names = FALSE))
  distinct <- unique(ids)
  panels <- lapply(distinct, function(id) {
    if (is.na(id)) {
      unnamed
    } else if (id %in% names(definitions)) {
      new_panel(c(definitions[[id]], unlisted), id, assumed = unlisted, open = open)
    } else if (tolower(id) %in% exome_panel_ids) {
      replace(exome, "id", id)
    } else {
      new_panel(reported, id, defined = FALSE, open = open)
    }
  })
  list(panel = match(ids, distinct), panels = panels)
}

# `exome` says whether the samples with no panel id are exomes, or is NULL if that is not known.
mutation_channel <- function(events, features, panel_ids, definitions, exome) {
  unnamed <- if (isTRUE(exome)) new_panel(NULL) else new_panel(features, defined = FALSE, open = TRUE)
  unnamed$targeted <- if (isFALSE(exome)) TRUE
  assay <- channel_panels(panel_ids, definitions, features, unnamed, exome = new_panel(NULL), open = TRUE)
  new_cells(events$sample, by_level(events$gene, match, features), events$value, assay$panel, assay$panels)
}

# TRUE if the MAF's rows for the samples `ids[rows]` are spread as no panel's are, and otherwise NULL. This matters to
# what a fit learns from bound cohorts, and to no prediction: see covered_inputs().
looks_like_exomes <- function(maf, ids, rows) {
  chosen <- by_level(maf$text$sample, function(barcodes) match_sample_ids(barcodes, ids) %in% rows)
  if (sum(tabulate(unclass(maf$gene)[chosen]) > 0) > max_panel_genes) TRUE
}

# `position` gives each of the table's samples its row in the cohort, or NA.
copy_number_channels <- function(calls, position, features, panel_ids, definitions) {
  genes <- calls$genes
  assay <- channel_panels(panel_ids, definitions, genes, new_panel(genes))
  sample <- position[calls$sample]
  # A gene with no value in any sample of a panel is off that panel, which is cheaper to say than each NA.
  blank <- which(is.na(calls$call))
  slot <- (assay$panel[sample[blank]] - 1L) * length(genes) + calls$gene[blank]
  covered <- tabulate(slot, length(genes) * length(assay$panels)) < rep(tabulate(assay$panel), each = length(genes))
  covered <- panel_coverage(assay, genes) & covered
  panels <- lapply(seq_along(assay$panels), function(k) replace(assay$panels[[k]], "covers", list(genes[covered[, k]])))
  blank <- blank[which(covered[slot])]
  feature <- match(genes, features)
  channel <- function(is_event) {
    events <- which(is_event)
    events <- events[!is.na(sample[events])]
    cells <- c(events, blank)
    value <- rep(c(1, NA), c(length(events), length(blank)))
    new_cells(sample[cells], feature[calls$gene[cells]], value, assay$panel, panels)
  }
  list(amplification = channel(calls$call == 2), deletion = channel(calls$call <= -1.5))
}
