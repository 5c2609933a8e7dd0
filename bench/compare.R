# TF-GateNet's comparison on the prostate split.
source("bench/common.R")

models <- list(
  "TF-GateNet" = tf_gatenet("paper"), "P-NET" = pnet(), "BKGNet-Pathway" = bkgnet(),
  "BKGNet-Protein" = bkgnet("protein"), Logistic = baseline_model("logistic"), SVM = baseline_model("svm"),
  Tree = baseline_model("tree"), Burden = baseline_model("burden")
)
print(suppressMessages(benchmark_models(study_cohort("prostate"), models)))
