multiclass_family <- function() {
  class_family(
    name = "multiclass", noun = "a multiclass outcome", link = "softmax", outputs = length,
    classical = multiclass_classical(),
    claims = function(outcome) is.factor(outcome) && sum(tabulate(outcome) > 0) > 2, metrics = multiclass_metrics,
    headline = c("macro_auroc", "log_loss"), shown = c("macro_auroc", "accuracy", "log_loss"),
    target = function(fit) sprintf("one of %d classes (%s)", length(fit$levels), some_of(fit$levels, 6)),
    predictions = function(outputs, fit) {
      samples <- nrow(outputs) / length(fit$levels)
      cell <- (row(outputs) - 1) %% samples + samples * (col(outputs) - 1)
      matrix(unname(split(as.vector(outputs), as.integer(cell))), samples)
    },
    average = function(by_seed, fit) {
      means <- lapply(seq_len(nrow(by_seed)), function(sample) rep_len(mean_of(by_seed[sample, ]), length(fit$levels)))
      calibrated(means, fit)
    },
    as_outputs = class_probabilities, as_prediction = function(outputs) unname(split(outputs, row(outputs))),
    columns = function(prediction, levels) {
      shares <- class_probabilities(prediction)
      class_columns(shares, max.col(shares, "first"), levels)
    },
    calibrator = softmax_calibrator(), calibration = function(scored, fit, bins = 4) {
      shares <- class_probabilities(scored$prediction)
      list(measure = "share of each class", groups = stack_rows(lapply(seq_along(fit$levels), function(k) {
        groups <- calibration_by_rank(shares[, k], scored$patient, observed_share(scored$label == k - 1), bins)
        tibble::tibble(class = factor(fit$levels[k], fit$levels), groups)
      })))
    }
  )
}

# Samples by classes.
class_probabilities <- function(predictions) {
  do.call(rbind, predictions)
}

multiclass_metrics <- function(prediction, label, folds, resampler, other, ...) {
  shares <- class_probabilities(prediction)
  # With a coin for each class, a resample would seldom have them all right or all wrong.
  coins <- list(resampler$imagine()["right"], resampler$imagine()["right"])
  against_rest <- lapply(sort(unique(label)), function(class) {
    sums <- ranking_sums(shares[, class + 1], label == class, folds, resampler)
    imagine <- function(rows, coin) c(resampler$imagine(rows)["weight"], coin)
    imagined_auroc(sums, imagine(label == class, coins[[1]]), imagine(label != class, coins[[2]]))
  })
  loss <- function(prediction) -log(pmax(class_probabilities(prediction)[cbind(seq_along(label), label + 1)], 1e-15))
  worst <- worst_loss(loss, prediction, other, max(unseen_excess * loss(prediction), mean(-log(pmax(shares, 1e-15)))))
  cbind(
    macro_auroc = rowMeans(do.call(cbind, against_rest), na.rm = TRUE),
    accuracy = resampled_mean(max.col(shares, "first") == label + 1, resampler, best = 1, worst = 0),
    log_loss = resampled_mean(loss(prediction), resampler, best = 0, worst = worst)
  )
}
