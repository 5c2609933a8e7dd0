#' A classical model to compare with
#'
#' The papers' baselines, behind the same [fit()][fit.tfgatenet_cohort], [predict()][predict.tfgatenet_fit] and
#' [assess()] as the networks. As in the papers, they are set like the defaults of scikit-learn and XGBoost.
#'
#' | `kind` | Model | Package | Settings |
#' |---|---|---|---|
#' | `"logistic"` | Ridge regression | glmnet | `cost = 1`, the inverse of the penalty |
#' | `"elastic_net"` | Its penalty has the least deviance in 5 folds of the training patients | glmnet | `alpha = 0.5` |
#' | `"svm"` | Linear SVM, with Platt's probabilities from 5 such folds | e1071, SparseM | `cost = 1` |
#' | `"tree"` | One tree, not pruned | rpart | `max_depth = 1000`, `min_split = 2` |
#' | `"forest"` | Random forest | ranger | `trees = 100`, `min_split = 2` |
#' | `"xgboost"` | Boosted trees | xgboost | `trees = 100`, `max_depth = 6`, `learning_rate = 0.3` |
#' | `"ten_dm"` | LASSO, then a forest (Chen et al. 2024) | glmnet, ranger | `features = 10`, `trees = 100` |
#' | `"burden"` | Regression on the burden alone | | |
#' | `"clinical"` | Ridge regression on the `covariates` of `fit()` alone | glmnet | `cost = 1` |
#'
#' Genomic inputs are each gene's channels as read, with 0 for what was not measured. Abundances are prepared as for
#' [dual_binn()]. Classes are not weighted. Only `"forest"` and `"ten_dm"` depend on the seed; the others are fitted
#' once, whatever the number of seeds.
#'
#' With `covariates`, the elastic net starts from the clinical model and adds to it.
#'
#' A fit holds coefficients or tables of nodes, so it predicts without the package that trained it.
#'
#' @section Outcomes:
#' Every baseline takes all four kinds of [outcome][outcomes], except that the SVM does not take survival.
#'
#' | | Multiclass | Continuous | Survival |
#' |---|---|---|---|
#' | Regressions | Multinomial | Linear | Cox |
#' | `"svm"` | Each class against the rest, scaled to add up to 1 | Epsilon regression, 0.1 SD | |
#' | `"tree"` | Gini | Squared error | Relative event rate, at most 30 deep |
#' | `"forest"`, `"ten_dm"` | Probability forest | Regression forest | Log-rank splits, on 50 groups of times |
#' | `"xgboost"` | Softmax | Squared error | Cox |
#'
#' A continuous outcome is standardised for training. A survival forest's score is the logarithm of its cumulative
#' hazard, averaged over time. Ridge and all trees fit their own samples too well to give honest survival curves. So
#' their score is multiplied by its Cox slope (at least 0.01) on held-out samples, in 5 folds of the training patients.
#' The baseline hazard and the zero of `.pred_linear_pred` come from those held-out scores too. This keeps the order of
#' a seed's predictions, and takes six fits.
#'
#' @param kind One of the above.
#' @param burden For a genomic cohort, add an input for each channel: `log(1 + count)` of the sample's alterations.
#'   The elastic net does not penalise these.
#' @param with_validation Train on the validation samples too, as a network of the default preset does. `FALSE` is the
#'   papers' way, and matches their presets.
#' @param log Whether to take logarithms of abundances. `NULL` decides from the training values.
#' @param ... Settings from the table.
#' @return A model for [fit()][fit.tfgatenet_cohort]. The [tidy()] of its fit has `seed`, `feature`, `channel` and
#'   `estimate`: a coefficient, or for trees the number of splits on that input. With several classes, coefficients
#'   also have a `level`.
#' @examples
#' assess(fit(example_cohort(), baseline_model("burden")))
#' baseline_model("xgboost", burden = TRUE, trees = 200, max_depth = 3, learning_rate = 0.05)
#' @export
baseline_model <- function(kind, burden = FALSE, with_validation = TRUE, log = NULL, ...) {
  kind <- rlang::arg_match(kind, names(baseline_methods()))
  check_flag(burden)
  check_flag(with_validation)
  check_flag(log %||% TRUE, "log")
  method <- baseline_methods()[[kind]]
  settings <- c(baseline_settings(method$settings, list(...)), kind = kind, with_validation = with_validation)
  named <- function(name) paste0(name, if (burden && !method$burden) " with burden")
  new_model(
    "baseline", named(method$name), c("genomic", if (!burden && !method$burden) "metabolomic"), settings,
    general_name = named(method$general_name), burden = burden || method$burden, log = log, packages = method$packages,
    learner = "baseline", masked = FALSE, uses_features = method$uses_features, deterministic = !method$seeded
  )
}

# `learn` is as in train_baseline(), and `needs` is the entry that a family must have in new_classical(). One that
# `overfits` gets the family's line, if it has one. A report cites its `source` and adds its `note`.
baseline_methods <- function() {
  method <- function(name, learn, needs, settings = list(), packages = needs, general_name = name, overfits = TRUE,
                     seeded = FALSE, uses_features = TRUE, burden = FALSE, source = NULL, note = NULL) {
    as.list(environment())
  }
  list(
    logistic = method("Logistic regression", learn_ridge, "glmnet", list(cost = 1), general_name = "Ridge regression"),
    elastic_net = method(
      "Elastic net", learn_elastic_net, "glmnet", list(alpha = 0.5),
      overfits = FALSE, note = "Its penalty was chosen by cross-validation within those."
    ),
    svm = method("Linear SVM", learn_svm, "svm", list(cost = 1), c("e1071", "SparseM")),
    tree = method("Decision tree", learn_tree, "rpart", list(max_depth = 1000, min_split = 2)),
    forest = method("Random forest", learn_forest, "ranger", list(trees = 100, min_split = 2), seeded = TRUE),
    xgboost = method("XGBoost", learn_boosted_trees, "xgboost", list(trees = 100, max_depth = 6, learning_rate = 0.3)),
    ten_dm = method(
      "10-DM", learn_selected_forest, "ranger", list(features = 10, trees = 100), c("glmnet", "ranger"),
      seeded = TRUE, source = "chen"
    ),
    burden = method(
      "Burden", learn_plain, "plain",
      packages = NULL, overfits = FALSE, uses_features = FALSE, burden = TRUE
    ),
    clinical = method(
      "Clinical covariates", learn_ridge, "glmnet", list(cost = 1),
      overfits = FALSE, uses_features = FALSE
    )
  )
}

baseline_method <- function(settings) {
  baseline_methods()[[settings$kind]]
}

baseline_settings <- function(defaults, given, call = caller_env()) {
  if (!all(rlang::names2(given) %in% names(defaults))) {
    known <- if (length(defaults) > 0) "takes only {.arg {names(defaults)}}" else "takes no settings"
    cli::cli_abort(paste0("This baseline ", known, "."), call = call)
  }
  for (name in names(given)) {
    switch(name,
      cost = check_number(given[[name]], 1e-12, arg = name, call = call),
      alpha = check_number(given[[name]], 0, 1, name, call),
      learning_rate = check_number(given[[name]], 1e-12, 1, name, call),
      min_split = check_count(given[[name]], 2, arg = name, call = call),
      check_count(given[[name]], 1, 1e5, name, call)
    )
  }
  utils::modifyList(defaults, given)
}

#' @exportS3Method print tfgatenet_baseline
print.tfgatenet_baseline <- function(x, ...) {
  cli::cat_line(c(paste("<model>", x$name), describe_baseline_settings(x$settings)))
  invisible(x)
}

describe_baseline_settings <- function(settings) {
  shown <- settings[names(settings) != "kind"]
  paste("Settings:", toString(paste(names(shown), "=", vapply(shown, format, ""))))
}

# In place of a graph, a baseline has `columns`: the `feature` and `channel` of each input. Feature 0 is the burden.
#' @export
lay_out.tfgatenet_baseline <- function(model, cohort, train, call) { # nolint
  if (model$settings$with_validation) {
    train <- split_rows(cohort, c("train", "validation"))
  }
  models_for(cohort)$columns(model, cohort, train, call)
}
