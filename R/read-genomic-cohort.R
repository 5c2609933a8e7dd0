# Joins a study's assays to its samples. `inputs` has `provenance`, and any of:
#   table                   from read_clinical_tables()
#   mutations, copy_number  from text_file()
#   measured                for each assay, the result of read_measurements()
#   sequenced               the ids on a case list; with `all_sequenced`, the table stands in for one
#   assigned, definitions   from assigned_panels() and with_definitions()
#   study                   its id
genomic_cohort <- function(inputs, options) {
  table <- inputs$table
  maf <- if (!is.null(inputs$mutations)) read_maf(inputs$mutations)
  calls <- if (!is.null(inputs$copy_number)) read_copy_number(inputs$copy_number, table$ids)
  if (is.null(table)) {
    table <- samples_of_assays(maf, calls, inputs[["measured"]])
    options$unlabelled <- TRUE
  }
  check_ids_match(maf$barcodes, maf$file, table)
  check_ids_match(calls$ids, calls$file, table)
  ids <- table$ids
  measured <- lapply(inputs[["measured"]], function(assay) {
    check_ids_match(assay$ids, assay$file, table)
    c(assay, list(rows = match_sample_ids(assay$ids, ids)))
  })
  pooled <- function(field) unlist(lapply(measured, `[[`, field), use.names = FALSE)
  panel <- lapply(c(mutations = "mutations", copy_number = "copy_number"), function(assay) {
    panel_ids(inputs$assigned[[assay]], ids)
  })
  if (isTRUE(inputs$assigned$copy_number$if_targeted) && length(calls$genes) > max_panel_genes) {
    panel$copy_number[] <- NA
  }
  rows <- sift_rows(length(ids), list(
    "not sequenced" = if (!is.null(maf)) which(!is_sequenced(ids, maf, inputs, panel$mutations)),
    "no copy number" = if (!is.null(calls)) setdiff(seq_along(ids), match_sample_ids(calls$ids, ids)),
    "not measured" = if (is.null(c(maf, calls))) setdiff(seq_along(ids), pooled("rows"))
  ))
  if (length(rows$kept) == 0) {
    cli::cli_abort("No sample was profiled by every assay: {describe_counts(rows$reason)}.", call = options$call)
  }
  samples <- genomic_samples(table, rows$kept, inputs$study, options)
  assays <- genomic_assays(maf, calls, ids, rows$kept, panel, inputs$definitions, options)
  assays <- with_measurements(assays, measured, rows$kept)
  provenance <- bind_provenance(
    inputs$provenance, table$provenance, new_provenance("sample", ids[rows$dropped], "dropped", rows$reason),
    unlisted_samples(c(inputs$sequenced, maf$listed, maf$barcodes, calls$ids, pooled("ids")), ids),
    samples$provenance, assays$provenance
  )
  new_cohort(samples$table, list(feature = assays$features), assays$assays, provenance, call = options$call)
}

samples_of_assays <- function(maf, calls, measured) {
  ids <- calls$ids %||% if (is.null(maf)) unlist(lapply(measured, `[[`, "ids")) else c(maf$listed, maf$barcodes)
  file <- calls$file %||% maf$file %||% measured[[1]]$file
  list(ids = unique(as.character(ids)), columns = list(), source = list(), file = file)
}

is_sequenced <- function(ids, maf, inputs, panel) {
  listed <- c(inputs$sequenced, maf$listed)
  if (is.null(listed) && isTRUE(inputs$all_sequenced)) {
    return(rep(TRUE, length(ids)))
  }
  sequenced <- seq_along(ids) %in% match_sample_ids(c(listed, maf$barcodes), ids)
  if (!is.null(listed) || is.null(inputs$assigned$mutations$ids)) {
    return(sequenced)
  }
  assumed <- sum(!sequenced & !is.na(panel))
  if (assumed > 0) {
    cli::cli_warn(c(
      "No case list says which samples were sequenced, so those with a panel in the panel matrix count.",
      i = "{assumed} of them {?has/have} no row in {.file {maf$file$name}}, and {?is/are} taken as unmutated."
    ))
  }
  sequenced | !is.na(panel)
}

unlisted_samples <- function(named, ids) {
  named <- unique(as.character(named))
  new_provenance("sample", named[is.na(match_sample_ids(named, ids))], "dropped", "not in the sample table")
}

# The `features`, `assays` and `provenance` of the samples `ids[kept]`.
genomic_assays <- function(maf, calls, ids, kept, panel, definitions, options) {
  events <- if (!is.null(maf)) count_mutations(maf, ids, kept, options$variants)
  mutated <- if (!is.null(maf)) levels(events$gene)[tabulate(events$gene, nlevels(events$gene)) > 0]
  features <- sort(as.character(union(calls$genes, mutated)), method = "radix")
  channels <- list()
  if (!is.null(maf)) {
    exome <- options$exome %||% looks_like_exomes(maf, ids, kept[is.na(panel$mutations[kept])])
    channels$mutation <- mutation_channel(events, features, panel$mutations[kept], definitions, exome)
  }
  if (!is.null(calls)) {
    position <- match(match_sample_ids(calls$ids, ids), kept)
    channels <- c(channels, copy_number_channels(calls, position, features, panel$copy_number[kept], definitions))
  }
  uncounted <- setdiff(events$provenance$feature[events$provenance$reason != "repeated header"], c(features, NA))
  assays <- lapply(channels, alteration_assay, length(features))
  list(features = features, assays = assays, provenance = bind_provenance(
    new_provenance("feature", uncounted, "dropped", "no mutation that counts"), events$provenance, calls$provenance
  ))
}
