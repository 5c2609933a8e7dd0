# The explanations: speed beside the PyTorch yardstick, memory, and how well they hold.
# With arguments, only those of the parts "speed", "exact", "real", "planted" and "null".
source("bench/common.R")
source("tests/testthat/helper-shapley.R")
wanted <- function(part) length(commandArgs(TRUE)) == 0 || part %in% commandArgs(TRUE)
quietly <- suppressMessages

if (wanted("speed")) {
  cohort <- study_cohort("prostate")
  model <- quietly(fit(cohort, tf_gatenet("paper"), seeds = 1))
  rates <- withr::with_options(list(mc.cores = 1), replicate(3, c(
    5 * 102 * 100 / seconds(for (i in 1:5) shap_values(model)),
    sum(sample_table(cohort)$split == "train") / yardstick("time", "tf_gatenet")$seconds_per_epoch
  )))
  rates <- apply(rates, 1, stats::median)
  cat(sprintf("A second: %.0f pairs, yardstick %.0f samples, ratio %.1f\n", rates[1], rates[2], rates[1] / rates[2]))
  file <- tempfile()
  saveRDS(model, file)
  for (size in list(c(102, 100), c(102, 800), c(1011, 100))) {
    run <- in_new_process(bquote({
      model <- readRDS(.(file))
      utils::object.size(shap_values(model, model$cohort[seq_len(.(size[1])), ], .(size[2])))
    }))
    cat(sprintf("%d by %d: result %.0f MB, peak %.0f MB\n", size[1], size[2], run$value / 1e6, run$peak_mb))
  }
}

small_fit <- function(kind) {
  if (kind == "metabolomic") {
    return(fit(dozen_inputs(kind), dual_binn("paper"), seeds = 1))
  }
  # On four genes many epochs tie in AUPRC, and the first of them is hardly trained.
  model <- tf_gatenet("paper")
  model$settings$follow_loss <- TRUE
  fit(study_cohort("prostate")[, c("AR", "TP53", "PTEN", "RB1")], model, seeds = 1)
}

for (kind in if (wanted("exact")) c("genomic", "metabolomic")) {
  table <- shapley_comparison(quietly(small_fit(kind)), samples = 40, references = 10)
  error <- abs(table$shap - table$exact)
  cat(sprintf(
    "%s against exact Shapley values: r %.4f, error %.1f%% of their size; largest error %.4f, value %.4f\n",
    kind, stats::cor(table$shap, table$exact), 100 * sum(error) / sum(abs(table$exact)),
    max(error), max(abs(table$exact))
  ))
}

time_explanations <- function(model) {
  grDevices::png(tempfile(), 7, 7, "in", res = 150)
  on.exit(grDevices::dev.off())
  for (name in c("shap_values", "node_importance", "gate_values", "attribution_flow", "faithfulness", "stability")) {
    computing <- seconds(result <- match.fun(name)(model))
    cat(sprintf("%-17s %.1f s, plot %.1f s\n", name, computing, seconds(print(autoplot(result)))))
  }
}

for (name in if (wanted("real")) c("prostate", "gastric")) {
  model <- quietly(fit(study_cohort(name), if (name == "prostate") tf_gatenet("paper") else dual_binn("paper")))
  time_explanations(model)
  shap <- tidy(values <- shap_values(model))
  predicted <- predict(model, model$cohort[unique(shap$sample), ])
  totals <- glance(values)$baseline + tapply(shap$shap, shap$sample, sum)[predicted$sample]
  cat(sprintf("%s: adds up within %.1g\n", name, max(abs(totals - predicted[[3]]))))
  importance <- node_importance(model)
  for (layer in intersect(c("alteration", "gene", "metabolite"), importance$layer)) {
    cat(layer, ":", top_nodes(importance, layer, 20), "\n")
  }
  for (part in c("validation", "test")) {
    table <- faithfulness(model, model$cohort[sample_table(model$cohort)$split == part, ])
    cat(part, "\n")
    print(stats::ftable(round(stats::xtabs(cbind(auroc, change) ~ masked + k, table), 3), row.vars = c(3, 1)))
  }
}

# The ranks of the planted terms and TFs, and how many of the top ten features are planted.
planted_ranks <- function(cohort, layers, preset) {
  features <- feature_table(cohort)
  model <- quietly(fit(cohort, if ("mutation" %in% names(cohort$assays)) tf_gatenet(preset) else dual_binn(preset)))
  table <- node_importance(model)
  planted <- function(layer) {
    role <- switch(layer, tf = "tf", pathway_1 = "pathway", structure_1 = "class")
    features[[if (layer == "tf") "feature" else "planted_in"]][features$planted %in% role]
  }
  ranks <- vapply(layers, function(layer) toString(which(top_nodes(table, layer, Inf) %in% planted(layer))), "")
  c(features = sum(top_nodes(table, table$layer[1], 10) %in% features$feature[!is.na(features$planted)]), ranks)
}

for (preset in if (wanted("planted")) c("paper", "default")) {
  cat(preset, "preset\n")
  print(noquote(sapply(1:5, function(seed) {
    genomic <- simulate_cohort(seed = seed)
    # The planted single genes and TFs lend their signal to pathways that were not planted.
    only_pathways <- genomic[, !feature_table(genomic)$planted %in% c("gene", "tf")]
    c(
      genomic = planted_ranks(genomic, c("tf", "pathway_1"), preset),
      only_pathways = planted_ranks(only_pathways, "pathway_1", preset),
      metabolomic = planted_ranks(simulate_cohort("metabolomic", seed = seed), c("pathway_1", "structure_1"), preset)
    )
  })))
}

for (kind in if (wanted("null")) c("genomic", "metabolomic")) {
  found <- sapply(seq_len(c(genomic = 40, metabolomic = 120)[[kind]]), function(seed) {
    cohort <- simulate_cohort(kind, samples = 200, features = 100, effect = 0, seed = seed)
    model <- quietly(fit(cohort, seeds = 1, control = fit_control(epochs = 20)))
    table <- node_importance(model, background = 32, shuffles = 39)
    c(tapply(table$q_value <= 0.05, table$layer, any), nodes = mean(table$p_value <= 0.05))
  })
  layers <- found[rownames(found) != "nodes", ]
  cat(sprintf(
    "%s, no signal: a discovery in %.1f%% of %d layers; p <= 0.05 at %.1f%% of nodes\n",
    kind, 100 * mean(layers), length(layers), 100 * mean(found["nodes", ])
  ))
}
