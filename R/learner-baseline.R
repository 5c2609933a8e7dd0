# See learner_of().
baseline_learner <- function() {
  list(
    layout = "columns", stored = "learners", class = "tfgatenet_baseline_fit", explains = FALSE,
    serves = function(model, family) family$thresholded || model$settings$kind %in% c("elastic_net", "clinical"),
    learned_from = function(settings) c("train", if (settings$with_validation) "validation"),
    train = train_baselines, outputs = baseline_outputs, tables = function(fit) NULL,
    parts = function(trained, seeds) list(learners = lapply(trained, `[[`, "learner")),
    inputs_used = function(fit) unique(fit$columns$feature[fit$columns$feature <= length(fit$recipe$features)]),
    glance = function(fit) list(n_inputs = length(fit$columns$feature)),
    describe = function(fit, overview) {
      c(paste("Inputs:  ", overview$n_inputs), describe_baseline_settings(fit$settings))
    },
    complete = function(design, blocks, family, levels) {
      added <- length(design$recipe$features) + seq_along(unlist(lapply(blocks, `[[`, "units")))
      design$columns <- Map(c, design$columns, list(added, rep(1L, length(added))))
      design$columns$is_term <- design$columns$feature %in% added
      design
    }
  )
}

train_baselines <- function(tasks, problems, control, on_result, on_progress) {
  named <- vapply(tasks, `[[`, "", "problem")
  results <- vector("list", length(tasks))
  for (name in unique(named)) {
    x <- baseline_matrix(problems[[name]]$encoded, problems[[name]]$columns)
    for (i in which(named == name)) {
      results[[i]] <- train_baseline(x, problems[[name]]$columns, tasks[[i]], control)
      on_result(i, results[[i]])
      on_progress(mean(lengths(results) > 0))
    }
  }
  results
}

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
    family = family_named(replicate$family),
    targets = list(labels = replicate$labels[rows], events = replicate$events[rows]),
    x = x[rows, , drop = FALSE], y = replicate$labels[rows], patients = replicate$patients[rows],
    is_burden = columns$feature == 0, is_term = columns$is_term, threads = control$threads %||% default_threads()
  )
  tryCatch(
    list(learner = with_own_seed(replicate$seed, learn(data, settings))),
    error = function(condition) list(error = conditionMessage(condition))
  )
}

baseline_outputs <- function(fit, encoded, threads) {
  x <- baseline_matrix(encoded, fit$columns)
  if (!fit_family(fit)$thresholded) {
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
