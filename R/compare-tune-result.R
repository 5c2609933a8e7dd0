#' @rdname tune_model
#' @param x,object A result of `tune_model()`.
#' @param ... Must be empty.
#' @export
tidy.tfgatenet_tuning <- function(x, ...) {
  rlang::check_dots_empty()
  columns <- lapply(stats::setNames(nm = names(x$best)), function(name) {
    values <- lapply(x$settings, `[[`, name)
    if (all(vapply(values, rlang::is_scalar_atomic, TRUE))) unlist(values) else values
  })
  number <- seq_along(x$settings)
  table <- c(list(candidate = number), columns, x$summary, list(best = number == x$chosen))
  tibble::as_tibble(table, .name_repair = "unique")[x$ranking, ]
}

#' @exportS3Method print tfgatenet_tuning
print.tfgatenet_tuning <- function(x, ...) {
  metric <- x$summary$metric[1]
  cli::cat_line(c(
    sprintf("<tuning> %d candidates; %s, without the test split", length(x$settings), x$description),
    paste("Best:", describe_candidate(x$best))
  ))
  shown <- first_few(x$ranking, 10)
  print_table(
    paste(metric_titles[[metric]], "over folds (the best is optimistic)"),
    tibble::tibble(settings = vapply(x$settings[shown], describe_candidate, ""), x$summary[shown, -1])
  )
  if (!is.null(x$nested)) {
    nested <- x$nested$metrics[x$nested$metrics$metric == metric, ]
    cli::cat_line(c("", sprintf("Nested estimate: %.3f (SD %.3f over %d folds)", nested$estimate, nested$sd, nested$n)))
  }
  invisible(x)
}
