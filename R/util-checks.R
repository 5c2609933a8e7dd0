check_flag <- function(x, arg = rlang::caller_arg(x), call = caller_env()) {
  if (!rlang::is_bool(x)) {
    cli::cli_abort("{.arg {arg}} must be `TRUE` or `FALSE`.", call = call)
  }
}

check_string <- function(x, arg = rlang::caller_arg(x), call = caller_env()) {
  if (!rlang::is_string(x) || !nzchar(x)) {
    cli::cli_abort("{.arg {arg}} must be one string.", call = call)
  }
}

check_number <- function(x, min, max = Inf, arg = rlang::caller_arg(x), call = caller_env()) {
  if (!is.numeric(x) || length(x) != 1 || !isTRUE(is.finite(x) & x >= min & x <= max)) {
    cli::cli_abort("{.arg {arg}} must be one finite number from {min} to {max}.", call = call)
  }
}

check_count <- function(x, min = 1, max = .Machine$integer.max, arg = rlang::caller_arg(x), call = caller_env()) {
  if (!rlang::is_scalar_integerish(x, finite = TRUE) || is.factor(x) || x < min || x > max) {
    cli::cli_abort("{.arg {arg}} must be one whole number from {min} to {max}.", call = call)
  }
}

check_counts <- function(x, min, arg = rlang::caller_arg(x), call = caller_env()) {
  if (!is.numeric(x) || length(x) == 0 || !rlang::is_integerish(x, finite = TRUE) || any(x < min)) {
    cli::cli_abort("{.arg {arg}} must be whole numbers from {min}.", call = call)
  }
}

check_seed <- function(x, arg = rlang::caller_arg(x), call = caller_env()) {
  check_count(x, min = -.Machine$integer.max, arg = arg, call = call)
}

check_class <- function(x, class, what, arg = rlang::caller_arg(x), call = caller_env()) {
  if (!inherits(x, class)) {
    cli::cli_abort(paste0("{.arg {arg}} must be ", what, ", not {.cls {class(x)}}."), call = call)
  }
}

check_ids <- function(ids, what, call = caller_env()) {
  if (anyNA(ids) || !all(nzchar(ids))) {
    cli::cli_abort("Every {what} needs a name; number {which(is.na(ids) | !nzchar(ids))[1]} has none.", call = call)
  }
  if (anyDuplicated(ids)) {
    cli::cli_abort("Repeated {what} ids: {.val {first_few(unique(ids[duplicated(ids)]))}}.", call = call)
  }
}

check_format_version <- function(x, newest, what, call = caller_env()) {
  version <- if (is.list(x)) x[["format_version"]]
  if (!rlang::is_scalar_integerish(version, finite = TRUE)) {
    cli::cli_abort("The {what} is damaged: it has no format version.", call = call)
  }
  if (version > newest) {
    cli::cli_abort("The {what} has format version {version}, from a newer tfgatenet. Update the package.", call = call)
  }
}

# The table that a tidy() method is asked for, as `what` or, as autoplot() has it, `type`. Nothing else may be in `...`.
chosen_table <- function(what, ..., type = what, choices = eval(formals(rlang::caller_fn())$what)) {
  call <- caller_env()
  rlang::check_dots_empty(call = call)
  rlang::arg_match0(type, choices, if (missing(type)) "what" else "type", call)
}

# A saved object in the newest format. Each of the `steps` takes one of the version at its position to the next.
upgraded <- function(x, steps, what, call) {
  check_format_version(x, length(steps) + 1, what, call)
  for (version in seq_along(steps)[seq_along(steps) >= x$format_version]) {
    x <- withCallingHandlers(steps[[version]](x), error = function(problem) {
      cli::cli_abort("The {what} is damaged: it does not follow its format.", parent = problem, call = call)
    })
    x$format_version <- version + 1L
  }
  x
}
