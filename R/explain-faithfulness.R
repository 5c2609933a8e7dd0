#' Does the model need the features that it ranks highest?
#'
#' Masks the `k` most important features, the `k` least important, or `k` at random, and scores the fit again with no
#' retraining. A masked gene is unaltered in every channel, and a masked metabolite is at its training mean.
#' Burden and covariates are inputs of their own, and stay as they are.
#'
#' The AUROC can rise: on another cohort, a feature that the model leans on may point the wrong way. The change in
#' probability shows how much the model leans on the features, rightly or not.
#'
#' @inheritParams shap_values
#' @param k The numbers of features to mask. Those above the model's number of features are left out.
#' @param importance A table from [node_importance()], whose lowest layer gives the ranking. By default
#'   features are ranked by the mean absolute [SHAP value][shap_values] of their inputs, summed over the channels. No
#'   label of `new_data` enters that.
#' @param draws The number of random orders.
#' @param seed Decides those orders.
#' @return A tibble for [autoplot()][autoplot.tfgatenet_faithfulness]: `masked` (`"top"`, `"bottom"` or `"random"`), `k`
#'   from 0, `auroc`, and the mean absolute `change` in probability. For random features these are means of the draws,
#'   and `conf_low` to `conf_high` holds the middle 95% of their AUROCs.
#' @examples
#' faithfulness(fit(example_cohort(), seeds = 1:2), k = c(5, 20))
#' @export
faithfulness <- function(fit, new_data = NULL, k = c(1, 2, 5, 10, 20, 50, 100), importance = NULL, draws = 20,
                         seed = 1, background = 100, min_coverage = 0.5) {
  fit <- checked_network(fit)
  check_thresholded(fit_family(fit), "faithfulness()")
  call <- environment()
  check_counts(k, min = 0)
  check_count(draws, max = 1e4)
  check_seed(seed)
  explainer <- new_explainer(fit, new_data, background, min_coverage, call)
  positive <- is_second_level(explainer$cohort, fit)
  check_both_classes(positive, fit, call)
  ranked <- order(-feature_scores(fit, explainer, importance, call))
  k <- sort(unique(as.integer(c(0, k[k <= length(ranked)]))))
  curve <- function(order) masked_scores(masked_probabilities(fit, explainer, order, k, call), positive)
  orders <- with_own_seed(seed, lapply(seq_len(draws), function(i) sample.int(length(ranked))))
  random <- lapply(orders, curve)
  aurocs <- do.call(cbind, lapply(random, function(scores) scores[, "auroc"]))
  limit <- function(share) c(rep(NA, 2 * length(k)), apply(aurocs, 1, stats::quantile, share, names = FALSE))
  scores <- rbind(curve(ranked), curve(rev(ranked)), mean_of(random))
  tibble::new_tibble(list(
    masked = rep(c("top", "bottom", "random"), each = length(k)), k = rep(k, 3),
    auroc = scores[, "auroc"], conf_low = limit(0.025), conf_high = limit(0.975), change = scores[, "change"]
  ), class = "tfgatenet_faithfulness")
}

feature_scores <- function(fit, explainer, importance, call) {
  if (is.null(importance)) {
    shap <- attributions_by_sample(explainer, fit$weights, input_places(fit, explainer))
    return(colMeans(abs(sum_channels(shap, length(fit$recipe$channels)))))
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

# Samples by `k`: the probabilities with that many of the features `order` masked. `k` rises from 0.
masked_probabilities <- function(fit, explainer, order, k, call) {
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
  probability <- matrix(explainer$prediction, encoded$samples, length(k))
  if (any(changed[, steps])) {
    network <- core_network(fit$graph, stack_inputs(copies))
    probability[, steps][changed[, steps]] <- network_prediction(fit, network, call)
  }
  for (step in steps) {
    probability[!changed[, step], step] <- probability[!changed[, step], step - 1]
  }
  matrix(calibrated(probability, fit), encoded$samples)
}

# A row for each column of `probability`, of which the first is unmasked.
masked_scores <- function(probability, positive) {
  known <- !is.na(positive)
  cbind(
    auroc = by_column(probability, function(p) point_metrics(p[known], positive[known])[["auroc"]]),
    change = colMeans(abs(probability - probability[, 1]))
  )
}
