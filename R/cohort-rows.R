# The cohort with an outcome that can be learned, and with a split that holds exactly the samples that take part.
prepare_split <- function(cohort, call) {
  complete_split(with_usable_outcome(cohort, call), call)
}

# The `cohort` with an outcome that can be learned and with each person under one id, and which of its samples are
# `usable`. `declared` has the patients as they were given.
with_usable_outcome <- function(cohort, call) {
  cohort$samples$outcome <- learnable_outcome(cohort$samples$outcome, call)
  labelled <- !is.na(cohort$samples$outcome)
  failed <- labelled & is_failed_run(cohort)
  inform_left_out(rownames(cohort)[!labelled], "with no outcome")
  inform_left_out(rownames(cohort)[failed], "with no measurement, or next to none")
  declared <- cohort$samples$patient
  cohort <- with_people_joined(cohort)
  joined <- sum(cohort$samples$patient %in% cohort$samples$patient[cohort$samples$patient != declared])
  if (joined > 0) {
    cli::cli_inform(c(i = "{joined} samples are grouped by barcode or profile; see {.fn provenance}."))
  }
  list(cohort = cohort, usable = labelled & !failed, declared = declared)
}

inform_left_out <- function(ids, reason) {
  if (length(ids) > 0) {
    cli::cli_inform(c(i = "Left out {length(ids)} sample{?s} {reason}: {.val {first_few(ids)}}."))
  }
}

# The cohort with a part for each usable sample. The parts that were given stand, unless they would leak.
complete_split <- function(labelled, call, seed = 1) {
  cohort <- labelled$cohort
  samples <- cohort$samples
  usable <- labelled$usable & !is_set_aside(samples, labelled$usable)
  given <- replace(samples$split, !usable, NA)
  check_one_part_each(labelled$declared, given, call)
  split <- without_leaks(given, samples, usable)
  deal <- function(rows, parts) {
    strata <- outcome_strata(samples$outcome[rows])
    # A small cohort holds out a larger share, so that each part has about ten of the rarer class.
    held_out <- min(max(10 / min(table(strata), Inf), 0.1), 0.2)
    shares <- c(1 - (length(parts) - 1) * held_out, rep(held_out, length(parts) - 1))
    replace(split, rows, parts[assign_groups(samples$patient[rows], strata, shares, seed)])
  }
  open <- which(usable & is.na(given) & is.na(split))
  if (length(open) > 0 && all(given %in% c("train", NA)) && !all(is.na(given))) {
    # Whoever marks only the training samples does not mean the others to be learned from.
    split[open] <- "test"
  } else if (length(open) > 0) {
    lacking <- if (!any(c("train", "test") %in% given)) "test"
    validated <- all(is.na(given)) || all(c("train", "validation") %in% given)
    split <- deal(open, c("train", if (validated) "validation", lacking))
  }
  if ("train" %in% split && !"validation" %in% split) {
    split <- deal(which(split == "train"), c("train", "validation"))
  }
  cohort$samples$split <- split
  check_split(cohort$samples, call)
  cohort
}

# A sample with no part takes that of its patient. Where replicates were given different parts, the test samples stay
# as they are and the others are left out; with none, all are trained on.
without_leaks <- function(split, samples, usable) {
  by_priority <- order(match(split, c("test", "train", "validation")))
  part <- split[by_priority][match(samples$patient, samples$patient[by_priority])]
  leaking <- part %in% "test" & split %in% c("train", "validation")
  inform_left_out(samples$sample[leaking], "that would leak a test sample into training")
  replace(part, !usable | leaking, NA)
}

check_one_part_each <- function(patient, split, call) {
  placed <- distinct_rows(list(patient = patient[!is.na(split)], split = split[!is.na(split)]))
  leaked <- unique(placed$patient[duplicated(placed$patient)])
  if (length(leaked) > 0) {
    cli::cli_abort(c(
      "{length(leaked)} patient{?s} {?has/have} samples in more than one split: {.val {first_few(leaked)}}.",
      i = "That would leak between the splits. {.fn split_cohort} keeps each patient in one."
    ), call = call)
  }
}

check_split <- function(samples, call) {
  for (part in c("train", "validation")) {
    outcome <- samples$outcome[samples$split %in% part]
    found <- if (length(outcome) == 0) "no labelled sample" else family_of(outcome)$shortfall(outcome, part)
    if (!is.null(found)) {
      cli::cli_abort(c(
        "The {.val {part}} split has {found}.",
        i = "That is too little to train on. The cohort's outcome: {describe_outcome(samples$outcome)}.",
        i = "See {.fn split_cohort}."
      ), call = call)
    }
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
  dealt[, as_codes(partition), drop = FALSE] == rep((seeds - 1) %% folds + 1, each = nrow(samples))
}
