# The baselines that take every kind of outcome.
general_baselines <- c("elastic_net", "clinical")

# What glmnet is told of a learner's `data`: its `arguments`, the `strata` of its folds, and the `depth` of its path of
# penalties, as a share of the first.
glmnet_problem <- function(data) {
  x <- glmnet_matrix(data$x)
  problem <- switch(data$kind,
    continuous = list(y = data$y, strata = outcome_strata(data$y)),
    # Cox's model needs only the order of the times, and glmnet refuses a time of 0. On a sparse matrix it takes a
    # slower method, which often does not converge. Ties are as in the networks, unless glmnet is too old for that.
    survival = list(
      x = as.matrix(x), y = cbind(time = rank(data$y, ties.method = "min"), status = data$events),
      strata = factor(data$events), depth = 0.05,
      options = if ("cox.ties" %in% names(formals(glmnet::glmnet))) list(cox.ties = "efron")
    ),
    list(y = factor(data$y), strata = factor(data$y))
  )
  family <- outcome_kinds[[data$kind]]$family
  shared <- list(x = problem[["x"]] %||% x, y = problem$y, family = family, standardize = FALSE)
  list(arguments = c(shared, problem$options), strata = problem$strata, depth = problem$depth %||% 0.005)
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
