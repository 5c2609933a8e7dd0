#' @export
print.tfgatenet_fit <- function(x, ...) {
  cli::cat_line(describe_fit(x, glance(x)))
  invisible(x)
}

describe_fit <- function(fit, overview) {
  line <- fit[["calibration"]]
  c(
    sprintf("<fit> %s, %d seed%s", overview$model, overview$n_seeds, if (overview$n_seeds > 1) "s" else ""),
    paste("Outcome: ", describe_target(fit)),
    sprintf("Samples:  %d train, %d validation, %d test", overview$n_train, overview$n_validation, overview$n_test),
    if (is_baseline(fit)) {
      c(paste("Inputs:  ", overview$n_inputs), describe_baseline_settings(fit$settings))
    } else {
      describe_network(fit, overview)
    },
    sprintf("Left out: %s", describe_left_out(left_out_genes(fit))),
    if (!is.null(line)) sprintf("Calibrated: temperature %.2f, intercept %.2f", 1 / line$slope, line$intercept)
  )
}

describe_network <- function(fit, overview) {
  unit <- if (fit$inputs$kind == "genomic") "genes" else "metabolites"
  tfs <- if (overview$n_tfs > 0) sprintf(", %d TFs with %d edges", overview$n_tfs, overview$n_tf_edges) else ""
  c(
    sprintf("Network:  %d %s%s, %d parameters", overview$n_features, unit, tfs, overview$n_parameters),
    if (length(fit$priors) > 0) paste("Priors:  ", paste(fit$priors, collapse = "; ")),
    sprintf(
      "Training: best epoch %.0f of %.0f, validation %s %.3f (means over seeds)",
      overview$best_epoch, overview$epochs, if (fit$outcome$kind == "binary") "AUPRC" else "loss",
      overview[[validation_measure(fit)]]
    )
  )
}

#' @rdname tidy.tfgatenet_fit
#' @export
summary.tfgatenet_fit <- function(object, ...) {
  rlang::check_dots_empty()
  overview <- glance(object)
  network <- !is_baseline(object)
  structure(
    list(
      description = describe_fit(object, overview), glance = overview,
      layers = if (network) layer_table(object), seeds = if (network) seed_table(object),
      left_out = left_out_genes(object), metrics = if (overview$n_test > 0) assess(object)
    ),
    class = "tfgatenet_summary"
  )
}

#' @export
print.tfgatenet_summary <- function(x, ...) {
  cli::cat_line(x$description)
  tables <- list("Layers" = x$layers, "Seeds" = x$seeds, "Test samples, with 95% intervals" = x$metrics)
  for (title in names(Filter(Negate(is.null), tables))) {
    cli::cat_line(c("", title))
    print(as.data.frame(tables[[title]]), digits = 3, row.names = FALSE)
  }
  invisible(x)
}

#' @export
tidy.tfgatenet_summary <- function(x, ...) {
  rlang::check_dots_empty()
  x$seeds %||% x$glance
}
