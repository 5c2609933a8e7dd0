# The cohort with an outcome of two levels, and with a split that holds exactly the samples that take part.
prepare_split <- function(cohort, call) {
  complete_split(with_usable_outcome(cohort, call), call)
}

# The `cohort` with an outcome of two levels, and which of its samples are `usable`.
with_usable_outcome <- function(cohort, call) {
  cohort$samples$outcome <- binary_outcome(cohort$samples$outcome, call)
  labelled <- !is.na(cohort$samples$outcome)
  blank <- labelled & is_blank_sample(cohort)
  if (any(blank)) {
    ids <- first_few(rownames(cohort)[blank]) # nolint: object_usage_linter.
    cli::cli_inform(c(i = "Left out {sum(blank)} sample{?s} with no measurement: {.val {ids}}."))
  }
  list(cohort = cohort, usable = labelled & !blank)
}

complete_split <- function(labelled, call, seed = 1) {
  cohort <- labelled$cohort
  samples <- cohort$samples
  split <- replace(samples$split, !labelled$usable, NA)
  deal <- function(rows) {
    # A small cohort holds out a larger share, so that each part has about ten of the rarer class.
    held_out <- min(max(10 / min(table(samples$outcome[rows])), 0.1), 0.2)
    shares <- if (all(is.na(split))) c(1 - 2 * held_out, held_out, held_out) else c(1 - held_out, held_out)
    replace(split, rows, split_parts[assign_groups(samples$patient[rows], samples$outcome[rows], shares, seed)])
  }
  if (all(is.na(samples$split))) {
    split <- deal(which(labelled$usable))
  } else if ("train" %in% split && !"validation" %in% split) {
    split <- deal(which(split == "train"))
  }
  cohort$samples$split <- split
  check_split(cohort$samples, call)
  cohort
}

# Samples with nothing measured. Abundances that are all 0 are a failed run, but a tumour may have no alteration.
is_blank_sample <- function(cohort) {
  measured <- lapply(cohort$channels, function(channel) {
    count <- function(cells) tabulate(channel$sample[cells], nrow(cohort))
    missing <- is.na(channel$value)
    covered <- colSums(panel_coverage(channel, colnames(cohort)))[channel$panel]
    count(!missing) > 0 | (cohort$kind == "genomic" & covered > count(missing))
  })
  !Reduce(`|`, measured)
}

binary_outcome <- function(outcome, call) {
  if (all(is.na(outcome))) {
    cli::cli_abort(c(
      "The cohort has no outcome to learn.",
      i = "Name one with {.code as_cohort(cohort, outcome = , levels = )}."
    ), call = call)
  }
  present <- if (is.factor(outcome)) levels(droplevels(outcome))
  if (length(present) == 1) {
    cli::cli_abort("The outcome has only one class, {.val {present}}. Training needs two.", call = call)
  }
  if (length(present) != 2) {
    found <- if (is.factor(outcome)) "has the classes {.val {present}}" else "is continuous"
    cli::cli_abort(c(
      paste0("The outcome must have two classes, but ", found, "."),
      i = "Choose two with {.code as_cohort(cohort, levels = )}."
    ), call = call)
  }
  factor(outcome, present, ordered = FALSE)
}

check_split <- function(samples, call) {
  for (part in c("train", "validation")) {
    present <- as.character(unique(samples$outcome[samples$split %in% part]))
    if (length(present) < 2) {
      found <- if (length(present) == 0) "no labelled sample" else "only one class, {.val {present}}"
      cli::cli_abort(c(
        paste0("The {.val {part}} split has ", found, "."),
        i = "Training and validation each need both classes; the cohort has {describe_counts(samples$outcome)}.",
        i = "See {.fn split_cohort}."
      ), call = call)
    }
  }
  placed <- distinct_rows(samples[!is.na(samples$split), c("patient", "split")])
  leaked <- unique(placed$patient[duplicated(placed$patient)])
  if (length(leaked) > 0) {
    cli::cli_abort(c(
      "{length(leaked)} patient{?s} {?has/have} samples in more than one split: {.val {first_few(leaked)}}.",
      i = "That would leak between the splits. {.fn split_cohort} keeps each patient in one."
    ), call = call)
  }
}

# The rows of some parts of the split, in the order of their ids, so that the order of a file changes nothing.
split_rows <- function(cohort, parts) {
  rows <- which(cohort$samples$split %in% parts)
  rows[order(cohort$samples$sample[rows], method = "radix")]
}
