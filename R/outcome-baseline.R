# The baselines that take every kind of outcome.
general_baselines <- c("elastic_net", "clinical")

# A linear learner for an outcome other than two classes, with a column of coefficients for each class if it has some.
learn_glmnet <- function(data, settings) {
  # Cox's model needs only the order of the times, and glmnet refuses a time of 0.
  y <- switch(data$kind,
    multiclass = factor(data$y),
    continuous = data$y,
    survival = cbind(time = rank(data$y, ties.method = "min"), status = data$events)
  )
  # On a sparse matrix glmnet fits Cox's model by a slower method, which often does not converge.
  x <- if (data$kind == "survival") as.matrix(glmnet_matrix(data$x)) else glmnet_matrix(data$x)
  shared <- list(x, y, family = outcome_kinds[[data$kind]]$family, standardize = FALSE)
  # As the networks do. An older glmnet has only Breslow's rule.
  if (data$kind == "survival" && "cox.ties" %in% names(formals(glmnet::glmnet))) {
    shared$cox.ties <- "efron"
  }
  if (settings$kind == "clinical") {
    step <- length(ridge_path(data, settings))
    path <- rlang::inject(glmnet::glmnet(!!!shared, alpha = 0, lambda = ridge_path(data, settings)))
    if (length(path$lambda) < step) {
      stop("The regression did not converge. Lower its `cost`.")
    }
  } else {
    strata <- outcome_strata(if (data$kind == "survival") factor(data$events) else y)
    search <- rlang::inject(glmnet::cv.glmnet(
      !!!shared,
      alpha = settings$alpha, penalty.factor = c(!data$is_burden, 1), foldid = inner_folds(data, strata), nlambda = 40,
      lambda.min.ratio = if (data$kind == "survival") 0.05 else 0.005
    ))
    path <- search$glmnet.fit
    step <- match(search$lambda.min, path$lambda)
  }
  slopes <- lapply(if (is.list(path$beta)) path$beta else list(path$beta), function(beta) beta[-nrow(beta), step])
  list(intercept = unname(rbind(path$a0 %||% numeric(step))[, step]), coefficients = unname(do.call(cbind, slopes)))
}

# As the core's: classes stand one below the other.
glmnet_outputs <- function(learner, x) {
  link <- as.matrix(x %*% learner$coefficients) + rep(learner$intercept, each = nrow(x))
  if (ncol(link) > 1) {
    odds <- exp(link - apply(link, 1, max))
    link <- odds / rowSums(odds)
  }
  as.vector(link)
}
