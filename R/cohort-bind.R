#' Combine cohorts
#'
#' Stacks cohorts in one space of features. A feature or channel that a cohort did not measure is `NA` for its samples,
#' except that a gene with no record in an exome is unaltered. Of samples with one id the first is kept, and
#' [provenance()] lists the others.
#'
#' Ids mean the same in every cohort: samples with the same `patient` stay together in a split. Use [find_overlap()] to
#' look for patients that appear under different ids.
#'
#' @param ... Cohorts of one kind, or a list of them. A cohort's name fills its `study` column where that is empty.
#' @return A cohort. Its outcome has the levels of all the cohorts, which must not disagree on their order.
#' @examples
#' bind_cohorts(simulate_cohort(samples = 50, seed = 1), simulate_cohort(samples = 30, seed = 2))
#' @export
bind_cohorts <- function(...) {
  cohorts <- rlang::list2(...)
  if (length(cohorts) == 1 && rlang::is_bare_list(cohorts[[1]])) {
    cohorts <- cohorts[[1]]
  }
  call <- environment()
  cohorts <- cohorts_of_one_space(cohorts, paste("cohort", seq_along(cohorts)), call)
  samples <- stack_tables(lapply(cohorts, function(cohort) cohort$samples[names(cohort$samples) != "outcome"]))
  samples$outcome <- bind_outcomes(lapply(unname(cohorts), function(cohort) cohort$samples$outcome), call)
  source <- rep(seq_along(cohorts), vapply(cohorts, nrow, 0L))
  named <- rlang::names2(cohorts)[source]
  samples$study <- ifelse(is.na(samples$study) & nzchar(named), named, samples$study)
  features <- stack_tables(lapply(cohorts, `[[`, "features"))
  features <- features[!duplicated(features$feature), ]

  repeated <- duplicated(samples$sample)
  if (any(repeated)) {
    cli::cli_inform(c(i = "Dropped {sum(repeated)} sample{?s} that an earlier cohort has; see {.fn provenance}."))
  }
  names <- in_channel_order(unlist(lapply(cohorts, function(x) names(x$assays))))
  assays <- lapply(stats::setNames(nm = names), function(name) {
    stacked <- stack_assays(cohorts, name, features$feature)
    if (any(repeated)) subset_assay(stacked, which(!repeated), seq_len(nrow(features)), features$feature) else stacked
  })
  dropped <- new_provenance(
    "sample", samples$sample[repeated], "dropped", paste("cohort", source[repeated], "repeats it from an earlier one")
  )
  provenance <- do.call(bind_provenance, c(lapply(unname(cohorts), `[[`, "provenance"), list(dropped)))
  priors <- Reduce(function(a, b) c(a, b[setdiff(names(b), names(a))]), lapply(cohorts, `[[`, "priors"))
  curated <- all(vapply(cohorts, `[[`, TRUE, "curated"))
  new_cohort(samples[!repeated, ], features, assays, provenance, priors, curated)
}

cohorts_of_one_space <- function(cohorts, args, call) {
  if (length(cohorts) == 0) {
    cli::cli_abort("Give at least one cohort.", call = call)
  }
  cohorts <- Map(checked_cohort, cohorts, args, list(call))
  if (length(unique(lapply(cohorts, function(cohort) space_of(cohort)$name))) > 1) {
    cli::cli_abort("The cohorts must be of one kind, not genomic and metabolomic.", call = call)
  }
  cohorts
}

# A column that a table lacks is NA there, and one whose type differs between tables becomes text.
stack_tables <- function(tables) {
  names <- unique(unlist(lapply(tables, names)))
  tibble::as_tibble(lapply(stats::setNames(nm = names), function(name) {
    parts <- lapply(unname(tables), function(table) table[[name]] %||% rep(NA, nrow(table)))
    filled <- !vapply(parts, function(part) all(is.na(part)), TRUE)
    types <- unique(lapply(parts[filled], function(part) if (is.numeric(part)) "number" else class(part)))
    if (length(types) > 1) {
      return(unlist(lapply(parts, as.character)))
    }
    model <- parts[[which.max(filled)]]
    parts[!filled] <- lapply(parts[!filled], function(part) model[rep(NA_integer_, length(part))])
    do.call(c, parts)
  }))
}

stack_assays <- function(cohorts, name, features) {
  sizes <- vapply(cohorts, nrow, 0L)
  parts <- Filter(length, Map(function(cohort, before) {
    assay <- cohort$assays[[name]]
    if (!is.null(assay)) {
      replace(assay, c("rows", "columns"), list(assay$rows + before, match(colnames(cohort), features)[assay$columns]))
    }
  }, unname(cohorts), cumsum(sizes) - sizes))
  replace(assay_type(parts[[1]])$stack(parts, length(features)), "rows", list(unlist(lapply(parts, `[[`, "rows"))))
}
