cohort <- example_cohort()
model <- quick_fit(cohort, tf_gatenet("paper"))
matrices <- channel_matrices(cohort)

test_that("predictions have one row a sample, and are the mean over seeds", {
  both <- predict(model, cohort)
  expect_named(both, c("sample", ".pred_primary", ".pred_metastatic"))
  expect_equal(both$sample, rownames(cohort))
  each <- sapply(1:2, function(seed) predict(quick_fit(cohort, tf_gatenet("paper"), seed))$.pred_metastatic)
  expect_equal(both$.pred_metastatic, rowMeans(each))
  expect_equal(predict(model, type = "class")$.pred_class == "metastatic", both$.pred_metastatic >= 0.5)
  expect_equal(augment(model)[names(both)], both, ignore_attr = TRUE)
})

test_that("features are matched by name, and other features are ignored", {
  shuffled <- lapply(rev(matrices), function(x) cbind(x[, rev(colnames(x))], OTHER = 1))
  expect_silent(got <- predict(model, shuffled))
  expect_identical(got, predict(model))
})

test_that("coverage is reported, and too little is refused", {
  expect_message(got <- predict(model, cohort[, 1:240]), "cover 80")
  expect_equal(attr(got, "coverage"), rep(0.8, 400))
  expect_failure_naming(predict(model, cohort[, 1:30]), "cover only 10")
  expect_failure_naming(predict(model, matrices["mutation"]), "no amplification and deletion")
  expect_failure_naming(predict(model, example_cohort("metabolomic")), "needs a genomic cohort")

  matrices$mutation[2, ] <- matrices$deletion[2, ] <- NA
  expect_warning(got <- predict(model, matrices), "1 sample covers under 50")
  expect_equal(which(is.na(got$.pred_primary)), 2)
})

test_that("a gene that was sequenced and is unaltered counts as covered", {
  patient <- lapply(matrices, `[`, 1, , drop = FALSE)
  patient$mutation <- patient$mutation[, patient$mutation > 0, drop = FALSE]
  expect_silent(got <- predict(model, as_cohort(patient, exome = TRUE)))
  expect_equal(got, predict(model, cohort[1, ]))
  expect_message(predict(model, as_cohort(patient)), "cover 6")
})

test_that("a damaged fit is called that", {
  flipped <- function(bytes) replace(bytes, 1, xor(bytes[1], as.raw(1)))
  damages <- list(
    function(x) replace(x, "weights", list(NULL)),
    function(x) `[[<-`(x, "seeds", 1:3),
    function(x) utils::modifyList(x, list(recipe = list(features = rev(x$recipe$features)))),
    function(x) utils::modifyList(x, list(graph = list(blocks = list(pathway_1 = list(from = 1e9))))),
    function(x) replace(x, "weights", list(lapply(x$weights, lapply, flipped))),
    function(x) utils::modifyList(x, list(cohort = list(assays = list(mutation = list(rows = 1L))))),
    function(x) structure(1, class = class(x))
  )
  for (damage in damages) {
    expect_failure_naming(predict(damage(model)), "damaged")
  }
  expect_failure_naming(predict(replace(model, "format_version", 99)), "newer tfgatenet")
})

test_that("the core itself refuses a graph or weights that do not fit", {
  inputs <- encode_inputs(model$recipe, cohort)
  graph <- model$graph
  graph$blocks$pathway_1$from[1] <- NA
  expect_error(core_network(graph, inputs), "pathway_1")
  network <- core_network(model$graph, inputs)
  expect_error(network$predict(list(list(gene.weight = 1)), "baseline", 1), "do not fit")
})
