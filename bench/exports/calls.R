# What bench/exports.R times. A call's name is that of its result in later calls.

# The calls that print, tidy and so on each of the named results among `calls`, after the call that makes it.
with_methods <- function(calls, generics = c("print", "tidy", "autoplot")) {
  do.call(c, lapply(names(calls), function(name) c(calls[name], lapply(generics, rlang::call2, as.name(name)))))
}

cohort_calls <- alist(
  print(cohort), tidy(cohort), dim(cohort), dimnames(cohort), sample_table(cohort), feature_table(cohort),
  provenance(cohort), `sample_table<-`(cohort, samples), feature_matrix(cohort, channels[1]),
  half = cohort[c(TRUE, FALSE)[seq_len(nrow(cohort)) %% 2 + 1], ], bind_cohorts(cohort, half), split_cohort(cohort),
  as_cohort(cohort), as_cohort(matrices), feature_matrix(cohort, rev(channels)[1], sparse = TRUE)
)

fit_calls <- c(
  with_methods(alist(audit = audit_cohort(cohort), model = fit(cohort, seeds = 1:2, control = short))),
  alist(glance(model), predict(model), augment(model), scores = assess(model), autoplot(scores)),
  alist(write_report(model, tempfile())),
  with_methods(alist(overview = summary(model)), c("print", "tidy")),
  with_methods(alist(calibrated = calibrate_model(model)))
)

explanation_calls <- c(
  with_methods(alist(shap = shap_values(model), flow = attribution_flow(model), stable = stability(model))),
  alist(glance(shap)), if (requireNamespace("shapviz", quietly = TRUE)) alist(shapviz::shapviz(shap)),
  with_methods(
    alist(importance = node_importance(model), gates = gate_values(model), masking = faithfulness(model))
  ),
  with_methods(alist(pathway_tests = test_pathways(cohort), feature_tests = test_features(cohort)), "autoplot")
)

comparison_calls <- with_methods(alist(
  folds = cross_validate(cohort, folds = 3, seeds = 1, control = short),
  ablation = benchmark_models(cohort, "ablation", seeds = 1:2, control = short),
  shuffled = permutation_test(cohort, permutations = 5, control = short),
  rewired = rewiring_test(cohort, rewirings = 5, control = short),
  tuned = tune_model(cohort, grid = list(epochs = 1:2), folds = 2)
))

workloads <- list(
  genomic = c(cohort_calls, fit_calls, explanation_calls, comparison_calls, alist(
    find_overlap(cohort, external), assess(model, external, check_burden = FALSE),
    simulate_cohort(samples = nrow(cohort), features = ncol(cohort))
  )),
  metabolomic = c(cohort_calls, fit_calls, explanation_calls, comparison_calls, alist(
    experiment = as_summarized_experiment(cohort), as_cohort(experiment),
    multi_assay = MultiAssayExperiment::MultiAssayExperiment(list(plasma = experiment)), as_cohort(multi_assay),
    baseline = fit(cohort, baseline_model("logistic")), print(baseline), tidy(baseline), glance(baseline),
    predict(baseline)
  )),
  panels = c(
    alist(
      cohort = read_cbioportal(folder), print(cohort),
      read_genomic(maf, calls, sheet),
      find_overlap(cohort, cohort[1:20, ]), audit_cohort(cohort),
      survival = as_cohort(with_follow_up, c(time = "months", event = "died")), times = sample_table(survival)$outcome,
      times[-1], model = fit(survival, seeds = 1:2, control = short),
      assess(model), predict(model, type = "survival")
    ),
    lapply(c("print", "format", "as.character", "as.matrix", "as.data.frame"), rlang::call2, quote(times))
  ),
  wide = alist(
    cohort = read_cohort(csv, "group", groups), read_workbench(mwtab, levels = groups),
    as_cohort(table, "group", groups), as_cohort(values), annotated = annotate_metabolites(cohort),
    annotation_coverage(annotated), model = fit(annotated, seeds = 1:2, control = short), assess(model),
    node_importance(model)
  ),
  priors = c(
    with_methods(generics = c("print", "tidy", "rewire_prior"), alist(
      pathways = hierarchy_prior(edges$member, edges$child),
      regulators = tf_prior(targets[1:2]), proteins = protein_prior(partners[1:2])
    ))
  ),
  "first use" = c(
    alist(
      study_cohort("prostate"), study_cohort("prostate_external"), study_cohort("gastric"), example_cohort(),
      reactome_prior(), reactome_prior(features = "metabolites"), chemical_prior(), tf_prior(), protein_prior(),
      dual_binn(), pnet(), bkgnet(), pideel(), dense_net(), engines()
    ),
    with_methods(alist(control = fit_control(), network = tf_gatenet(), forest = baseline_model("forest")), "print")
  )
)
