#' A classical model to compare with
#'
#' The papers' baselines, behind the same [fit()][fit.tfgatenet_cohort], [predict()][predict.tfgatenet_fit] and
#' [assess()] as the networks. As in the papers, they are set like the defaults of scikit-learn and XGBoost.
#'
#' | `kind` | Model | Package | Settings |
#' |---|---|---|---|
#' | `"logistic"` | Ridge logistic regression | glmnet | `cost = 1`, the inverse of the penalty |
#' | `"elastic_net"` | Its penalty has the least deviance in 5 folds of the training patients | glmnet | `alpha = 0.5` |
#' | `"svm"` | Linear SVM, with Platt's probabilities from 5 such folds | e1071, SparseM | `cost = 1` |
#' | `"tree"` | One tree, not pruned | rpart | `max_depth = 1000`, `min_split = 2` |
#' | `"forest"` | Random forest | ranger | `trees = 100`, `min_split = 2` |
#' | `"xgboost"` | Boosted trees | xgboost | `trees = 100`, `max_depth = 6`, `learning_rate = 0.3` |
#' | `"ten_dm"` | LASSO, then a forest (Chen et al. 2024) | glmnet, ranger | `features = 10`, `trees = 100` |
#' | `"burden"` | Logistic regression on the burden alone | | |
#' | `"clinical"` | Ridge regression on the `covariates` of `fit()` alone | glmnet | `cost = 1` |
#'
#' Genomic inputs are each gene's channels as read, with 0 for what was not measured. Abundances are prepared as for
#' [dual_binn()]. Classes are not weighted. Only `"forest"` and `"ten_dm"` depend on the seed; the others are fitted
#' once, whatever the number of seeds.
#'
#' Only `"elastic_net"` and `"clinical"` take other [outcomes] than two classes. With `covariates`, the elastic net
#' starts from the clinical model and adds to it.
#'
#' A fit holds coefficients or tables of nodes, so it predicts without the package that trained it.
#'
#' @param kind One of the above.
#' @param burden For a genomic cohort, add an input for each channel: `log(1 + count)` of the sample's alterations.
#'   The elastic net does not penalise these.
#' @param with_validation Train on the validation samples too, as a network of the default preset does. `FALSE` is the
#'   papers' way, and matches their presets.
#' @param log Whether to take logarithms of abundances. `NULL` decides from the training values.
#' @param ... Settings from the table.
#' @return A model for [fit()][fit.tfgatenet_cohort]. The [tidy()] of its fit has `seed`, `feature`, `channel` and
#'   `estimate`: a coefficient, or for trees the number of splits on that input.
#' @examples
#' assess(fit(example_cohort(), baseline_model("burden")))
#' baseline_model("xgboost", burden = TRUE, trees = 200, max_depth = 3, learning_rate = 0.05)
#' @export
baseline_model <- function(kind, burden = FALSE, with_validation = TRUE, log = NULL, ...) {
  kind <- rlang::arg_match(kind, names(baseline_kinds))
  check_flag(burden)
  check_flag(with_validation)
  check_flag(log %||% TRUE, "log")
  about <- baseline_kinds[[kind]]
  settings <- c(baseline_settings(about$settings, list(...)), kind = kind, with_validation = with_validation)
  new_model(
    "baseline", paste0(about$name, if (burden && kind != "burden") " with burden"),
    c("genomic", if (!burden && kind != "burden") "metabolomic"), settings,
    burden = burden || kind == "burden", log = log, packages = about$packages, learner = "baseline", masked = FALSE,
    uses_features = !kind %in% c("burden", "clinical"), deterministic = !kind %in% c("forest", "ten_dm")
  )
}

baseline_kinds <- list(
  logistic = list(name = "Logistic regression", packages = "glmnet", settings = list(cost = 1)),
  elastic_net = list(name = "Elastic net", packages = "glmnet", settings = list(alpha = 0.5)),
  svm = list(name = "Linear SVM", packages = c("e1071", "SparseM"), settings = list(cost = 1)),
  tree = list(name = "Decision tree", packages = "rpart", settings = list(max_depth = 1000, min_split = 2)),
  forest = list(name = "Random forest", packages = "ranger", settings = list(trees = 100, min_split = 2)),
  xgboost = list(
    name = "XGBoost", packages = "xgboost", settings = list(trees = 100, max_depth = 6, learning_rate = 0.3)
  ),
  ten_dm = list(name = "10-DM", packages = c("glmnet", "ranger"), settings = list(features = 10, trees = 100)),
  burden = list(name = "Burden", settings = list()),
  clinical = list(name = "Clinical covariates", packages = "glmnet", settings = list(cost = 1))
)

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
