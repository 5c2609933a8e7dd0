#' @exportS3Method print tfgatenet_fit
print.tfgatenet_fit <- function(x, ...) {
  fit <- checked_fit(x)
  cli::cat_line(describe_fit(fit, glance(fit)))
  invisible(x)
}

describe_fit <- function(fit, overview) {
  c(
    sprintf("<fit> %s, %d seed%s", overview$model, overview$n_seeds, if (overview$n_seeds > 1) "s" else ""),
    paste("Outcome: ", fit_family(fit)$target(fit)),
    sprintf("Samples:  %d train, %d validation, %d test", overview$n_train, overview$n_validation, overview$n_test),
    learner_of(fit$model)$describe(fit, overview),
    sprintf("Left out: %s", describe_left_out(left_out_genes(fit$recipe))),
    sprintf("Calibrated: %s", describe_calibration(fit))
  )
}

#' @rdname tidy.tfgatenet_fit
#' @method summary tfgatenet_fit
#' @export
summary.tfgatenet_fit <- function(object, ...) {
  rlang::check_dots_empty()
  object <- checked_fit(object)
  overview <- glance(object)
  tables <- learner_of(object$model)$tables(object)
  structure(
    list(
      description = describe_fit(object, overview), glance = overview,
      layers = tables$layers, seeds = tables$seeds,
      left_out = left_out_genes(object$recipe), metrics = if (overview$n_test > 0) assess(object)
    ),
    class = "tfgatenet_summary"
  )
}

#' @exportS3Method print tfgatenet_summary
print.tfgatenet_summary <- function(x, ...) {
  cli::cat_line(x$description)
  tables <- list("Layers" = x$layers, "Seeds" = x$seeds, "Test samples, with 95% intervals" = x$metrics)
  for (title in names(Filter(Negate(is.null), tables))) {
    print_table(title, tables[[title]])
  }
  invisible(x)
}

#' @export
tidy.tfgatenet_summary <- function(x, ...) {
  rlang::check_dots_empty()
  x$seeds %||% x$glance
}
