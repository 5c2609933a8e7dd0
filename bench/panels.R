# How well the genes of breast_msk_2018 tell a sample's panel, before and after the genes that fit() leaves out.
# Usage: Rscript bench/panels.R. Needs glmnet, and the studies breast_msk_2018 and odg_msk_2017.
library(tfgatenet)

cohort <- read_cbioportal("breast_msk_2018")
altered <- Reduce(`|`, lapply(names(cohort$channels), feature_matrix, cohort = cohort))
altered[is.na(altered)] <- FALSE
mutation <- cohort$channels$mutation
panel <- vapply(mutation$panels, `[[`, "", "id")[mutation$panel]
metastatic <- sample_table(cohort)$outcome == "metastatic"

# The study has no definitions, so another's are the truth that the rule is scored against.
other <- suppressWarnings(read_cbioportal("odg_msk_2017"))
smallest <- Find(function(panel) panel$id == "IMPACT341", other$channels$mutation$panels)
on_all <- colnames(cohort) %in% setdiff(smallest$covers, smallest$assumed)

auroc <- function(score, label) {
  (mean(rank(score)[label]) - (sum(label) + 1) / 2) / sum(!label)
}

held_out_auroc <- function(genes, label, train) {
  x <- altered[, genes] + 0
  model <- glmnet::glmnet(x[train, ], label[train], "binomial", alpha = 0, lambda = 0.1)
  auroc(stats::predict(model, x[!train, ]), label[!train])
}

results <- lapply(1:10, function(seed) {
  train <- sample_table(split_cohort(cohort, c(0.8, 0.2, 0), seed))$split == "train"
  seen <- colSums(altered[train, ]) > 0
  sets <- list(all = seen, rule = seen & tfgatenet:::shared_panel_genes(cohort, which(train)), defined = seen & on_all)
  vapply(sets, function(genes) {
    c(
      genes = sum(genes), off_smallest_panel = sum(genes & !on_all),
      share_of_events_kept = sum(altered[, genes & on_all]) / sum(altered[, on_all]),
      panel_auroc = held_out_auroc(genes, panel == "IMPACT341", train),
      outcome_auroc = held_out_auroc(genes, metastatic, train)
    )
  }, numeric(5))
})
print(round(Reduce(`+`, results) / length(results), 3))
