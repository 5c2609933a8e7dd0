# Each learner takes `data` (see train_baseline()) and its `settings`.

linear_learner <- function(coefficients) {
  coefficients <- as.vector(coefficients)
  list(intercept = coefficients[1], coefficients = coefficients[-1])
}

# glmnet wants two columns or more, and is faster on a dense matrix if the data are dense.
glmnet_matrix <- function(x) {
  x <- cbind(x, 0)
  if (length(x@x) > prod(dim(x)) / 3) as.matrix(x) else x
}

glmnet_learner <- function(path, step) {
  linear_learner(c(path$a0[[step]], utils::head(path$beta[, step, drop = TRUE], -1)))
}

# glmnet converges best along a path.
ridge_path <- function(data, settings) {
  10^seq(3, 0, by = -0.5) / (settings$cost * length(data$y))
}

learn_ridge <- function(data, settings) {
  lambda <- ridge_path(data, settings)
  precision <- list(thresh = 1e-9)
  # Newer versions of glmnet take it within `control`.
  if ("control" %in% names(formals(glmnet::glmnet))) {
    precision <- list(control = precision)
  }
  path <- rlang::inject(glmnet::glmnet(
    glmnet_matrix(data$x), data$y, "binomial",
    alpha = 0, lambda = lambda, standardize = FALSE, !!!precision
  ))
  if (length(path$lambda) < length(lambda)) {
    stop("The logistic regression did not converge. Lower its `cost`.")
  }
  glmnet_learner(path, length(lambda))
}

inner_folds <- function(data, strata = factor(data$y)) {
  count <- min(5, length(unique(data$patients)))
  assign_groups(data$patients, strata, rep(1 / count, count), seed = 1)
}

learn_elastic_net <- function(data, settings) {
  x <- glmnet_matrix(data$x)
  folds <- inner_folds(data)
  along <- function(rows, ...) {
    glmnet::glmnet(
      x[rows, , drop = FALSE], data$y[rows], "binomial",
      alpha = settings$alpha, standardize = FALSE, penalty.factor = c(!data$is_burden, 1), ...
    )
  }
  path <- along(seq_along(folds), nlambda = 40, lambda.min.ratio = 0.005)
  deviance <- Reduce(`+`, lapply(unique(folds), function(fold) {
    held <- folds == fold
    link <- stats::predict(along(which(!held), lambda = path$lambda), x[held, , drop = FALSE], s = path$lambda)
    -colSums(stats::plogis(link * (2 * data$y[held] - 1), log.p = TRUE))
  }))
  glmnet_learner(path, which.min(deviance))
}

learn_plain_logistic <- function(data, settings) {
  coefficients <- unname(logistic_fit(cbind(1, as.matrix(data$x)), data$y)$coefficients)
  linear_learner(replace(coefficients, is.na(coefficients), 0))
}

learn_svm <- function(data, settings) {
  margin <- function(rows) {
    x <- data$x[rows, , drop = FALSE]
    y <- data$y[rows]
    machine <- e1071::svm(x, factor(y), kernel = "linear", cost = settings$cost, scale = FALSE, fitted = FALSE)
    weights <- as.vector(Matrix::crossprod(x[machine$index, , drop = FALSE], machine$coefs))
    # LIBSVM's positive side is the class that it met first.
    linear_learner(c(-machine$rho, weights) * (2 * y[1] - 1))
  }
  folds <- inner_folds(data)
  score <- numeric(length(folds))
  for (fold in unique(folds)) {
    held <- folds == fold
    plane <- margin(which(!held))
    score[held] <- plane$intercept + as.vector(data$x[held, , drop = FALSE] %*% plane$coefficients)
  }
  line <- platt_line(score, data$y)
  plane <- margin(seq_along(folds))
  linear_learner(line$slope * c(plane$intercept, plane$coefficients) + c(line$intercept, numeric(ncol(data$x))))
}
