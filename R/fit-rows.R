# The cohort with an outcome that can be learned, and with a split that holds exactly the samples that take part.
prepare_split <- function(cohort, call) {
  complete_split(with_usable_outcome(cohort, call), call)
}

# The `cohort` with an outcome that can be learned, and which of its samples are `usable`.
with_usable_outcome <- function(cohort, call) {
  cohort$samples$outcome <- learnable_outcome(cohort$samples$outcome, call)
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
    strata <- outcome_strata(samples$outcome[rows])
    held_out <- min(max(10 / min(table(strata), Inf), 0.1), 0.2)
    shares <- if (all(is.na(split))) c(1 - 2 * held_out, held_out, held_out) else c(1 - held_out, held_out)
    replace(split, rows, split_parts[assign_groups(samples$patient[rows], strata, shares, seed)])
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
    missing <- tabulate(channel$sample[is.na(channel$value)], nrow(cohort))
    covered <- colSums(panel_coverage(channel, colnames(cohort)))[channel$panel]
    sequenced <- covered > missing | ncol(cohort) == 0
    tabulate(channel$sample, nrow(cohort)) > missing | (cohort$kind == "genomic" & sequenced)
  })
  !Reduce(`|`, measured)
}

learnable_outcome <- function(outcome, call) {
  if (all(is.na(outcome))) {
    cli::cli_abort(c(
      "The cohort has no outcome to learn.",
      i = "Name one with {.code as_cohort(cohort, outcome = , levels = )}."
    ), call = call)
  }
  if (!is.factor(outcome)) {
    return(outcome)
  }
  present <- levels(droplevels(outcome))
  if (length(present) == 1) {
    cli::cli_abort("The outcome has only one class, {.val {present}}. Training needs two.", call = call)
  }
  factor(outcome, present, ordered = FALSE)
}

check_split <- function(samples, call) {
  for (part in c("train", "validation")) {
    found <- outcome_shortfall(samples$outcome[samples$split %in% part], part)
    if (!is.null(found)) {
      cli::cli_abort(c(
        "The {.val {part}} split has {found}.",
        i = "That is too little to train on. The cohort's outcome: {describe_outcome(samples$outcome)}.",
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

# Which of the training and validation `samples` each seed holds out, samples by seeds. Five consecutive seeds, from 1,
# take the five folds of one partition, so that each sample trains four of their networks.
validation_folds <- function(samples, seeds) {
  strata <- outcome_strata(samples$outcome)
  folds <- max(2, min(5, tapply(samples$patient, strata, function(ids) length(unique(ids)))))
  partition <- (seeds - 1) %/% folds
  dealt <- vapply(unique(partition), function(seed) {
    assign_groups(samples$patient, strata, rep(1 / folds, folds), seed)
  }, integer(nrow(samples)))
  dealt[, match(partition, unique(partition)), drop = FALSE] == rep((seeds - 1) %% folds + 1, each = nrow(samples))
}
