# A cohort of twelve inputs with a signal.
dozen_inputs <- function(kind) {
  cohort <- example_cohort(kind)
  features <- feature_table(cohort)
  first <- function(role, count) utils::head(features$feature[features$planted %in% role], count)
  if (kind == "metabolomic") {
    return(cohort[, c(first("pathway", 4), first("class", 4), first("metabolite", 3), first(NA, 1))])
  }
  edges <- cohort$priors$regulators$edges
  tf <- first("tf", 1)
  cohort[, unique(c(tf, first("pathway", 2), setdiff(edges$target[edges$tf == tf], tf)))[1:4]]
}

# Shapley values of one sample by enumeration, through predict() alone, in the order of tidy(shap_values()).
exact_shapley <- function(model, sample, background) {
  channels <- model$recipe$channels
  features <- model$recipe$features
  flat <- function(cohort) {
    columns <- lapply(channels, function(channel) feature_matrix(cohort, channel)[, features, drop = FALSE])
    do.call(cbind, columns)[, order(rep(seq_along(features), length(channels))), drop = FALSE]
  }
  x <- flat(sample)
  references <- flat(background)
  inputs <- ncol(x)
  present <- as.matrix(expand.grid(rep(list(c(FALSE, TRUE)), inputs)))
  coalition <- rep(seq_len(nrow(present)), nrow(references))
  absent <- references[rep(seq_len(nrow(references)), each = nrow(present)), ]
  mixed <- ifelse(present[coalition, ], x[rep(1, length(coalition)), ], absent)
  matrices <- lapply(stats::setNames(seq_along(channels), channels), function(k) {
    structure(mixed[, seq(k, inputs, length(channels))], dimnames = list(paste0("s", seq_along(coalition)), features))
  })
  predicted <- predict(model, as_cohort(matrices), check_burden = FALSE)[[3]]
  worth <- as.vector(rowsum(predicted, coalition)) / nrow(references)
  vapply(seq_len(inputs), function(i) {
    without <- which(!present[, i])
    sum((worth[without + 2^(i - 1)] - worth[without]) / inputs / choose(inputs - 1, rowSums(present)[without]))
  }, 0)
}

# DeepSHAP beside the exact values, for some test `samples` against a few training samples.
shapley_comparison <- function(model, samples, references) {
  split <- sample_table(model$cohort)$split
  spread <- function(rows, count) rows[round(seq(1, length(rows), length.out = count))]
  rows <- spread(which(split == "test"), samples)
  background <- model$cohort[spread(which(split == "train"), references), ]
  table <- tidy(shap_values(model, model$cohort[rows, ], background))
  table$exact <- unlist(lapply(rows, function(row) exact_shapley(model, model$cohort[row, ], background)))
  table
}

# Fully trained on the example cohorts, once for all tests.
example_fit <- local({
  made <- list()
  function(kind = "genomic") {
    if (is.null(made[[kind]])) {
      made[[kind]] <<- suppressMessages(fit(example_cohort(kind), seeds = 1:3))
    }
    made[[kind]]
  }
})

top_nodes <- function(importance, layer, count) {
  utils::head(importance$node[importance$layer == layer], count)
}
