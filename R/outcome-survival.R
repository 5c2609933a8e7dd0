# A survival outcome is one value a sample, so that it is subset, shuffled and missing like any other: a complex number
# whose real part is the time, and whose imaginary part is 1 for an event and 0 for censoring.
new_survival <- function(values) {
  structure(unclass(values), class = "tfgatenet_survival")
}

event_times <- function(outcome) {
  Re(unclass(outcome))
}

event_flags <- function(outcome) {
  as.integer(Im(unclass(outcome)))
}

#' @export
`[.tfgatenet_survival` <- function(x, ...) {
  new_survival(NextMethod())
}

#' @export
as.matrix.tfgatenet_survival <- function(x, ...) {
  cbind(time = event_times(x), event = event_flags(x))
}

#' @export
as.character.tfgatenet_survival <- function(x, ...) {
  replace(paste0(signif(event_times(x), 7), ifelse(event_flags(x) == 1, "", "+")), is.na(x), NA)
}

#' @export
format.tfgatenet_survival <- function(x, ...) {
  format(as.character(x), justify = "right")
}

#' @export
print.tfgatenet_survival <- function(x, ...) {
  print(as.character(x), quote = FALSE)
  invisible(x)
}

#' @export
as.data.frame.tfgatenet_survival <- function(x, ...) {
  as.data.frame.vector(x, ...)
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
  if (inherits(values, "Surv")) unname(survival_from_surv(values, call)) else values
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
  values <- complex(real = numbers, imaginary = key %in% event_words$event)
  check_follow_up(given, ifelse(is_missing_label(event), NA, key %in% event_words$event), call)
  new_survival(replace(values, !given | is_missing_label(event), NA))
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

# At each `time` of an event, Breslow's cumulative `hazard` for a log relative hazard of 0; and the `last` follow-up.
breslow_baseline <- function(outcome, log_hazard) {
  times <- event_times(outcome)
  sums <- rowsum(cbind(event_flags(outcome), exp(log_hazard)), match(times, sort(unique(times))))
  hazard <- cumsum(sums[, 1] / rev(cumsum(rev(sums[, 2]))))
  list(time = sort(unique(times))[sums[, 1] > 0], hazard = unname(hazard[sums[, 1] > 0]), last = max(times))
}

# Each sample's event, less the events expected by its time if all were alike.
log_rank_scores <- function(outcome) {
  baseline <- breslow_baseline(outcome, numeric(length(outcome)))
  event_flags(outcome) - c(0, baseline$hazard)[findInterval(event_times(outcome), baseline$time) + 1]
}

# A table for each sample. Nothing is known past the last follow-up.
survival_curves <- function(baseline, log_hazard, eval_time, call) {
  eval_time <- eval_time %||% default_times(baseline$time)
  if (!is.numeric(eval_time) || length(eval_time) == 0 || !all(is.finite(eval_time) & eval_time >= 0)) {
    cli::cli_abort("{.arg eval_time} must be finite times from 0 up.", call = call)
  }
  hazard <- c(0, baseline$hazard)[findInterval(eval_time, baseline$time) + 1]
  hazard[eval_time > baseline$last] <- NA
  lapply(log_hazard, function(value) {
    tibble::new_tibble(list(.eval_time = as.double(eval_time), .pred_survival = exp(-hazard * exp(value))))
  })
}

# With every time of an event, a cohort's curves would grow as the square of its size.
default_times <- function(times, most = 1000) {
  times[round(seq(1, length(times), length.out = min(length(times), most)))]
}
