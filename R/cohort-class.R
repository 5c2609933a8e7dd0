split_parts <- c("train", "validation", "test")
sample_columns <- c("sample", "patient", "study", "outcome", "split")

# `samples` needs the column `sample`, and `features` the column `feature`; `assays` are named, from new_assay().
# `priors` are the cohort's own, by the name of the model argument that they stand in for.
# `curated` marks a published gene list, which a model takes whole.
new_cohort <- function(samples, features, assays, provenance = new_provenance(), priors = list(), curated = FALSE,
                       call = caller_env()) {
  cohort <- structure(
    list(
      format_version = cohort_format_version,
      samples = complete_samples(samples, call),
      features = tibble::as_tibble(features),
      assays = assays,
      provenance = provenance,
      priors = priors,
      curated = curated
    ),
    class = "tfgatenet_cohort"
  )
  cohort$features$feature <- declared_text(cohort$features$feature)
  check_ids(cohort$samples$sample, "sample", call)
  check_ids(cohort$features$feature, "feature", call)
  for (name in names(assays)) {
    check_assay_values(cohort, name, call)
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

#' @export
dim.tfgatenet_cohort <- function(x) {
  c(nrow(x$samples), nrow(x$features))
}

#' @export
dimnames.tfgatenet_cohort <- function(x) {
  list(x$samples$sample, x$features$feature)
}

#' @exportS3Method print tfgatenet_cohort
print.tfgatenet_cohort <- function(x, ...) {
  x <- checked_cohort(x)
  samples <- x$samples
  space <- space_of(x)
  cli::cat_line(c(
    sprintf(
      "<%s cohort> %d samples (%d patients), %d %s",
      space$name, nrow(x), length(unique(samples$patient)), ncol(x), space$noun
    ),
    paste("Channels:", toString(names(x$assays))),
    paste("Outcome: ", describe_outcome(samples$outcome)),
    paste("Split:   ", describe_counts(factor(samples$split, split_parts))),
    describe_provenance(x$provenance)
  ))
  invisible(x)
}

#' @export
tidy.tfgatenet_cohort <- function(x, ...) {
  rlang::check_dots_empty()
  sample_table(x)
}

# `user` takes features of these `spaces` only.
check_space <- function(cohort, spaces, user, call) {
  if (!space_of(cohort)$name %in% spaces) {
    cli::cli_abort("{user} needs a {spaces} cohort, and this one is {space_of(cohort)$name}.", call = call)
  }
}
