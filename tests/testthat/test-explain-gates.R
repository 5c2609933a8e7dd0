test_that("gate summaries agree with the gates by sample", {
  model <- example_fit()
  gates <- gate_values(model)
  expect_true(all(gates$gate > 0 & gates$gate < 1))
  tested <- gate_values(model, by = "outcome")
  for (row in c(1, 20, nrow(tested))) {
    one <- gates[gates$layer == tested$layer[row] & gates$node == tested$node[row], ]
    expect_equal(tested$p_value[row], stats::wilcox.test(gate ~ outcome, one, exact = FALSE)$p.value)
    expect_equal(tested$difference[row], unname(diff(c(tapply(one$gate, one$outcome, mean)))))
  }
  expect_equal(tested$q_value, stats::p.adjust(tested$p_value, "BH"))

  binned <- gate_values(model, by = "risk", bins = 4)
  expect_equal(nrow(binned), 8 * nrow(tested))
  expect_equal(stats::weighted.mean(binned$gate, binned$samples), mean(gates$gate))

  pair <- gate_values(model, by = "overlap", top = 10)[5, ]
  dominant <- function(name) order(-gates$gate[gates$sample == name])[1:10]
  shared <- length(intersect(dominant(pair$sample), dominant(pair$other)))
  expect_equal(pair$jaccard, shared / (20 - shared))
})

test_that("Dual-BINN has one alpha a sample", {
  gates <- gate_values(example_fit("metabolomic"), example_cohort("metabolomic"))
  expect_equal(gates$sample, rownames(example_cohort("metabolomic")))
  expect_equal(unique(gates$node), "alpha")
})

test_that("what flows into a pathway flows out, and frequencies are those of the data", {
  flow <- attribution_flow(example_fit(), example_cohort())
  edges <- tidy(flow)
  into <- edges[edges$to_layer == "pathway_2", ]
  out <- edges[edges$from_layer == "pathway_2", ]
  expect_equal(rowsum(into$flow, into$to), rowsum(out$flow, out$from), tolerance = 1e-4)
  genes <- subset(tidy(flow, "genes"), channel == "deletion" & outcome == "primary")
  primary <- example_cohort()[example_cohort()$samples$outcome == "primary", ]
  expect_equal(genes$frequency, unname(colMeans(feature_matrix(primary, "deletion"))[genes$gene]))
})

test_that("every plot draws without a warning, also for samples with no outcome", {
  withr::local_pdf(NULL)
  for (kind in c("genomic", "metabolomic")) {
    model <- example_fit(kind)
    unlabelled <- as_cohort(channel_matrices(example_cohort(kind)[1:9, ]))
    shap <- shap_values(model, unlabelled)
    flow <- attribution_flow(model, unlabelled)
    stable <- stability(model, unlabelled, resamples = 5)
    faithful <- faithfulness(model, draws = 2)
    plots <- list(
      autoplot(shap), autoplot(shap, "bar"), autoplot(shap, sample = rownames(unlabelled)[2]),
      autoplot(node_importance(model, unlabelled)), autoplot(flow), autoplot(flow, "hierarchy"), autoplot(stable),
      autoplot(stable, "recurrent"), autoplot(faithful), autoplot(faithful, "change"),
      autoplot(gate_values(model, unlabelled)), autoplot(gate_values(model, by = "risk")),
      autoplot(gate_values(model, by = "outcome"))
    )
    if (kind == "genomic") {
      plots <- c(plots, list(autoplot(flow, "genes"), autoplot(gate_values(model, unlabelled, "overlap"))))
    }
    for (plot in plots) {
      expect_silent(print(plot))
    }
  }
})

test_that("long names are wrapped, and keep their ends", {
  expect_equal(wrap_labels("S-Adenosyl-methionine_pos-139", 24), "S-Adenosyl-methionine_\npos-139")
  expect_equal(wrap_labels("one two three four five six", 9), "one two\n\u2026six")
})

test_that("the test of gates holds its level with repeated samples, and finds a shift within patients", {
  withr::local_seed(1)
  noise <- function(patient) matrix(rnorm(40 * 2000), 40)[patient, ] + rnorm(length(patient) * 2000, sd = 0.5)
  rejected <- function(values, case, patient) mean(rank_test(apply(values, 2, rank), 1 * case, patient) <= 0.05)
  for (patient in list(rep(1:40, 4), rep(1:40, rep(c(1, 6), c(10, 30))))) {
    expect_true(abs(rejected(noise(patient), patient > 10, patient) - 0.045) < 0.02)
  }
  patient <- rep(1:40, 2)
  case <- rep(0:1, each = 40)
  expect_true(abs(rejected(noise(patient), case, patient) - 0.045) < 0.02)
  expect_gt(rejected(noise(patient) + 0.4 * case, case, patient), 0.8)
})
