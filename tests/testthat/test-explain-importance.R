test_that("planted genes, TFs and pathways rank at the top", {
  importance <- node_importance(example_fit())
  features <- feature_table(example_cohort())
  expect_setequal(top_nodes(importance, "tf", 2), features$feature[features$planted %in% "tf"])
  expect_true(all(top_nodes(importance, "alteration", 10) %in% features$feature[!is.na(features$planted)]))
  # The planted single genes and TFs lend their signal to pathways that were not planted.
  only_pathways <- simulate_cohort()[, !features$planted %in% c("gene", "tf")]
  importance <- node_importance(suppressMessages(fit(only_pathways, tf_gatenet("paper"))))
  expect_setequal(top_nodes(importance, "pathway_1", 2), stats::na.omit(features$planted_in))
})

test_that("planted metabolites, pathways and classes rank at the top", {
  importance <- node_importance(example_fit("metabolomic"))
  features <- feature_table(example_cohort("metabolomic"))
  expect_gte(mean(top_nodes(importance, "metabolite", 10) %in% features$feature[!is.na(features$planted)]), 0.9)
  expect_equal(top_nodes(importance, "pathway_1", 1), "Pathway 1")
  expect_true("Subclass 1" %in% top_nodes(importance, "structure_1", 2))
})

test_that("one seed's importance is its mean absolute SHAP value, and propagation follows the weights", {
  model <- quick_fit(model = tf_gatenet("paper"), seeds = 1)
  block <- model$graph$blocks$pathway_2
  of <- function(table, layer, nodes) with(table[table$layer == layer, ], importance[match(nodes, node)])
  shap <- tidy(shap_values(model, layer = "pathway_2"))
  expect_equal(
    of(node_importance(model), "pathway_2", block$units),
    as.vector(tapply(abs(shap$shap), shap$feature, mean)[block$units])
  )
  signed <- node_importance(model, method = "signed_propagation")
  sent <- unpack_weights(model$weights[[1]]$pathway_2.weight) * of(signed, "pathway_2", block$units)[block$to]
  expect_equal(of(signed, "pathway_1", model$graph$blocks$pathway_1$units), as.vector(rowsum(sent, block$from)))
})

test_that("only hubs are divided by their degree", {
  expect_equal(hub_divisor(c(rep(2, 99), 200)), c(rep(1, 99), 200))
  expect_equal(hub_divisor(7), 1)
})

test_that("with no signal, pooled p-values make discoveries at no more than their rate", {
  withr::local_seed(1)
  found <- replicate(1000, {
    shares <- proportions(matrix(stats::rexp(30 * 40), 30) * (1:30)^2, 2)
    any(stats::p.adjust(pooled_p_values(shares), "BH") <= 0.05)
  })
  expect_lt(mean(found), 0.05 + 2 * sqrt(0.05 * 0.95 / 1000))
})

test_that("shuffled labels single out planted metabolites", {
  model <- quick_fit(example_cohort("metabolomic"), seeds = 1, epochs = 30)
  table <- node_importance(model, background = 32, shuffles = 39)
  found <- table$node[table$layer == "metabolite" & table$q_value <= 0.05]
  features <- feature_table(model$cohort)
  expect_gte(length(found), 3)
  expect_gte(mean(found %in% features$feature[!is.na(features$planted)]), 0.8)
  expect_s3_class(autoplot(table), "ggplot")
})

test_that("masking equals predicting from data without those features", {
  model <- quick_fit(model = tf_gatenet(burden = FALSE), epochs = NULL)
  importance <- node_importance(model)
  test <- model$cohort[model$cohort$samples$split == "test", ]
  masked <- lapply(channel_matrices(test), function(x) {
    x[, top_nodes(importance, "alteration", 10)] <- 0
    x
  })
  probability <- predict(model, as_cohort(masked))$.pred_metastatic
  table <- faithfulness(model, k = c(10, 1e6), importance = importance)
  expect_equal(table$k, rep(c(0, 10), 3))
  expect_equal(table$auroc[2], point_metrics(probability, test$samples$outcome == "metastatic")[["auroc"]])
  expect_lt(table$auroc[2], table$conf_low[6])
})

test_that("stability is the Jaccard index of the seeds' own rankings", {
  tops <- lapply(1:2, function(seed) top_nodes(node_importance(quick_fit(seeds = seed)), "gene", 20))
  stable <- stability(quick_fit(seeds = 1:2))
  shared <- intersect(tops[[1]], tops[[2]])
  overlap <- subset(tidy(stable), signal == "gene" & across == "seeds" & k == 20)
  expect_equal(overlap$jaccard, length(shared) / (40 - length(shared)))
  expect_setequal(subset(tidy(stable, "recurrent"), signal == "gene" & seeds == 2)$node, shared)
  expect_true(all(c("tf", "gene", "pathway_1", "gate", "edge") %in% tidy(stable)$signal))
})

test_that("on the real cohorts the known drivers lead, and masking them hurts", {
  prostate <- suppressMessages(fit(real_cohort("prostate"), tf_gatenet("paper"), seeds = 1:5))
  importance <- node_importance(prostate)
  for (layer in c("alteration", "gene")) {
    expect_true(all(c("AR", "TP53", "PTEN") %in% top_nodes(importance, layer, 20)))
  }
  gastric <- suppressMessages(fit(real_cohort("gastric"), dual_binn("paper"), seeds = 1:5))
  validation <- gastric$cohort[gastric$cohort$samples$split == "validation", ]
  for (table in list(faithfulness(prostate, k = 20), faithfulness(gastric, validation, k = 20))) {
    expect_lt(table$auroc[2], table$auroc[6] - 0.05)
  }
})
