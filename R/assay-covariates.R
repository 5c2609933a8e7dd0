# Numbers, also where a file's text holds nothing else; or else labels.
clean_covariate <- function(values, as_labels = is.factor(values)) {
  labels <- replace(trimws(as.character(values)), is_missing_label(as.character(values)), NA)
  numbers <- if (is.numeric(values)) as.double(values) else suppressWarnings(as.double(labels))
  if (!as_labels && identical(is.na(numbers), is.na(labels))) numbers else labels
}

max_covariate_levels <- 50

covariate_terms <- function(names, training, call) {
  lapply(names, function(name) {
    values <- clean_covariate(training[[name]])
    check_finite_covariate(name, values, call)
    term <- if (is.numeric(values)) numeric_term(name, "covariate", values) else factor_term(name, label_key(values))
    if (is.null(term)) {
      cli::cli_abort("The covariate {.val {name}} does not vary among the training samples.", call = call)
    }
    text <- term$levels[is.na(suppressWarnings(as.double(term$levels)))]
    if (length(term$levels) > max_covariate_levels || (length(text) > 0 && length(term$levels) - length(text) > 10)) {
      cli::cli_abort(c(
        "The covariate {.val {name}} has {length(term$levels)} different labels, such as {.val {first_few(text, 3)}}.",
        i = "Make it numeric, or a factor of at most {max_covariate_levels} levels."
      ), call = call)
    }
    term
  })
}

check_finite_covariate <- function(name, values, call) {
  if (is.numeric(values) && any(is.infinite(values))) {
    cli::cli_abort("The covariate {.val {name}} has an infinite value.", call = call)
  }
}

# The covariate in a cohort to be encoded. A level that training never saw counts as missing, as does text for a number.
covariate_values <- function(term, data, call) {
  at <- match_columns(term$name, names(data$samples))
  if (is.na(at)) {
    cli::cli_abort(c(
      "The model needs the covariate {.val {term$name}}, and the new data lack it.",
      i = "Add it with {.code sample_table(cohort) <- }."
    ), call = call)
  }
  values <- clean_covariate(as.vector(data$samples[[at]]), as_labels = !is.null(term$levels))
  key <- label_key(values)
  # One file has TRUE and FALSE where another has 1 and 0.
  respelt <- unname(c(false = "0", true = "1", "0" = "false", "1" = "true")[key])
  if (!is.null(term$levels)) {
    return(term$levels[data.table::fcoalesce(match(key, term$levels), match(respelt, term$levels))])
  }
  values <- suppressWarnings(data.table::fcoalesce(as.double(values), as.double(respelt)))
  check_finite_covariate(term$name, values, call)
  values
}
