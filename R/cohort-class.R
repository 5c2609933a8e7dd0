cohort_format_version <- 1L
genomic_channels <- c("mutation", "amplification", "deletion")
split_parts <- c("train", "validation", "test")
sample_columns <- c("sample", "patient", "study", "outcome", "split")

# `samples` needs the column `sample`, and `features` the column `feature`; `channels` come from new_channel().
# `priors` are the cohort's own, by the name of the model argument that they stand in for.
# `curated` marks a published gene list, which a model takes whole.
new_cohort <- function(samples, features, channels, provenance = new_provenance(), priors = list(), curated = FALSE,
                       call = caller_env()) {
  cohort <- structure(
    list(
      format_version = cohort_format_version,
      kind = if ("abundance" %in% names(channels)) "metabolomic" else "genomic",
      samples = complete_samples(samples, call),
      features = tibble::as_tibble(features),
      channels = channels,
      provenance = provenance,
      priors = priors,
      curated = curated
    ),
    class = "tfgatenet_cohort"
  )
  cohort$features$feature <- declared_text(cohort$features$feature)
  check_ids(cohort$samples$sample, "sample", call)
  check_ids(cohort$features$feature, "feature", call)
  for (name in names(channels)) {
    check_channel_values(cohort, name, call)
  }
  cohort
}

complete_samples <- function(samples, call) {
  samples <- tibble::as_tibble(samples)
  samples[] <- lapply(samples, declared_text)
  or_missing <- function(name) as.character(samples[[name]] %||% rep(NA, nrow(samples)))
  samples$sample <- as.character(samples[["sample"]])
  patient <- or_missing("patient")
  samples$patient <- ifelse(is.na(patient) | patient == "", samples$sample, patient)
  samples$study <- or_missing("study")
  samples$outcome <- samples[["outcome"]] %||% factor(rep(NA, nrow(samples)))
  samples$split <- as_split(or_missing("split"), call)
  samples[union(sample_columns, names(samples))]
}

split_words <- list(
  train = c("train", "training", "trn", "learn", "learning"),
  validation = c("validation", "validate", "validating", "valid", "val", "dev", "tune", "tuning"),
  test = c("test", "testing", "tst", "holdout", "heldout", "external", "externaltest", "externalvalidation")
)

# The part that each of `values` names, or NA.
split_parts_of <- function(values) {
  distinct <- unique(values)
  words <- sub("(set|data|dataset|cohort|split|samples?)$", "", gsub("[^a-z0-9]", "", label_key(distinct)))
  rep(names(split_words), lengths(split_words))[match(words, unlist(split_words))][match(values, distinct)]
}

# A sample with no split is trained on, so a word that may mean "test" cannot be passed over.
as_split <- function(values, call, column = "split") {
  split <- split_parts_of(values)
  unknown <- as.character(unique(values[is.na(split) & !is_missing_label(values)]))
  if (length(unknown) > 0) {
    cli::cli_abort(c(
      "{.field {column}} must be {.or {.val {split_parts}}} or `NA`, not {.val {first_few(unknown)}}.",
      i = "If the column is no split into training and test samples, give it another name."
    ), call = call)
  }
  split
}

least_number <- -.Machine$double.xmax

# Only an abundance can be -Inf, and only if a reader may have marked it as `undetected`.
check_channel_values <- function(cohort, name, call, undetected = name == "abundance") {
  channel <- cohort$channels[[name]]
  at <- first_invalid(channel$value, if (name %in% genomic_channels) 0 else if (undetected) -Inf else least_number)
  if (at > 0) {
    ids <- dimnames(cohort)
    abort_value(name, channel$value[at], ids[[1]][channel$sample[at]], ids[[2]][channel$feature[at]], call)
  }
}

abort_value <- function(name, value, sample, feature, call) {
  cli::cli_abort(c(
    "{.field {name}} is {value} for sample {.val {sample}} and feature {.val {feature}}.",
    i = if (is.finite(value)) {
      "Alterations are counts or 0/1 flags, never negative."
    } else {
      "Values must be finite; use `NA` for what was not measured."
    }
  ), call = call)
}

check_cohort <- function(x, arg = rlang::caller_arg(x), call = caller_env()) {
  check_class(x, "tfgatenet_cohort", "a cohort (see {.fn as_cohort})", arg, call)
  check_format_version(x, cohort_format_version, "cohort", call)
  whole <- all(sample_columns %in% names(x$samples)) && "feature" %in% names(x$features) && length(x$channels) > 0
  if (!whole || !all(vapply(x$channels, channel_fits, TRUE, dim(x)))) {
    cli::cli_abort("The cohort is damaged: its tables and measurements do not match.", call = call)
  }
}

channel_fits <- function(channel, dims) {
  within <- function(index, n) is.integer(index) && !anyNA(index) && min(index, 1L) >= 1 && max(index, 0L) <= n
  all(
    lengths(channel[c("sample", "feature")]) == length(channel$value), length(channel$panel) == dims[1],
    within(channel$sample, dims[1]), within(channel$feature, dims[2]), within(channel$panel, length(channel$panels))
  )
}

#' @export
dim.tfgatenet_cohort <- function(x) {
  c(nrow(x$samples), nrow(x$features))
}

#' @export
dimnames.tfgatenet_cohort <- function(x) {
  list(x$samples$sample, x$features$feature)
}

#' @export
print.tfgatenet_cohort <- function(x, ...) {
  samples <- x$samples
  unit <- if (x$kind == "genomic") "genes" else "metabolites"
  cli::cat_line(c(
    sprintf(
      "<%s cohort> %d samples (%d patients), %d %s",
      x$kind, nrow(x), length(unique(samples$patient)), ncol(x), unit
    ),
    paste("Channels:", toString(names(x$channels))),
    paste("Outcome: ", describe_outcome(samples$outcome)),
    paste("Split:   ", describe_counts(factor(samples$split, split_parts))),
    describe_provenance(x$provenance)
  ))
  invisible(x)
}

describe_counts <- function(x) {
  if (all(is.na(x))) {
    return("none")
  }
  counts <- table(x, useNA = "ifany")
  # Two bare numbers would read as one.
  toString(paste(counts, sub("^([0-9].*)", "\"\\1\"", names(counts))))
}

#' @export
tidy.tfgatenet_cohort <- function(x, ...) {
  rlang::check_dots_empty()
  sample_table(x)
}
