# Trees of every package are stored alike. A node sends a sample `left` if its value in `column` is below `threshold`,
# else `right`; a 0 goes to `zero`. A leaf has no column, and a `value` for each output, which are stored side by side.
# Nodes are numbered within their tree.
new_tree <- function(column, threshold, left, right, value, zero = ifelse(threshold > 0, left, right)) {
  list(
    column = as.integer(column), threshold = as.double(threshold), left = as.integer(left),
    right = as.integer(right), zero = as.integer(zero), value = as.double(t(value))
  )
}

tree_links <- c("left", "right", "zero")

# The learner predicts the mean of its trees' leaves, or with an `intercept` adds them to a linear predictor.
tree_learner <- function(trees, intercept = NULL) {
  sizes <- lengths(lapply(trees, `[[`, "column"))
  before <- cumsum(sizes) - sizes
  nodes <- do.call(Map, c(list(c), unname(trees)))
  for (link in tree_links) {
    nodes[[link]] <- nodes[[link]] + rep(before, sizes)
  }
  c(list(nodes = nodes, roots = before + 1L), intercept = intercept)
}

# Samples by outputs: what `pool` makes of the trees' leaves. All samples go down all trees together, a level at a time.
pooled_leaves <- function(learner, x, pool) {
  nodes <- learner$nodes
  outputs <- matrix(nodes$value, ncol = length(nodes$column))
  used <- unique(nodes$column[!is.na(nodes$column)])
  column <- match(nodes$column, used)
  descend <- function(rows) {
    values <- as.matrix(x[rows, used, drop = FALSE])
    at <- rep(learner$roots, each = length(rows))
    moving <- seq_along(at)
    while (length(moving <- moving[!is.na(column[at[moving]])]) > 0) {
      node <- at[moving]
      value <- values[cbind((moving - 1L) %% length(rows) + 1L, column[node])]
      side <- data.table::fifelse(value < nodes$threshold[node], nodes$left[node], nodes$right[node])
      at[moving] <- data.table::fifelse(value == 0, nodes$zero[node], side)
    }
    do.call(cbind, lapply(seq_len(nrow(outputs)), function(k) pool(matrix(outputs[k, at], length(rows)))))
  }
  do.call(rbind, lapply(split(seq_len(nrow(x)), seq_len(nrow(x)) %/% 1024), descend))
}

numbered_matrix <- function(x) {
  x <- as.matrix(x)
  colnames(x) <- seq_len(ncol(x))
  x
}

learn_tree <- function(data, settings) {
  tree_learner(list(grow_tree(data$x, data$y, data$classical, settings$max_depth, settings$min_split)))
}

# rpart stops at depth 30, which sparse data soon reach. A mixed leaf at that depth gets a tree of its own.
grow_tree <- function(x, y, classical, max_depth, min_split) {
  columns <- which(Matrix::colSums(x != 0) > 0)
  if (length(columns) == 0) {
    return(new_tree(NA, NA, NA, NA, classical$centre(y)))
  }
  grown <- rpart::rpart(
    y ~ x, list(y = y, x = numbered_matrix(x[, columns, drop = FALSE])),
    method = classical$rpart$method, na.action = stats::na.pass, y = FALSE, control = rpart::rpart.control(
      minsplit = min_split, minbucket = 1, cp = -1, maxcompete = 0, maxsurrogate = 0, xval = 0,
      maxdepth = min(max_depth, 30)
    )
  )
  tree <- rpart_nodes(grown, columns, classical$rpart$values(grown$frame, y))
  cut_short <- as.numeric(rownames(grown$frame)) >= 2^30 & grown$frame$dev > 0 & max_depth > 30
  for (leaf in which(cut_short & classical$rpart$regrown)) {
    rows <- grown$where == leaf
    tree <- graft(tree, leaf, grow_tree(x[rows, , drop = FALSE], y[rows], classical, max_depth - 30, min_split))
  }
  tree
}

rpart_nodes <- function(grown, columns, values) {
  frame <- grown$frame
  inner <- frame$var != "<leaf>"
  at_inner <- function(x) replace(rep(NA, nrow(frame)), inner, x %||% NA)
  id <- as.numeric(rownames(frame))
  # The children of node n are 2n and 2n + 1. With `ncat` 1, the first takes the high values.
  flipped <- at_inner(grown$splits[, "ncat"]) > 0
  column <- if (length(columns) == 1) 1 else as.integer(sub("^x", "", frame$var[inner]))
  new_tree(
    at_inner(columns[column]), at_inner(grown$splits[, "index"]),
    match(2 * id + flipped, id), match(2 * id + !flipped, id), values
  )
}

graft <- function(tree, leaf, branch) {
  joined <- tree_learner(list(tree, branch))
  joined$nodes[tree_links] <- lapply(joined$nodes[tree_links], function(to) replace(to, to %in% leaf, joined$roots[2]))
  joined$nodes
}

learn_forest <- function(data, settings, columns = seq_len(ncol(data$x))) {
  y <- (data$classical$ranger$response %||% identity)(data$y)
  forest <- ranger::ranger(
    x = numbered_matrix(data$x[, columns, drop = FALSE]), y = y, probability = is.factor(y),
    num.trees = settings$trees, min.node.size = (settings$min_split %||% 2) - 1, oob.error = FALSE,
    num.threads = data$threads, verbose = FALSE, seed = sample.int(.Machine$integer.max, 1)
  )$forest
  tree_learner(Map(function(children, column, threshold, tree) {
    leaf <- children[[1]] == 0
    at_leaves <- data$classical$ranger$values(forest, tree, y)
    value <- matrix(0, length(leaf), NCOL(at_leaves))
    value[leaf, ] <- at_leaves
    # ranger sends a value at the threshold to the left.
    threshold <- threshold + pmax(abs(threshold) * 1e-12, 1e-300)
    new_tree(replace(columns[column + 1], leaf, NA), threshold, children[[1]] + 1, children[[2]] + 1, value)
  }, forest$child.nodeIDs, forest$split.varIDs, forest$split.values, seq_len(settings$trees)))
}

learn_selected_forest <- function(data, settings) {
  # The rest of the path is not needed, and for Cox's model it takes minutes.
  path <- glmnet_path(data, list(dfmax = settings$features, pmax = ncol(data$x) + 1), nlambda = 50)
  step <- c(which(path$df >= settings$features), length(path$df))[1]
  size <- rowSums(abs(cbind(glmnet_learner(path, step)$coefficients)))
  learn_forest(data, settings, sort(utils::head(order(-size), min(settings$features, max(1, sum(size > 0))))))
}

learn_boosted_trees <- function(data, settings) {
  centre <- data$classical$centre(data$y)
  # One thread, because sums over several would round differently.
  params <- utils::modifyList(list(
    tree_method = "hist", max_depth = settings$max_depth, eta = settings$learning_rate, base_score = centre, nthread = 1
  ), data$classical$xgboost(data$y))
  samples <- xgboost::xgb.DMatrix(data$x, label = params$label, nthread = 1)
  booster <- xgboost::xgb.train(params[names(params) != "label"], samples, settings$trees, verbose = 0)
  saved <- jsonlite::parse_json(rawToChar(xgboost::xgb.save.raw(booster, raw_format = "json")))
  saved <- saved$learner$gradient_booster$model
  trees <- Map(function(tree, output) {
    tree <- lapply(tree, unlist)
    left <- tree$left_children + 1
    right <- tree$right_children + 1
    # A leaf's value stands in the place of its threshold. XGBoost takes a sparse matrix's zeros for missing.
    number <- as_float(tree$split_conditions)
    zero <- ifelse(tree$default_left, left, right)
    value <- outer(number, seq_along(centre) == output + 1)
    new_tree(replace(tree$split_indices + 1, left == 0, NA), number, left, right, value, zero)
  }, saved$trees, saved$tree_info)
  tree_learner(trees, data$classical$to_link(centre))
}
