# What the baselines' libraries are told of each family. A baseline serves the families that have its library's entry.
# Values for several outputs are samples or nodes by outputs.
#
#   response(targets)       the `y` that the libraries take
#   from_link, from_mean    the outputs, from a linear predictor and from the mean of some leaves
#   centre(y), to_link      the mean leaf for no inputs, and its linear predictor
#   line(score, y)          if given, the `slope` for scores that are too sure of themselves, from held-out samples
#   plain(x, y)             the coefficients of a regression with no penalty, below its intercept
#   glmnet(x, y)            its `arguments`, and the `depth` of its path of penalties
#   rpart                   its `method`, the `values(frame, y)` of its nodes, and whether a branch can be `regrown`
#   ranger                  perhaps its own `response(y)`, and the `values(forest, tree, y)` of one tree's leaves
#   xgboost(y)              its `label`, and its other parameters
#   svm(y)                  the responses of its machines
new_classical <- function(...) {
  utils::modifyList(list(from_link = identity, from_mean = identity, to_link = identity), list(...))
}

# The outputs are the shares of the classes that `kept` indexes.
class_classical <- function(glmnet, kept, ...) {
  shares <- function(values, classes, y) {
    every <- matrix(0, nrow(values), nlevels(y))
    every[, classes] <- values
    every[, kept, drop = FALSE]
  }
  new_classical(
    response = function(targets) factor(targets$labels),
    centre = function(y) unname(vapply(levels(y), function(level) mean(as.integer(y == level)), 0)[kept]),
    glmnet = function(x, y) list(arguments = list(x = x, y = y, family = glmnet), depth = 0.005),
    rpart = list(method = "class", regrown = TRUE, values = function(frame, y) {
      # It leaves out the last classes if they have no sample.
      classes <- seq_len(max(as.integer(y)))
      shares(frame$yval2[, 1 + length(classes) + classes, drop = FALSE], classes, y)
    }),
    ranger = list(values = function(forest, tree, y) {
      shares(do.call(rbind, forest$terminal.class.counts[[tree]]), forest$class.values, y)
    }),
    svm = function(y) lapply(levels(y)[kept], function(level) factor(y == level)),
    ...
  )
}

binary_classical <- function() {
  class_classical(
    "binomial", 2,
    from_link = stats::plogis, to_link = stats::qlogis,
    plain = function(x, y) logistic_fit(cbind(1, x), as.integer(y) - 1L)$coefficients,
    xgboost = function(y) list(label = as.integer(y) - 1L, objective = "binary:logistic")
  )
}

multiclass_classical <- function() {
  class_classical(
    "multinomial", TRUE,
    from_link = softmax, to_link = function(share) 0, plain = multinomial_fit,
    # Every class starts alike, as some versions take only one `base_score`.
    xgboost = function(y) {
      list(label = as.integer(y) - 1L, objective = "multi:softprob", num_class = nlevels(y), base_score = 0.5)
    }
  )
}

softmax <- function(link) {
  odds <- exp(link - link[cbind(seq_len(nrow(link)), max.col(link, "first"))])
  odds / rowSums(odds)
}

multinomial_fit <- function(x, y) {
  x <- cbind(1, x)
  observed <- outer(y, levels(y), "==")
  shares <- function(coefficients) softmax(x %*% matrix(coefficients, ncol(x)))
  stats::optim(
    matrix(0, ncol(x), nlevels(y)), function(b) -sum(log(shares(b)[observed])),
    function(b) crossprod(x, shares(b) - observed),
    method = "BFGS", control = list(maxit = 1000, reltol = 1e-12)
  )$par
}

continuous_classical <- function() {
  new_classical(
    response = function(targets) targets$labels, centre = mean, svm = list,
    plain = function(x, y) stats::lm.fit(cbind(1, x), y)$coefficients,
    glmnet = function(x, y) list(arguments = list(x = x, y = y, family = "gaussian"), depth = 0.005),
    rpart = list(method = "anova", regrown = TRUE, values = function(frame, y) frame$yval),
    ranger = list(values = function(forest, tree, y) {
      forest$split.values[[tree]][forest$child.nodeIDs[[tree]][[1]] == 0]
    }),
    xgboost = function(y) list(label = y, objective = "reg:squarederror")
  )
}

survival_classical <- function() {
  new_classical(
    # Cox's model needs only the order of the times, and the libraries refuse a time of 0.
    response = function(targets) survival::Surv(rank(targets$labels, ties.method = "min"), targets$events),
    centre = function(y) 1, from_mean = log, to_link = log,
    line = function(score, y) hazard_calibrator()$learn(score, y)["slope"],
    # It warns where a coefficient has no finite optimum.
    plain = function(x, y) c(0, suppressWarnings(survival::coxph(y ~ x))$coefficients),
    # On a sparse matrix glmnet takes a slower method, which often does not converge. Ties are as in the networks,
    # unless it is too old for that.
    glmnet = function(x, y) {
      ties <- if ("cox.ties" %in% names(formals(glmnet::glmnet))) list(cox.ties = "efron")
      list(arguments = c(list(x = as.matrix(x), y = as.matrix(y), family = "cox"), ties), depth = 0.05)
    },
    # Its rates are relative to the samples of that one tree.
    rpart = list(method = "exp", regrown = FALSE, values = function(frame, y) frame$yval),
    # Each leaf holds a curve, so the times are grouped. Half an event keeps the logarithm of its mean finite.
    ranger = list(
      response = function(y) survival::Surv(ceiling(50 * rank(event_times(y)) / length(y)), event_flags(y)),
      values = function(forest, tree, y) rowMeans(do.call(rbind, forest$chf[[tree]])) + 0.5 / length(y)
    ),
    xgboost = function(y) list(label = event_times(y) * (2 * event_flags(y) - 1), objective = "survival:cox")
  )
}
