# tools/site.sh builds the site. pkgdown's own destination would be docs/, which holds the manual.
destination: build/site

template:
  bootstrap: 5
  bslib:
    primary: "#00629b"

home:
  sidebar:
    structure: [license, community, citation]

news:
  cran_dates: false

articles:
  - title: Guides
    navbar: Guides
    contents: [tfgatenet, own-data, pipelines]
  - title: The papers, reproduced
    navbar: The papers, reproduced
    contents:
      - starts_with("study-")
  - title: Manual
    navbar: Manual
    contents:
      - starts_with("articles/")

reference:
  - title: Read a cohort
    contents:
      - read_cbioportal
      - read_genomic
      - read_workbench
      - read_cohort
      - as_cohort
      - as_summarized_experiment
      - study_cohort
      - simulate_cohort
      - data_folder
  - title: Inspect, audit and split it
    contents:
      - sample_table
      - provenance
      - audit_cohort
      - find_overlap
      - split_cohort
      - bind_cohorts
      - "[.tfgatenet_cohort"
      - outcomes
      - measurements
  - title: Priors
    desc: The biological knowledge that gives a network its units and edges.
    contents:
      - ends_with("_prior")
      - annotate_metabolites
      - annotation_coverage
  - title: Models
    contents: [tf_gatenet, dual_binn, pnet, bkgnet, pideel, dense_net, baseline_model]
  - title: Fit, predict and report
    contents:
      - fit.tfgatenet_cohort
      - fit_control
      - engines
      - predict.tfgatenet_fit
      - assess
      - tidy.tfgatenet_fit
      - calibrate_model
      - write_report
  - title: Compare and test
    contents: [cross_validate, benchmark_models, tune_model, permutation_test]
  - title: Explain
    contents: [test_pathways, test_features, node_importance, shap_values, attribution_flow, gate_values, faithfulness, stability]
  - title: Plot
    contents:
      - starts_with("autoplot.")
