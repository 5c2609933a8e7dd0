# A `survival::Surv` in which a sample that lacks its time or its status lacks both.
new_survival <- function(time, event) {
  unknown <- is.na(time) | is.na(event)
  outcome <- survival::Surv(replace(as.double(time), unknown, NA), replace(as.logical(event), unknown, NA))
  structure(outcome, class = c("tfgatenet_surv", class(outcome)))
}

#' @export
`[.tfgatenet_surv` <- function(x, ...) {
  part <- NextMethod()
  if (survival::is.Surv(part)) structure(part, class = class(x)) else part
}

# Surv's own method pads the times, and spells a missing one as text.
#' @export
as.character.tfgatenet_surv <- function(x, ...) {
  replace(paste0(signif(event_times(x), 7), ifelse(event_flags(x) == 1, "", "+")), is.na(x), NA)
}

event_times <- function(outcome) {
  unname(unclass(outcome)[, "time"])
}

event_flags <- function(outcome) {
  as.integer(unclass(outcome)[, "status"])
}

names_survival <- function(outcome) {
  is.character(outcome) && length(outcome) == 2 && setequal(names(outcome), c("time", "event")) && !anyNA(outcome)
}

check_outcome_name <- function(outcome, call = caller_env()) {
  if (!names_survival(outcome) && !(rlang::is_string(outcome) && nzchar(outcome))) {
    cli::cli_abort("{.arg outcome} must be one string, or two as {.code c(time = , event = )}.", call = call)
  }
}

survival_outcome <- function(values, levels, call) {
  if (!is.null(levels)) {
    cli::cli_abort("A survival outcome has no {.arg levels}.", call = call)
  }
  stats::setNames(survival_from_surv(values, call), NULL)
}

survival_from_columns <- function(table, outcome, call) {
  as_survival(outcome_column(table, outcome[["time"]], call), outcome_column(table, outcome[["event"]], call), call)
}

survival_from_surv <- function(x, call) {
  if (!identical(attr(x, "type"), "right")) {
    cli::cli_abort("A {.cls Surv} outcome must be right-censored, not {.val {attr(x, 'type')}}.", call = call)
  }
  x <- unclass(x)
  stats::setNames(as_survival(x[, "time"], x[, "status"], call), rownames(x))
}

# Whether a table's column is the time or the status of a Surv object, which also takes a status coded as 1 and 2.
is_part_of_surv <- function(column, surv) {
  parts <- list(unclass(surv)[, 1], unclass(surv)[, 2], unclass(surv)[, 2] + 1)
  is.numeric(column) && any(vapply(parts, function(part) identical(as.double(column), as.double(part)), TRUE))
}

event_words <- list(
  censored = c("0", "false", "no", "alive", "living", "censored"),
  event = c("1", "true", "yes", "dead", "deceased", "died", "event")
)

as_survival <- function(time, event, call) {
  # -Inf is the latest of no visits, as max() has it.
  given <- !is_missing_label(as.character(time)) & label_key(time) != "-inf"
  numbers <- if (is.numeric(time)) as.double(time) else suppressWarnings(as.double(trim_label(as.character(time))))
  bad <- given & !(is.finite(numbers) & numbers >= 0)
  if (any(bad)) {
    cli::cli_abort("Survival times must be numbers from 0 up, not {.val {first_few(unique(time[bad]))}}.", call = call)
  }
  event <- as.character(event)
  # cBioPortal writes "1:DECEASED", and some programs "1.0".
  key <- sub("^([01])(:.*|[.]0+)$", "\\1", label_key(event))
  bad <- !is_missing_label(event) & !key %in% unlist(event_words)
  if (any(bad)) {
    cli::cli_abort(c(
      "Cannot tell whether {.val {first_few(unique(event[bad]))}} is an event.",
      i = "Code an event as 1 or `TRUE`, and censoring as 0 or `FALSE`."
    ), call = call)
  }
  died <- ifelse(is_missing_label(event), NA, key %in% event_words$event)
  check_follow_up(given, died, call)
  new_survival(replace(numbers, !given, NA), died)
}

# A column such as days to death is empty for survivors, and without them every curve would fall too fast.
check_follow_up <- function(timed, died, call) {
  counts <- table(factor(died, c(FALSE, TRUE)), factor(timed, c(FALSE, TRUE)))
  untimed <- counts[, 1] / pmax(rowSums(counts), 1)
  lopsided <- abs(diff(untimed)) > 0.2 && all(rowSums(counts) > 0) &&
    (any(untimed == 1 & counts[, 1] >= 3) || stats::fisher.test(counts)$p.value < 0.001)
  if (lopsided) {
    cli::cli_abort(c(
      "The time is missing for {counts[1, 1]} of {sum(counts[1, ])} censored samples, and for {counts[2, 1]} of
       {sum(counts[2, ])} with an event. Leaving them out would bias the survival of the rest.",
      i = "Give one column with the time of the event, or else of the last follow-up."
    ), call = call)
  }
  if (counts[1, 2] == 0 && counts[2, 2] > 0 && sum(timed & is.na(died)) >= max(3, counts[2, 2] / 10)) {
    cli::cli_abort(c(
      "{sum(timed & is.na(died))} samples have a time but no status, and all of the others have an event.",
      i = "If they were censored, code them as 0."
    ), call = call)
  }
}
