# Small tools for vectors, and for tables as lists of columns.

first_few <- function(x, n = 5) {
  utils::head(x, n)
}

# For each of 1:n, its position in `chosen`, or 0.
positions_in <- function(chosen, n) {
  replace(integer(n), chosen, seq_along(chosen))
}

# A list of `n` vectors: the `values` that have each code.
group_by_code <- function(values, codes, n) {
  unname(split(values, structure(codes, levels = as.character(seq_len(n)), class = "factor")))
}

# For each of a list of sorted integer vectors, a number from 1 that equal vectors share.
set_codes <- function(sets) {
  keys <- vapply(sets, rlang::hash, "")
  as_codes(keys)
}

# As apply(), which first copies the whole matrix.
by_column <- function(x, f, ...) {
  vapply(seq_len(ncol(x)), function(column) f(x[, column], ...), 0)
}

mean_or_na <- function(values) {
  if (all(is.na(values))) NA_real_ else mean(values, na.rm = TRUE)
}

# `reasons` is a named list of row numbers. Gives the rows of 1:n that none lists as `kept`, and the others as `dropped`
# with the first `reason` that applies.
sift_rows <- function(n, reasons) {
  if (all(lengths(reasons) == 0)) {
    return(list(kept = seq_len(n), dropped = integer(), reason = character()))
  }
  why <- integer(n)
  for (k in rev(seq_along(reasons))) {
    why[reasons[[k]]] <- k
  }
  dropped <- which(why > 0)
  list(kept = which(why == 0), dropped = dropped, reason = names(reasons)[why[dropped]])
}

distinct_rows <- function(columns) {
  first <- !duplicated(data.table::frankv(columns, ties.method = "dense"))
  tibble::as_tibble(lapply(columns, `[`, first))
}

stack_rows <- function(tables, fill = FALSE) {
  # A survival outcome is a matrix, which data.table does not take for a column.
  matrices <- names(Filter(is.matrix, as.list(Find(length, tables))))
  plain <- if (length(matrices) == 0) tables else lapply(tables, function(table) table[!names(table) %in% matrices])
  stacked <- tibble::as_tibble(as.list(data.table::rbindlist(plain, fill = fill)))
  stacked[matrices] <- lapply(matrices, function(name) do.call(c, lapply(unname(tables), `[[`, name)))
  stacked
}

mean_of <- function(matrices) {
  Reduce(`+`, matrices) / length(matrices)
}

# The rows of the matrix `x` summed by `group`, a number from 1 to `groups`.
sum_rows_by <- function(x, group, groups) {
  result <- matrix(0, groups, ncol(x))
  result[sort(unique(group)), ] <- rowsum(x, group)
  result
}

default_threads <- function() {
  unname(parallelly::availableCores())
}

jaccard <- function(x, y) {
  shared <- sum(x %in% y)
  if (length(x) + length(y) == 0) NA_real_ else shared / (length(x) + length(y) - shared)
}

# For each of 1:n, the least number that a chain of links, `from` one `to` another, joins it to.
chain_leaders <- function(n, from, to) {
  leader <- seq_len(n)
  while (length(open <- which(leader[from] != leader[to])) > 0) {
    one <- leader[from[open]]
    other <- leader[to[open]]
    leader[pmax(one, other)] <- pmin(one, other)
    while (any(leader != leader[leader])) {
      leader <- leader[leader]
    }
  }
  leader
}

as_codes <- function(values) {
  match(values, unique(values))
}
