#' Does the model need the features that it ranks highest?
#'
#' Masks the `k` most important features, the `k` least important, or `k` at random, and scores the fit again with no
#' retraining. A masked gene is unaltered in every channel, and a masked metabolite is at its training mean.
#' Burden and covariates are inputs of their own, and stay as they are.
#'
#' The score is the AUROC, or for other [outcomes] the macro AUROC, the RMSE or the C-index. It can improve: on another
#' cohort, a feature that the model leans on may point the wrong way. The change in the prediction shows how much the
#' model leans on the features, rightly or not.
#'
#' @inheritParams shap_values
#' @param k The numbers of features to mask. Those above the model's number of features are left out.
#' @param importance A table from [node_importance()], whose lowest layer gives the ranking. By default
#'   features are ranked by the mean absolute [SHAP value][shap_values] of their inputs, summed over the channels. No
#'   label of `new_data` enters that.
#' @param draws The number of random orders.
#' @param seed Decides those orders.
#' @return A tibble for [autoplot()][autoplot.tfgatenet_faithfulness]: `masked` (`"top"`, `"bottom"` or `"random"`), `k`
#'   from 0, the score (`auroc`, `macro_auroc`, `rmse` or `c_index`), and the mean absolute `change` in the prediction.
#'   With several classes that is the probability that moves between them. For random features these are means of the
#'   draws, and `conf_low` to `conf_high` holds the middle 95% of their scores.
#' @examples
#' faithfulness(fit(example_cohort(), seeds = 1:2), k = c(5, 20))
#' @export
faithfulness <- function(fit, new_data = NULL, k = c(1, 2, 5, 10, 20, 50, 100), importance = NULL, draws = 20,
                         seed = 1, background = 100, min_coverage = 0.5) {
  fit <- checked_network(fit)
  call <- environment()
  check_counts(k, min = 0)
  check_count(draws, max = 1e4)
  check_seed(seed)
  explainer <- new_explainer(fit, new_data, background, min_coverage, call)
  sides <- checked_sides(fit, explainer$cohort, call)
  ranked <- order(-feature_scores(fit, explainer, importance, call))
  k <- sort(unique(as.integer(c(0, k[k <= length(ranked)]))))
  curve <- function(order) masked_scores(masked_outputs(fit, explainer, order, k, call), sides, fit_family(fit))
  orders <- with_own_seed(seed, lapply(seq_len(draws), function(i) sample.int(length(ranked))))
  random <- lapply(orders, curve)
  drawn <- do.call(cbind, lapply(random, function(scores) scores[, 1]))
  limit <- function(share) c(rep(NA, 2 * length(k)), apply(drawn, 1, stats::quantile, share, TRUE, names = FALSE))
  scores <- rbind(curve(ranked), curve(rev(ranked)), mean_of(random))
  tibble::new_tibble(c(
    list(masked = rep(c("top", "bottom", "random"), each = length(k)), k = rep(k, 3)), as.data.frame(scores)[1],
    list(conf_low = limit(0.025), conf_high = limit(0.975), change = scores[, "change"])
  ), class = "tfgatenet_faithfulness")
}

feature_scores <- function(fit, explainer, importance, call) {
  if (is.null(importance)) {
    return(mean_over_outputs(explainer, function(propagator) {
      shap <- attributions_by_sample(propagator, fit$weights, input_places(fit, explainer))
      colMeans(abs(sum_channels(shap, length(fit$recipe$channels))))
    }))
  }
  check_class(importance, "tfgatenet_importance", "from {.fn node_importance}", call = call)
  own <- importance[importance$layer == input_layer(fit, importance$layer), ]
  at <- match(fit$recipe$features, own$node)
  if (anyNA(at)) {
    cli::cli_abort("{.arg importance} lacks the fit's features {.val {first_few(fit$recipe$features[is.na(at)])}}.",
      call = call
    )
  }
  own$importance[at]
}

# For each `k`, the reported outputs with that many of the features `order` masked. `k` rises from 0.
masked_outputs <- function(fit, explainer, order, k, call) {
  encoded <- explainer$encoded
  features <- seq_len(max(encoded$feature, 0))
  # The step from which each feature is masked. Terms never are.
  step_of <- data.table::fcoalesce(findInterval(match(features, order) - 1, k) + 1L, length(k) + 1L)
  # A sample is predicted again only at the steps that take something from it, and those are few if it is sparse.
  changed <- matrix(FALSE, encoded$samples, length(k) + 1)
  changed[encoded$sample + encoded$samples * (step_of[encoded$feature] - 1)] <- TRUE
  steps <- seq_along(k)[-1]
  copies <- lapply(steps, function(step) {
    kept <- which(changed[encoded$sample, step] & step_of[encoded$feature] > step)
    list(
      samples = sum(changed[, step]), sample = cumsum(changed[, step])[encoded$sample[kept]],
      feature = encoded$feature[kept], channel = encoded$channel[kept], value = encoded$value[kept]
    )
  })
  outputs <- rep(list(explainer$outputs), length(k))
  if (any(changed[, steps])) {
    again <- network_outputs(fit, core_network(fit$graph, stack_inputs(copies)), call)
    step_of_copy <- rep(steps, colSums(changed)[steps])
    for (step in steps) {
      outputs[[step]] <- outputs[[step - 1]]
      outputs[[step]][changed[, step], ] <- again[step_of_copy == step, ]
    }
  }
  lapply(outputs, reported_outputs, fit)
}

# A row for each of the `outputs`, of which the first is unmasked.
masked_scores <- function(outputs, sides, family) {
  do.call(rbind, lapply(outputs, function(masked) {
    scores <- point_metrics(family$as_prediction(masked[sides$rows, , drop = FALSE]), sides$label, family$name)
    # What one class gains, the others lose.
    c(scores[family$headline[1]], change = mean(rowSums(abs(masked - outputs[[1]]))) / min(ncol(masked), 2))
  }))
}
