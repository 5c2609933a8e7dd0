# With several outputs, it has a column of `coefficients` for each.
linear_learner <- function(intercept, coefficients) {
  coefficients <- if (NCOL(coefficients) > 1) coefficients else c(coefficients)
  list(intercept = unname(intercept), coefficients = unname(coefficients))
}

linear_link <- function(learner, x) {
  as.matrix(x %*% learner$coefficients) + rep(learner$intercept, each = nrow(x))
}

# glmnet wants two columns or more, and is faster on a dense matrix if the data are dense.
glmnet_problem <- function(data) {
  x <- cbind(data$x, 0)
  problem <- data$classical$glmnet(if (length(x@x) > prod(dim(x)) / 3) as.matrix(x) else x, data$y)
  problem$arguments$standardize <- FALSE
  problem
}

# Newer versions of glmnet take the `limits` within `control`.
glmnet_path <- function(data, limits, ...) {
  if ("control" %in% names(formals(glmnet::glmnet))) {
    limits <- list(control = limits)
  }
  rlang::inject(glmnet::glmnet(!!!glmnet_problem(data)$arguments, !!!limits, ...))
}

glmnet_learner <- function(path, step) {
  slopes <- lapply(if (is.list(path$beta)) path$beta else list(path$beta), function(beta) beta[-nrow(beta), step])
  linear_learner(rbind(path$a0 %||% numeric(step))[, step], do.call(cbind, slopes))
}

learn_ridge <- function(data, settings) {
  # glmnet converges best along a path.
  lambda <- 10^seq(3, 0, by = -0.5) / (settings$cost * length(data$y))
  path <- glmnet_path(data, list(thresh = 1e-9), alpha = 0, lambda = lambda)
  if (length(path$lambda) < length(lambda)) {
    stop("The regression did not converge. Lower its `cost`.")
  }
  glmnet_learner(path, length(lambda))
}

learn_elastic_net <- function(data, settings) {
  problem <- glmnet_problem(data)
  # The first penalty grows as 1 / alpha, up to a thousandfold, so the path must go as much further.
  depth <- problem$depth * min(max(2 * settings$alpha, 0.002), 1)
  # Covariates are fitted first, or the penalty that many features need would flatten them. With no penalty at all, a
  # level with no event would stop the fit.
  first <- if (any(data$is_term)) {
    learn_ridge(replace(data, "x", list(data$x %*% Matrix::Diagonal(x = 1 * data$is_term))), list(cost = 1))
  }
  search <- rlang::inject(glmnet::cv.glmnet(
    !!!problem$arguments,
    alpha = settings$alpha, penalty.factor = c(!data$is_burden, 1), foldid = inner_folds(data),
    nlambda = 40, lambda.min.ratio = depth, offset = if (!is.null(first)) drop(linear_link(first, data$x))
  ))
  learner <- glmnet_learner(search$glmnet.fit, match(search$lambda.min, search$lambda))
  if (is.null(first)) learner else Map(`+`, learner, first)
}

learn_plain <- function(data, settings) {
  coefficients <- cbind(data$classical$plain(as.matrix(data$x), data$y))
  coefficients[is.na(coefficients)] <- 0
  linear_learner(coefficients[1, ], coefficients[-1, , drop = FALSE])
}

learn_svm <- function(data, settings) {
  learn <- function(data) svm_plane(data$x, data$y, settings$cost)
  planes <- lapply(data$classical$svm(data$y), function(y) {
    data$y <- y
    plane <- learn(data)
    if (is.factor(y)) with_line(plane, platt_line(inner_fold_scores(data, learn, linear_link), y == TRUE)) else plane
  })
  joined <- linear_learner(vapply(planes, `[[`, 0, "intercept"), do.call(cbind, lapply(planes, `[[`, "coefficients")))
  c(joined, if (length(planes) > 1) list(against_rest = TRUE))
}

svm_plane <- function(x, y, cost) {
  # LIBSVM's positive side is the class that it met first.
  side <- if (is.factor(y) && y[1] == FALSE) -1 else 1
  if (is.factor(y) && all(y == y[1])) {
    return(linear_learner(side, numeric(ncol(x))))
  }
  machine <- e1071::svm(x, y, kernel = "linear", cost = cost, scale = FALSE, fitted = FALSE)
  weights <- as.vector(Matrix::crossprod(x[machine$index, , drop = FALSE], machine$coefs))
  linear_learner(-side * machine$rho, side * weights)
}
