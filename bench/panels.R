# Which genes fit() keeps in studies with several panels: from the panels' definitions, and by inference without them.
# Usage: Rscript bench/panels.R. Needs glmnet, and the four studies below.
library(tfgatenet)

studies <- c("breast_msk_2018", "prad_mskcc_2017", "nsclc_pd1_msk_2018", "tmb_mskcc_2018")

# The cohort as it would be read if no definition of its panels could be had.
without_definitions <- function(study) {
  ids <- tfgatenet:::public_panel_ids
  withr::defer(utils::assignInNamespace("public_panel_ids", ids, "tfgatenet"))
  utils::assignInNamespace("public_panel_ids", character(), "tfgatenet")
  suppressWarnings(read_cbioportal(study))
}

held_out_auroc <- function(x, label, train) {
  model <- glmnet::glmnet(x[train, ], label[train], "binomial", alpha = 0, lambda = 0.1)
  ranks <- rank(stats::predict(model, x[!train, ]))
  (mean(ranks[label[!train]]) - (sum(label[!train]) + 1) / 2) / sum(!label[!train])
}

for (study in studies) {
  cohorts <- list(defined = suppressWarnings(read_cbioportal(study)), inferred = without_definitions(study))
  cohort <- cohorts$defined
  matrices <- lapply(names(cohort$assays), feature_matrix, cohort = cohort)
  altered <- Reduce(`|`, matrices)
  altered[is.na(altered)] <- FALSE
  mutation <- cohort$assays$mutation
  listed <- lapply(mutation$panels, function(panel) setdiff(panel$covers, panel$assumed))
  symbols <- tfgatenet:::symbols_in(colnames(cohort), unlist(listed), tfgatenet:::hgnc_aliases())
  on_all <- symbols %in% Reduce(intersect, listed)
  marker <- symbols %in% unlist(listed) & !on_all
  often <- colSums(matrices[[1]] > 0, na.rm = TRUE) >= 8
  on_smallest <- mutation$panel == which.min(lengths(listed))

  results <- lapply(1:10, function(seed) {
    patients <- sample_table(cohort)$patient
    train <- patients %in% withr::with_seed(seed, sample(unique(patients), 0.8 * length(unique(patients))))
    seen <- colSums(altered[train, ]) > 0
    kept <- lapply(cohorts, function(one) seen & is.na(tfgatenet:::unshared_basis(one, which(train))))
    vapply(c(list(all = seen), kept), function(genes) {
      c(
        often_on_all = sum(genes & often & on_all), markers = sum(genes & marker),
        often_markers = sum(genes & often & marker),
        panel_auroc = held_out_auroc(altered[, genes] + 0, on_smallest, train)
      )
    }, numeric(4))
  })
  cat(study, "\n")
  print(round(t(Reduce(`+`, results) / length(results)), 2))
}
