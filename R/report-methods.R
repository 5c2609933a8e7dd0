# Every statement here is read from the fit, since the model that made it is not stored.
methods_paragraph <- function(fit, judged, cite) {
  sentences <- c(
    data_sentences(fit, judged, cite),
    input_sentences(fit),
    if (is_baseline(fit)) baseline_sentences(fit, cite) else c(network_sentences(fit, cite), training_sentences(fit)),
    calibration_sentence(fit),
    evaluation_sentences(fit, judged, cite),
    sprintf(
      "The model was fitted with tfgatenet %s %s, and this report made with version %s on R %s %s.",
      fit$package_version, cite("tfgatenet"), getNamespaceVersion("tfgatenet"), getRversion(), cite("r")
    )
  )
  tag("p", class = "methods", paste(sentences, collapse = " "))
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

term_names <- function(fit, kind) {
  vapply(Filter(function(term) term$kind == kind, fit$inputs$terms), `[[`, "", "name")
}

input_sentences <- function(fit) {
  inputs <- fit$inputs
  covariates <- term_names(fit, "covariate")
  columns <- fit[["columns"]]$feature
  features <- if (is_baseline(fit)) sum(seq_along(inputs$features) %in% columns) else length(inputs$features)
  parts <- c(
    if (features > 0) paste(count_text(features), feature_noun(inputs)),
    if (length(term_names(fit, "burden")) > 0 || 0 %in% columns) "the log count of each kind of alteration",
    if (length(covariates) > 0) paste0("the covariate", if (length(covariates) > 1) "s", " ", prose_list(covariates))
  )
  c(
    if (features > 0) encoding_sentences(inputs),
    sprintf("The model predicted %s from %s.", target_phrase(fit), prose_list(parts))
  )
}

encoding_sentences <- function(inputs) {
  if (inputs$kind == "metabolomic") {
    return(paste0(
      "Abundances were ", if (inputs$log) "logged, with zeros at half of the lowest training value, and ",
      "standardised without regard to the test samples; a missing value entered as the mean."
    ))
  }
  c(
    if (inputs$mutation_cap == 1 && "mutation" %in% inputs$channels) "Mutation counts were capped at 1.",
    "What was not measured entered as unaltered.",
    if (length(inputs$scales) > 0) paste("Values of", prose_list(names(inputs$scales)), "were standardised by gene.")
  )
}

calibration_sentence <- function(fit) {
  line <- fit[["calibration"]]
  if (!is.null(line)) {
    sprintf(
      "Probabilities were then calibrated on %s held-out samples (temperature %.2f, intercept %.2f).",
      count_text(nrow(fit$calibrated_on)), 1 / line$slope, line$intercept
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
        if (judged$kind == "binary") "; AUPRC is average precision",
        if (judged$kind == "survival") "; the C-index is Harrell's", "."
      )
    },
    if (!is_baseline(fit)) {
      sprintf(
        "Predictions were explained by DeepSHAP %s against %d training samples.",
        cite(c("lundberg", "shrikumar")), min(100L, length(split_rows(fit$cohort, "train")))
      )
    }
  )
}
