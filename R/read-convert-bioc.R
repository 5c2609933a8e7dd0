#' Cohorts to and from Bioconductor
#'
#' `as_cohort()` takes a SummarizedExperiment or MultiAssayExperiment, such as those of cBioPortalData and
#' metabolomicsWorkbenchR. `as_summarized_experiment()` goes the other way, and `as_cohort()` undoes it.
#'
#' **A SummarizedExperiment** is genomic if its assays are called `mutation`, `amplification`, `deletion`,
#' `expression`, `protein` or `methylation`, or if it is a study's mutations or copy number. If its features are named
#' as genes are, it holds [measurements]: protein or methylation if its assay's name or UniProt ids say so, and else
#' expression. Otherwise it holds metabolites, named by `metabolite_name` or the like in its
#' `rowData`, or else by its row names. The Workbench's analyses, in a list or a MultiAssayExperiment, are joined as
#' in [read_workbench()], with the same default outcome.
#'
#' **A MultiAssayExperiment** with experiments named `mutations` and `cna` or `gistic`, perhaps after a study id, is
#' read by the rules of [read_cbioportal()]. Mutations may be a RaggedExperiment, or a matrix of variant classes or of
#' counts. Ask `cBioPortalData()` for `by = "hugoGeneSymbol"`, since the priors know genes by symbol. Experiments
#' whose names speak of RNA, protein or methylation are read too, the first of each kind. A sample may lack those.
#'
#' These objects have no case list, so a sequenced sample with no mutation is dropped unless `sequenced` names it. And
#' their `colData` may describe only one of a patient's samples. The others then get no outcome, because a metastasis
#' must not inherit the label of its primary.
#'
#' @param x A SummarizedExperiment or MultiAssayExperiment.
#' @param outcome The name of a column of `colData`, or `NA` for none. For a SummarizedExperiment also a value for each
#'   sample.
#' @param assay The name or number of the assay that holds the metabolites or measurements.
#' @param experiments The experiments to use: any of `c(mutations = , copy_number = , expression = , protein = ,
#'   methylation = )`, or the unnamed names of those that hold metabolites.
#' @param sequenced The ids of the samples that were sequenced.
#' @param cohort A cohort.
#' @param sparse Make the assays sparse matrices, for a cohort too large for dense ones.
#' @param variants,exome As in [read_cbioportal()].
#' @inheritParams as_cohort
#' @return `as_summarized_experiment()` gives an assay a channel, features by samples, with the sample and feature
#'   tables as `colData` and `rowData`. Panels, priors, provenance and which cells are below detection travel in its
#'   `metadata`.
#' @examples
#' \donttest{
#' # Loading SummarizedExperiment takes a few seconds.
#' if (rlang::is_installed("SummarizedExperiment")) {
#'   experiment <- as_summarized_experiment(example_cohort())
#'   as_cohort(experiment[, 1:50])
#' }
#' }
#' @export
as_summarized_experiment <- function(cohort, sparse = FALSE) {
  cohort <- checked_cohort(cohort)
  check_flag(sparse)
  rlang::check_installed("SummarizedExperiment")
  transpose <- if (sparse) Matrix::t else t
  assays <- lapply(stats::setNames(nm = names(cohort$assays)), function(channel) {
    transpose(feature_matrix(cohort, channel, sparse))
  })
  as_table <- function(table) {
    columns <- lapply(table, function(column) if (is.matrix(column)) I(column) else column)
    S4Vectors::DataFrame(columns, row.names = table[[1]], check.names = FALSE)
  }
  kept <- c(
    unclass(cohort)[c("format_version", "provenance", "priors", "curated")],
    list(continuous = rlang::is_bare_numeric(cohort$samples$outcome)),
    list(ids = dimnames(cohort), assays = lapply(alteration_table(cohort)$cells, `[`, c("panel", "panels"))),
    list(channels = names(assays), undetected_in = undetected_cells(cohort))
  )
  SummarizedExperiment::SummarizedExperiment(
    assays,
    rowData = as_table(cohort$features), colData = as_table(cohort$samples), metadata = list(tfgatenet = kept)
  )
}

experiment_cohort <- function(x, outcome, levels, assay, ..., call) {
  kept <- S4Vectors::metadata(x)[["tfgatenet"]]
  names <- SummarizedExperiment::assayNames(x)
  channels <- intersect(c(alteration_names, names(measurement_patterns), setdiff(kept$channels, "abundance")), names)
  role <- if (all(length(channels) == 0, is.na(measurement_named(names)), !"counts" %in% names)) portal_role(x)
  if (!is.null(role)) {
    described <- list(columns = plain_columns(SummarizedExperiment::colData(x)))
    return(portal_cohort(stats::setNames(list(x), role), described, outcome, levels, ..., call = call))
  }
  rlang::check_dots_empty(call = call)
  # A continuous outcome stays so, however few of its values a subset has left.
  continuous <- isTRUE(kept$continuous) && is.null(c(outcome, levels)) && is.numeric(x$outcome)
  cohort <- if (length(channels) > 0) {
    channels_cohort(x, channels, if (continuous) NA else outcome, levels, call)
  } else {
    metabolite_experiments(list(x = x), NULL, if (continuous) NA else outcome, levels, assay, call)
  }
  if (continuous) {
    cohort$samples$outcome <- x$outcome
  }
  restore_cohort(cohort, kept, call)
}

multi_assay_cohort <- function(x, outcome, levels, experiments, sequenced, variants, exome, assay, call) {
  all <- as.list(MultiAssayExperiment::experiments(x))
  chosen <- experiments %||% usual_experiments(all)
  roles <- names(chosen)
  known <- c("mutations", "copy_number", names(measurement_patterns))
  valid <- all(chosen %in% names(all), roles %in% known, !duplicated(roles))
  if (length(chosen) == 0 || !valid) {
    cli::cli_abort(c(
      "Choose {.arg experiments} among {.val {names(all)}}.",
      i = "Name each as {.or {.val {known}}}, or give the unnamed names of those that hold metabolites."
    ))
  }
  described <- describe_experiments(x, chosen)
  if (is.null(roles)) {
    return(metabolite_experiments(all[chosen], described, outcome, levels, assay, call))
  }
  unread <- setdiff(names(all), chosen)
  described$provenance <- new_provenance("file", unread, "dropped", "not read; to use it, name it in `experiments`")
  portal_cohort(stats::setNames(all[chosen], roles), described, outcome, levels, sequenced, variants, exome, call)
}

usual_experiments <- function(all) {
  find <- function(...) {
    first_few(unlist(lapply(c(...), grep, names(all), ignore.case = TRUE, perl = TRUE, value = TRUE)), 1)
  }
  genomic <- c(
    mutations = find("(^|_)mutations?$", "(^|_)mutations_extended$", "(^|_)mutations_mskcc$"),
    copy_number = find("(^|(?<!linear|log2|armlevel)_)cna$", "(^|_)gistict?$"),
    unlist(lapply(stats::setNames(nm = names(measurement_patterns)), function(assay) {
      first_few(names(all)[named_as(names(all), assay)], 1)
    }))
  )
  if (length(genomic) > 0) {
    genomic
  } else if (length(all) == 1 || all(vapply(all, is_from_workbench, TRUE))) {
    names(all)
  }
}

# The columns of a DataFrame that hold one plain value a row.
plain_columns <- function(table) {
  columns <- lapply(as.list(table), function(column) if (inherits(column, "Rle")) as.vector(column) else column)
  lapply(Filter(is_plain_column, columns), function(column) stats::setNames(upgraded_outcome(column), NULL))
}

channels_cohort <- function(x, channels, outcome, levels, call) {
  ids <- colnames(x) %||% as.character(seq_len(ncol(x)))
  matrices <- lapply(stats::setNames(nm = channels), function(name) {
    values <- SummarizedExperiment::assay(x, name)
    if (inherits(values, "Matrix")) Matrix::t(values) else t(as.matrix(values))
  })
  described <- experiment_samples(plain_columns(SummarizedExperiment::colData(x)), ids, outcome, levels, call)
  clinical <- stats::setNames(described$clinical, free_names(names(described$clinical), sample_columns))
  cohort <- as_cohort(matrices)
  cohort$samples <- complete_samples(c(list(sample = ids), described$samples, clinical), call)
  annotations <- plain_columns(SummarizedExperiment::rowData(x))
  cohort$features[setdiff(names(annotations), "feature")] <- annotations[setdiff(names(annotations), "feature")]
  cohort$provenance <- described$provenance
  cohort
}

# `columns` of colData as `samples` and `clinical`, for abundance_cohort().
experiment_samples <- function(columns, ids, outcome, levels, call) {
  columns <- columns[!vapply(columns, identical, TRUE, ids) | names(columns) != "sample"]
  roles <- take_roles(columns, ids, outcome, call)
  labelled <- table_outcome(columns, ids, outcome, levels, call)
  roles$samples$outcome <- labelled$outcome
  clinical <- columns[roles$clinical]
  list(
    samples = roles$samples, clinical = clinical[names(clinical) != "outcome"],
    provenance = bind_provenance(roles$provenance, labelled$provenance)
  )
}

# Gives back what as_summarized_experiment() `kept`, to as much of the cohort as is left.
restore_cohort <- function(cohort, kept, call) {
  if (is.null(kept)) {
    return(cohort)
  }
  check_format_version(kept, cohort_format_version, "experiment's cohort", call)
  gone <- function(item, k) {
    new_provenance(item, setdiff(kept$ids[[k]], dimnames(cohort)[[k]]), "dropped", "left out of a subset")
  }
  again <- cohort$provenance$reason == grouping_reason("patient")
  news <- bind_provenance(gone("sample", 1), gone("feature", 2), cohort$provenance[!again, ])
  cohort$provenance <- bind_provenance(kept$provenance, news)
  cohort[c("priors", "curated")] <- kept[c("priors", "curated")]
  at <- Map(match, dimnames(cohort), kept$ids)
  covered <- if (!anyNA(unlist(at))) intersect(names(alteration_table(cohort)$cells), names(kept$assays))
  for (name in covered) {
    panels <- narrow_panels(kept$assays[[name]], at[[1]], if (ncol(cohort) < length(kept$ids[[2]])) colnames(cohort))
    cells <- with_panels(assay_cells(cohort$assays[[name]], nrow(cohort)), panels, colnames(cohort))
    cohort$assays[[name]] <- alteration_assay(cells, ncol(cohort))
  }
  # Version 0.2.0 kept these cells for abundances alone.
  undetected <- kept[["undetected_in"]] %||% list(abundance = kept[["undetected"]])
  for (name in intersect(names(Filter(function(cells) length(cells$sample), undetected)), names(cohort$assays))) {
    places <- stats::na.omit(do.call(cbind, Map(match, undetected[[name]], at)))
    cohort$assays[[name]]$values[places[is.na(cohort$assays[[name]]$values[places]), , drop = FALSE]] <- -Inf
  }
  cohort
}

undetected_cells <- function(cohort) {
  lapply(stats::setNames(nm = dense_assay_names(cohort)), function(name) {
    places <- which(assay_matrix(cohort, name) == -Inf, arr.ind = TRUE)
    list(sample = places[, 1], feature = places[, 2])
  })
}

# The channel under the panels of `assay`, unless a cell that they leave out has since been set to 0.
with_panels <- function(channel, assay, features) {
  covered <- panel_coverage(assay, features)
  off_panel <- !is_on_panel(replace(channel, "panel", assay["panel"]), covered)
  if (sum(off_panel) < sum(colSums(!covered)[assay$panel])) {
    return(channel)
  }
  kept <- !(off_panel & is.na(channel$value))
  new_cells(channel$sample[kept], channel$feature[kept], channel$value[kept], assay$panel, assay$panels)
}
