# The time of an explanation grows with the samples, and more of them would change little.
most_explained <- 200

network_explanation <- function(fit, judged) {
  cohort <- judged$cohort %||% fit$cohort[split_rows(fit$cohort, c("train", "validation")), ]
  drawn <- with_own_seed(1, sample.int(nrow(cohort), min(nrow(cohort), most_explained)))
  explained <- cohort[sort(drawn), ]
  shap <- shap_values(fit, explained, check_burden = FALSE)
  importance <- top_of_layers(node_importance(fit, explained))
  list(
    paragraph(
      "SHAP values split each prediction among the inputs, and among the units of each layer. These are of ",
      if (nrow(cohort) > most_explained) paste("a random", most_explained, "of the "), count_text(nrow(cohort)), " ",
      judged$noun %||% "training and validation samples, as there are no test samples", ". They show what the model ",
      "uses, which need not be a cause: well-connected and often altered units score high whatever the outcome.",
      if (any(vapply(fit$graph$blocks, is_direct_path, TRUE))) {
        " Inputs also reach the prediction by a linear path, so the layers above them carry only part of it."
      }
    ),
    tag(
      "div",
      class = "columns",
      html_figure(
        autoplot(shap, "beeswarm", top = 12, width = 22),
        "The inputs with the largest SHAP values. A point for each sample, coloured by the rank of its value.", 5
      ),
      lapply(split(importance, importance$panel), importance_table)
    ),
    footnote(
      "Importance is the mean absolute SHAP value", if (fit$graph$outputs > 1) ", averaged over the classes",
      ". Each table has its own scale.", if (length(fit$seeds) > 1) " Lines are 95% intervals over the seeds."
    )
  )
}

importance_table <- function(table) {
  html_table(stats::setNames(
    list(table$label, figures(table$importance), html_bars(table$importance, table$conf_low, table$conf_high)),
    c(as.character(table$panel[1]), "Importance", "")
  ))
}
