methods_paragraph <- function(fit, judged, cite) {
  sentences <- c(
    data_sentences(fit, judged, cite),
    input_sentences(fit),
    learner_report(fit)$training(fit, cite),
    calibration_sentence(fit),
    evaluation_sentences(fit, judged, cite),
    sprintf(
      "The model was fitted with tfgatenet %s %s, and this report made with version %s on R %s %s.",
      fit$package_version, cite("tfgatenet"), getNamespaceVersion("tfgatenet"), getRversion(), cite("r")
    )
  )
  paragraph(class = "methods", paste(sentences, collapse = " "))
}

data_sentences <- function(fit, judged, cite) {
  sizes <- count_text(table(factor(fit$cohort$samples$split, split_parts)))
  unused <- sum(is.na(fit$cohort$samples$split))
  c(
    paste0("The cohort had ", cohort_phrase(fit$cohort), "."),
    sprintf(
      "It was split into %s training, %s validation and %s test samples, with no patient in two parts.",
      sizes[1], sizes[2], sizes[3]
    ),
    if (unused > 0) paste("The other", count_text(unused), "took no part."),
    data_credit(fit$cohort, cite),
    if (isTRUE(judged$external)) {
      c(
        paste0("Without the patients that the fit had seen, another cohort gave ", cohort_phrase(judged$cohort), "."),
        data_credit(judged$cohort, cite)
      )
    }
  )
}

input_sentences <- function(fit) {
  recipe <- fit$recipe
  space <- space_named(recipe$space)
  covariates <- term_names(fit$recipe, "covariate")
  columns <- learner_of(fit$model)$inputs_used(fit)
  features <- sum(columns > 0)
  parts <- c(
    if (features > 0) paste(count_text(features), space$noun),
    if (length(term_names(fit$recipe, "burden")) > 0 || 0 %in% columns) "the log count of each kind of alteration",
    if (length(covariates) > 0) paste0("the covariate", if (length(covariates) > 1) "s", " ", prose_list(covariates))
  )
  c(
    if (features > 0) space$sentences(recipe),
    sprintf("The model predicted %s from %s.", fit_family(fit)$target(fit), prose_list(parts))
  )
}

calibration_sentence <- function(fit) {
  line <- describe_calibration(fit)
  if (!is.null(line)) {
    sprintf(
      "Predictions were then calibrated on %s held-out samples (%s).",
      count_text(nrow(fit$calibrated_on)), line
    )
  }
}

evaluation_sentences <- function(fit, judged, cite) {
  c(
    if (is.null(judged)) {
      "Performance was not assessed."
    } else {
      paste0(
        "Performance was assessed on ", judged_phrase(judged), ", with 95% intervals from 2,000 draws of a Bayesian ",
        "bootstrap of the patients, with a mid-p correction for small samples",
        sprintf("; %s", as.character(fit_family(fit)$method)), "."
      )
    },
    learner_report(fit)$explaining(fit, cite)
  )
}
