# Each learner takes `data` (see train_baseline()) and its `settings`.

linear_learner <- function(coefficients) {
  coefficients <- as.vector(coefficients)
  list(intercept = coefficients[1], coefficients = coefficients[-1])
}

linear_link <- function(learner, x) {
  as.matrix(x %*% learner$coefficients) + rep(learner$intercept, each = nrow(x))
}

# glmnet wants two columns or more, and is faster on a dense matrix if the data are dense.
glmnet_matrix <- function(x) {
  x <- cbind(x, 0)
  if (length(x@x) > prod(dim(x)) / 3) as.matrix(x) else x
}

# With several classes it has a column of coefficients for each.
glmnet_learner <- function(path, step) {
  slopes <- lapply(if (is.list(path$beta)) path$beta else list(path$beta), function(beta) beta[-nrow(beta), step])
  intercept <- unname(rbind(path$a0 %||% numeric(step))[, step])
  list(intercept = intercept, coefficients = unname(if (length(slopes) > 1) do.call(cbind, slopes) else slopes[[1]]))
}

learn_ridge <- function(data, settings) {
  # glmnet converges best along a path.
  lambda <- 10^seq(3, 0, by = -0.5) / (settings$cost * length(data$y))
  precision <- list(thresh = 1e-9)
  # Newer versions of glmnet take it within `control`.
  if ("control" %in% names(formals(glmnet::glmnet))) {
    precision <- list(control = precision)
  }
  path <- rlang::inject(glmnet::glmnet(!!!glmnet_problem(data)$arguments, alpha = 0, lambda = lambda, !!!precision))
  if (length(path$lambda) < length(lambda)) {
    stop("The regression did not converge. Lower its `cost`.")
  }
  glmnet_learner(path, length(lambda))
}

inner_folds <- function(data, strata = factor(data$y)) {
  count <- min(5, length(unique(data$patients)))
  assign_groups(data$patients, strata, rep(1 / count, count), seed = 1)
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
    alpha = settings$alpha, penalty.factor = c(!data$is_burden, 1), foldid = inner_folds(data, problem$strata),
    nlambda = 40, lambda.min.ratio = depth, offset = if (!is.null(first)) drop(linear_link(first, data$x))
  ))
  learner <- glmnet_learner(search$glmnet.fit, match(search$lambda.min, search$lambda))
  if (is.null(first)) learner else Map(`+`, learner, first)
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

# As the core's: classes stand one below the other.
glmnet_outputs <- function(learner, x) {
  link <- linear_link(learner, x)
  if (ncol(link) > 1) {
    odds <- exp(link - apply(link, 1, max))
    link <- odds / rowSums(odds)
  }
  as.vector(link)
}

glmnet_problem <- function(data) {
  problem <- data$family$glmnet(data$targets, glmnet_matrix(data$x))
  problem$arguments$standardize <- FALSE
  problem
}
