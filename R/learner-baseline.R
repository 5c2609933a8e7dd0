# See learner_of().
baseline_learner <- function() {
  list(
    layout = "columns", stored = "learners", class = "tfgatenet_baseline_fit", explains = FALSE,
    serves = function(model, family) !is.null(family$classical[[baseline_method(model$settings)$needs]]),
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
# A method's `learn` takes this `data` and the `settings`.
train_baseline <- function(x, columns, replicate, control) {
  settings <- replicate$settings
  method <- baseline_method(settings)
  family <- family_named(replicate$family)
  rows <- sort(c(replicate$train, if (settings$with_validation) replicate$validation))
  y <- family$classical$response(list(labels = replicate$labels[rows], events = replicate$events[rows]))
  data <- list(
    classical = family$classical, x = x[rows, , drop = FALSE], y = y, patients = replicate$patients[rows],
    strata = family$strata, is_burden = columns$feature == 0, is_term = columns$is_term,
    threads = control$threads %||% default_threads()
  )
  learn <- function(data) method$learn(data, settings)
  train <- function() {
    learner <- learn(data)
    if (!method$overfits || is.null(data$classical$line)) {
      return(list(learner = learner))
    }
    predict <- function(learner, x) learner_outputs(learner, x, data$classical)
    score <- replace(predict(learner, x), rows, inner_fold_scores(data, learn, predict))
    line <- data$classical$line(score[rows], y)
    list(learner = with_line(learner, line), held_out = line$slope * score)
  }
  tryCatch(with_own_seed(replicate$seed, train()), error = function(e) list(error = conditionMessage(e)))
}

inner_folds <- function(data) {
  count <- min(5, length(unique(data$patients)))
  assign_groups(data$patients, data$strata(data$y), rep(1 / count, count), seed = 1)
}

# Each sample's score from a learner that has not seen its patient.
inner_fold_scores <- function(data, learn, predict) {
  folds <- inner_folds(data)
  unsplit(lapply(split(seq_along(folds), folds), function(held) {
    rest <- replace(data, c("x", "y"), list(data$x[-held, , drop = FALSE], data$y[-held]))
    as.vector(predict(learn(rest), data$x[held, , drop = FALSE]))
  }), folds)
}

with_line <- function(learner, line) {
  if (!is.null(learner$nodes)) {
    return(c(learner, line))
  }
  linear_learner(line$slope * learner$intercept + (line$intercept %||% 0), line$slope * learner$coefficients)
}

# Classes stand one below the other, as in the core.
learner_outputs <- function(learner, x, classical) {
  outputs <- if (is.null(learner$nodes)) {
    link <- linear_link(learner, x)
    classical$from_link(if (isTRUE(learner$against_rest)) stats::plogis(link, log.p = TRUE) else link)
  } else if (is.null(learner$intercept)) {
    classical$from_mean(pooled_leaves(learner, x, rowMeans))
  } else {
    classical$from_link(learner$intercept + pooled_leaves(learner, x, rowSums))
  }
  as.vector(outputs) * (learner$slope %||% 1)
}

baseline_outputs <- function(fit, encoded, threads) {
  x <- baseline_matrix(encoded, fit$columns)
  do.call(cbind, lapply(fit$learners, learner_outputs, x, fit_family(fit)$classical))
}
