# The sparse samples-by-inputs matrix of a baseline. Values are rounded to 32 bits, as XGBoost and the networks do.
baseline_matrix <- function(encoded, columns) {
  key <- function(feature, channel) feature * 1024 + channel
  wanted <- key(columns$feature, columns$channel)
  as_matrix <- function(column) {
    used <- which(!is.na(column))
    Matrix::sparseMatrix(
      encoded$sample[used], column[used],
      x = as.double(encoded$value[used]), dims = c(encoded$samples, length(wanted))
    )
  }
  x <- as_matrix(match(key(encoded$feature, encoded$channel), wanted))
  for (column in which(columns$feature == 0)) {
    x[, column] <- data.table::fcoalesce(encoded$burden[, columns$channel[column]], 0)
  }
  x@x <- as_float(x@x)
  x
}

as_float <- function(values) {
  unpack_weights(pack_weights(as.double(values)))
}

# Returns the `learner`, or else the `error`. A learner is plain data: an `intercept` and `coefficients`, or `nodes`.
train_baseline <- function(x, columns, replicate, control) {
  settings <- replicate$settings
  rows <- sort(c(replicate$train, if (settings$with_validation) replicate$validation))
  learn <- switch(settings$kind,
    logistic = learn_ridge,
    elastic_net = learn_elastic_net,
    svm = learn_svm,
    burden = learn_plain_logistic,
    clinical = learn_ridge,
    tree = learn_tree,
    forest = learn_forest,
    xgboost = learn_boosted_trees,
    ten_dm = learn_selected_forest
  )
  data <- list(
    kind = replicate$kind, events = replicate$events[rows],
    x = x[rows, , drop = FALSE], y = replicate$labels[rows], patients = replicate$patients[rows],
    is_burden = columns$feature == 0, is_term = columns$is_term, threads = control$threads %||% default_threads()
  )
  tryCatch(
    list(learner = with_own_seed(replicate$seed, learn(data, settings))),
    error = function(condition) list(error = conditionMessage(condition))
  )
}

baseline_probabilities <- function(fit, encoded) {
  check_packages("Matrix", fit$name, NULL)
  x <- baseline_matrix(encoded, fit$columns)
  if (fit$outcome$kind != "binary") {
    return(do.call(cbind, lapply(fit$learners, glmnet_outputs, x)))
  }
  by_seed <- vapply(fit$learners, function(learner) {
    if (is.null(learner$nodes)) {
      return(stats::plogis(as.vector(linear_link(learner, x))))
    }
    leaves <- leaf_values(learner$nodes, learner$roots, x)
    if (is.null(learner$intercept)) rowMeans(leaves) else stats::plogis(learner$intercept + rowSums(leaves))
  }, numeric(nrow(x)))
  matrix(by_seed, nrow(x))
}

#' @export
tidy.tfgatenet_baseline_fit <- function(x, ...) {
  rlang::check_dots_empty()
  check_any_fit(x)
  columns <- x$columns
  names <- c("(burden)", x$inputs$features, unlist(lapply(x$inputs$terms, term_column_names)))
  classes <- if (x$outcome$kind == "multiclass") x$levels
  do.call(rbind, Map(function(seed, learner) {
    linear <- is.null(learner$nodes)
    for_each_class <- function(values) rep(values, max(length(classes), 1))
    tibble::tibble(
      seed = seed,
      level = rep(classes, each = length(columns$feature) + 1),
      feature = for_each_class(c(if (linear) "(intercept)", names[columns$feature + 1])),
      channel = for_each_class(c(if (linear) NA, x$inputs$channels[columns$channel])),
      estimate = if (linear) {
        intercept <- learner$intercept * x$outcome$spread + x$outcome$centre[1]
        as.vector(rbind(intercept, cbind(learner$coefficients) * x$outcome$spread))
      } else {
        as.double(tabulate(learner$nodes$column, length(columns$feature)))
      }
    )
  }, x$seeds, x$learners))
}

#' @export
glance.tfgatenet_baseline_fit <- function(x, ...) {
  rlang::check_dots_empty()
  check_any_fit(x)
  tibble::tibble(glance_samples(x), n_inputs = length(x$columns$feature))
}
