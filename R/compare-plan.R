# A plan says where models are trained and scored. It has the `cohort`, its `splits` and a `description`; and an
# `external` cohort if that is scored in place of each split's test samples. A split has its `fold`, the `part` of each
# sample, and a `round`: within a round each sample is scored once. `overlap` is test size over training size.
new_plan <- function(cohort, folds, repeats, external, seed, call) {
  check_count(repeats, max = 1000, call = call)
  check_seed(seed, call = call)
  labelled <- with_usable_outcome(cohort, call)
  plan <- if (is.null(folds)) {
    fixed_plan(labelled, external, call)
  } else {
    fold_plan(labelled, folds, repeats, external, seed, call)
  }
  if (!is.numeric(folds) && repeats > 1) {
    cli::cli_abort("{.arg repeats} needs a number of {.arg folds}.", call = call)
  }
  learned <- plan$cohort
  learned$samples$split <- ifelse(Reduce(`|`, lapply(plan$splits, function(split) {
    split$part %in% c("train", "validation")
  })), "train", NA)
  inform_confounding(learned, split_rows(learned, "train"))
  if (!is.null(external) && !identical(external, "test")) {
    external <- checked_cohort(external, call = call)
    check_space(external, space_of(cohort)$name, "`external`", call)
    plan$external <- with_people_joined(external[rows_to_score(learned, external, FALSE, call), ])
  }
  plan
}

fixed_plan <- function(labelled, external, call) {
  cohort <- complete_split(labelled, call)
  part <- cohort$samples$split
  if (!inherits(external, "tfgatenet_cohort")) {
    check_test_part(part, call)
  }
  where <- if (inherits(external, "tfgatenet_cohort")) "an external cohort" else "the test split"
  list(cohort = cohort, splits = list(list(fold = "1", round = 1L, part = part)), description = where)
}

check_test_part <- function(part, call) {
  if (!"test" %in% part) {
    cli::cli_abort(c("The cohort's split has no test samples.", i = "See {.fn split_cohort}."), call = call)
  }
}

fold_plan <- function(labelled, folds, repeats, external, seed, call) {
  samples <- labelled$cohort$samples
  usable <- labelled$usable
  tested <- FALSE
  if (identical(external, "test")) {
    split <- if (!all(is.na(samples$split))) complete_split(labelled, call)$samples$split
    check_test_part(split, call)
    tested <- split %in% "test"
    usable <- split %in% c("train", "validation")
  } else if (!identical(folds, "study")) {
    usable <- usable & !is_set_aside(samples, usable)
  }
  seeds <- with_own_seed(seed, sample.int(.Machine$integer.max, repeats))
  splits <- unlist(lapply(seq_len(repeats), function(round) {
    fold_of <- assign_folds(samples, usable, folds, seeds[round], call)
    lapply(levels(fold_of), function(fold) {
      held <- fold_of %in% fold
      # A patient who is in two studies must not be on both sides.
      part <- ifelse(usable & !samples$patient %in% samples$patient[held], "train", NA)
      part[held] <- if (is.null(external)) "test" else "validation"
      labelled$cohort$samples$split <- replace(part, tested, "test")
      labelled$usable <- !is.na(labelled$cohort$samples$split)
      split <- withCallingHandlers(complete_split(labelled, call, seeds[round]), error = function(problem) {
        cli::cli_abort("Cannot train without fold {.val {fold}}.", parent = problem, call = call)
      })
      list(fold = fold, round = round, part = split$samples$split)
    })
  }), recursive = FALSE)
  count <- length(splits) / repeats
  description <- paste0(
    if (is.numeric(folds)) paste(count, "folds") else sprintf("leaving out each %s (%d)", folds, count),
    if (repeats > 1) sprintf(", repeated %d times", repeats),
    if (!is.null(external)) ", each scored on one external set"
  )
  if (!is.null(external)) {
    splits <- Map(function(split, round) replace(split, "round", round), splits, seq_along(splits))
  }
  list(
    cohort = labelled$cohort, splits = splits, description = description, repeats = repeats,
    overlap = if (is.null(external)) 1 / (count - 1)
  )
}

# Each sample's fold, or NA.
assign_folds <- function(samples, usable, folds, seed, call) {
  if (is.character(folds)) {
    group <- replace(sample_column(samples, folds, call = call), !usable, NA)
    groups <- sort(unique(group), method = "radix")
    if (length(groups) < 2) {
      cli::cli_abort("To leave out each {.field {folds}}, the labelled samples need at least two.", call = call)
    }
    return(factor(group, groups))
  }
  check_count(folds, 2, length(unique(samples$patient[usable])), call = call)
  fold <- assign_groups(samples$patient[usable], outcome_strata(samples$outcome[usable]), rep(1 / folds, folds), seed)
  factor(replace(rep(NA, nrow(samples)), usable, fold))
}

split_of <- function(plan, k) {
  plan$cohort$samples$split <- plan$splits[[k]]$part
  plan$cohort
}
