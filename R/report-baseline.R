# See learner_report().
baseline_report <- function() {
  list(
    explanation = baseline_explanation, training = baseline_sentences, explaining = function(fit, cite) NULL,
    model = function(fit) {
      settings <- fit$settings[names(fit$settings) != "kind"]
      list(
        html_table(list(Setting = names(settings), Value = vapply(settings, format, ""))),
        not_applicable("A baseline has no layers or learning curves.")
      )
    }
  )
}

baseline_explanation <- function(fit, judged) {
  terms <- tidy(fit)
  linear <- is.null(fit$learners[[1]]$nodes)
  # Every seed lists the same inputs in the same order.
  estimate <- rowMeans(matrix(terms$estimate, ncol = length(fit$seeds)))
  terms <- terms[seq_along(estimate), ]
  used <- which(!is.na(terms$channel) & estimate != 0)
  absent <- not_applicable("SHAP values and the importances of pathways are for networks, and this is a baseline.")
  if (length(used) == 0) {
    return(list(absent, paragraph("It uses none of its inputs, and gives every sample the same prediction.")))
  }
  shown <- first_few(used[order(-abs(estimate[used]))], 20)
  terms <- terms[shown, ]
  named <- space_named(fit$recipe$space)$input_name(terms$feature, terms$channel)
  by_channel <- terms$feature %in% c("(burden)", fit$recipe$features)
  list(
    absent,
    paragraph(
      if (linear) "The largest coefficients" else "The inputs with the most splits, as a mean over the seeds",
      ", of ", count_text(length(used)), " that are not 0.",
      if (linear) " Abundances and numeric covariates are standardised, and alterations are counts."
    ),
    html_table(c(
      list(Input = ifelse(by_channel, named, terms$feature)),
      if ("level" %in% names(terms)) list(Class = terms$level),
      stats::setNames(list(figures(estimate[shown])), if (linear) "Coefficient" else "Splits"),
      list(html_bars(estimate[shown]))
    ))
  )
}

baseline_sentences <- function(fit, cite) {
  method <- baseline_method(fit$settings)
  settings <- fit$settings[!names(fit$settings) %in% c("kind", "with_validation")]
  c(
    paste0(
      "It was tfgatenet's baseline \u201c", fit$name, "\u201d", sprintf(" %s", cite(method$source)),
      if (length(settings) > 0) paste(", with", prose_list(paste(names(settings), "=", lapply(settings, format)))),
      ", fitted to the training ", if (fit$settings$with_validation) "and validation ", "samples",
      if (length(method$packages) > 0) paste(" by", prose_list(method$packages)), "."
    ),
    method$note,
    if (method$overfits && !is.null(fit_family(fit)$classical$line)) {
      "Its scores were calibrated by cross-validation within those."
    },
    if (length(unique(fit$learners)) > 1) paste(seed_subject(fit, "model"), "fitted, and their predictions averaged.")
  )
}
