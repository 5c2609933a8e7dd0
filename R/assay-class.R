# An assay is one kind of measurement. Its `values` are a matrix of its own samples by its own features, which stand at
# `rows` and `columns` of the cohort's. Its `type` answers all that differs between assays:
#
#   space                       the name of its features' space; see space_named()
#   least                       the lowest value that it may hold
#   dense                       whether every sample has a value of its own for most features
#   scoring                     how it is tested; see tested_blocks()
#   from_matrix(x, exome)       the assay of a user's named matrix, with no place in a cohort yet
#   stored(assay)               the values that it stores, as a vector
#   cells(assay)                its values as new_cells() has them, by its own rows and columns
#   expand(assay, samples, features, sparse)   its values for so many samples and these features, NA where unmeasured
#   narrow(assay, rows, features)   what is left of its other fields in these own rows, and of these features if given
#   stack(assays, features)     several assays of other samples as one
#   signal(assay, features)     for each own sample, how much was found: 0 for nothing at all
#
# Functions of this layer take as `data` any list with the `samples`, `features` and `assays` of a cohort.
assay_types <- function() {
  list(alterations = alteration_type, abundances = abundance_type, measurements = measurement_type)
}

assay_type <- function(assay) {
  assay_types()[[assay$type]]()
}

# Any other name is a measurement of genes, such as expression.
type_of_name <- function(name) {
  if (name %in% alteration_names) {
    return(alteration_type())
  }
  if (name == "abundance") abundance_type() else measurement_type()
}

new_assay <- function(type, values, rows = seq_len(nrow(values)), columns = seq_len(ncol(values)), ...) {
  list(type = type, values = values, rows = as.integer(rows), columns = as.integer(columns), ...)
}

# `rows` and `columns` are distinct positions among the cohort's samples and its `features`.
subset_assay <- function(assay, rows, columns, features) {
  at <- list(rows = match(rows, assay$rows), columns = match(columns, assay$columns))
  own <- lapply(at, function(places) places[!is.na(places)])
  if (!identical(unname(own), lapply(dim(assay$values), seq_len))) {
    assay$values <- assay$values[own$rows, own$columns, drop = FALSE]
  }
  assay[c("rows", "columns")] <- lapply(at, function(places) which(!is.na(places)))
  assay_type(assay)$narrow(assay, own$rows, if (length(columns) < length(features)) features[columns])
}

# Samples by features, with NA for what was not measured and -Inf for what is below detection.
assay_matrix <- function(data, name, sparse = FALSE) {
  assay <- data$assays[[name]]
  assay_type(assay)$expand(assay, nrow(data$samples), data$features$feature, sparse)
}

# For each sample, the most that an assay found in it.
sample_signal <- function(data) {
  Reduce(pmax, lapply(data$assays, function(assay) {
    replace(numeric(nrow(data$samples)), assay$rows, assay_type(assay)$signal(assay, data$features$feature))
  }))
}

is_blank_sample <- function(data) {
  sample_signal(data) == 0
}

# Blank samples, and those that show next to none of what the others do.
is_failed_run <- function(data) {
  signal <- sample_signal(data)
  signal == 0 | signal < stats::median(signal) / 10
}

dense_assay_names <- function(data) {
  names(Filter(function(assay) assay_type(assay)$dense, data$assays))
}

assay_fits <- function(assay, dims) {
  within <- function(index, n) is.integer(index) && isTRUE(all(index >= 1 & index <= n))
  panel <- assay[["panel"]] %||% rep(1L, length(assay$rows))
  all(
    isTRUE(assay$type %in% names(assay_types())), within(assay$rows, dims[1]), within(assay$columns, dims[2]),
    identical(dim(assay$values), c(length(assay$rows), length(assay$columns))),
    length(panel) == length(assay$rows), within(panel, max(1, length(assay[["panels"]])))
  )
}

check_assay_values <- function(data, name, call, least = assay_type(data$assays[[name]])$least) {
  assay <- data$assays[[name]]
  if (first_invalid(assay_type(assay)$stored(assay), least) > 0) {
    cells <- assay_cells(assay, nrow(data$samples))
    at <- first_invalid(cells$value, least)
    abort_value(
      name, cells$value[at], data$samples$sample[cells$sample[at]], data$features$feature[cells$feature[at]], call
    )
  }
}

least_number <- -.Machine$double.xmax

abort_value <- function(name, value, sample, feature, call) {
  cli::cli_abort(c(
    "{.field {name}} is {value} for sample {.val {sample}} and feature {.val {feature}}.",
    i = if (is.finite(value)) {
      "Alterations are counts or 0/1 flags, never negative."
    } else {
      "Values must be finite; use `NA` for what was not measured."
    }
  ), call = call)
}

in_channel_order <- function(names) {
  union(intersect(alteration_names, names), sort(names, method = "radix"))
}
