# What an export says of its samples. `factors` and `extras` are long: `row` (an index into `ids`), `key` and `value`.
new_listing <- function(ids, factors, extras = no_pairs, subjects = rep(NA_character_, length(ids))) {
  pairs <- data.table::rbindlist(list(factor = factors, extra = extras), idcol = "kind")
  list(ids = ids, subjects = subjects, pairs = as.list(pairs))
}

no_pairs <- list(row = integer(), key = character(), value = character())

# "a:1 | b:2" as pairs. A separator that no `mark` follows belongs to the value, and a lone value is the "Class".
split_pairs <- function(text, separator = "|", mark = ":") {
  pieces <- strsplit(text, sprintf("[%1$s](?=[^%1$s%2$s]*%2$s|\\s*$)", separator, mark), perl = TRUE)
  row <- rep(seq_along(pieces), lengths(pieces))
  pieces <- trim_label(unlist(pieces))
  at <- regexpr(mark, pieces, fixed = TRUE)
  key <- trim_label(substr(pieces, 1, at - 1))
  key[key == ""] <- if (mark == ":") "Class" else "Additional sample data"
  pairs <- list(row = row, key = key, value = trim_label(substring(pieces, at + 1)))
  lapply(pairs, `[`, at > 0 | !is_missing_label(pieces))
}

# `first`, then the samples of `second` that it lacks and that have anything to say.
extend_listing <- function(first, second) {
  if (is.null(first) || is.null(second)) {
    return(first %||% second)
  }
  added <- which(!second$ids %in% first$ids & seq_along(second$ids) %in% second$pairs$row)
  pairs <- lapply(second$pairs, `[`, second$pairs$row %in% added)
  pairs$row <- length(first$ids) + match(pairs$row, added)
  list(
    ids = c(first$ids, second$ids[added]), subjects = c(first$subjects, second$subjects[added]),
    pairs = Map(c, first$pairs, pairs)
  )
}

# The samples' `patient` and `columns`, of which some are factors. Where exports disagree, the first stands.
describe_workbench_samples <- function(ids, exports) {
  measured <- unlist(lapply(exports, function(export) export$abundance$ids))
  exports <- Filter(function(export) !is.null(export$listing), exports)
  listings <- lapply(exports, `[[`, "listing")
  rows <- lapply(listings, function(listing) match_repeats(ids, listing$ids))
  subjects <- Map(function(listing, at) known_labels(listing$subjects)[at], listings, rows)
  no_cells <- listing_cells(new_listing(ids, no_pairs), 0)
  cells <- data.table::rbindlist(c(list(no_cells), Map(listing_cells, listings, rows)))
  cells <- lapply(cells, `[`, order(cells$kind != "factor", is_missing_label(cells$value)))
  column <- paste(cells$kind, label_key(cells$key))
  column <- factor(column, unique(column))
  columns <- lapply(split(seq_along(column), column), function(at) {
    cells$value[at][match(seq_along(ids), cells$sample[at])]
  })
  first <- match(levels(column), column)
  list(
    patient = do.call(data.table::fcoalesce, c(list(rep(NA_character_, length(ids))), subjects)),
    columns = stats::setNames(columns, make.unique(cells$key[first])), is_factor = cells$kind[first] == "factor",
    provenance = bind_provenance(
      unmatched_listings(ids, measured, exports, rows), overruled_factors(cells, column, columns, ids)
    )
  )
}

# One file's gaps may be filled by another, and a sample `measured` by only some analyses is accounted for elsewhere.
unmatched_listings <- function(ids, measured, exports, rows) {
  unmatched <- do.call(bind_provenance, Map(function(export, at) {
    unmatched_provenance(ids, export$listing$ids, at, export$file$name)
  }, exports, rows))
  described <- ids[Reduce(`|`, lapply(rows, Negate(is.na)), FALSE)]
  settled <- unmatched$item == "sample" & unmatched$id %in% c(described, setdiff(measured, ids))
  unmatched[!settled & !duplicated(unmatched[c("id", "reason")]), ]
}

# The pairs of a listing, for the samples at its `rows`. A key that a row repeats gets a suffix.
listing_cells <- function(listing, rows) {
  pairs <- listing$pairs
  repeats <- data.table::rowid(pairs$row, pairs$kind, pairs$key) - 1
  pairs$key[repeats > 0] <- paste0(pairs$key, ".", repeats)[repeats > 0]
  at <- split(seq_along(pairs$row), factor(pairs$row, seq_along(listing$ids)))[rows]
  c(list(sample = rep(seq_along(at), lengths(at))), lapply(pairs[c("kind", "key", "value")], `[`, unlist(at)))
}

overruled_factors <- function(cells, column, columns, ids) {
  kept <- unlist(columns, use.names = FALSE)[(as.integer(column) - 1) * length(ids) + cells$sample]
  at <- which(cells$kind == "factor" & !is_missing_label(cells$value) & label_key(cells$value) != label_key(kept))
  if (length(at) > 0) {
    cli::cli_warn(paste(
      "The analyses disagree on {.field {unique(cells$key[at])}} of {.val {first_few(unique(ids[cells$sample[at]]))}}.",
      "The first analysis stands."
    ))
  }
  new_provenance("record", ids[cells$sample[at]], "dropped", paste("a later analysis has another", cells$key[at]))
}

default_factor <- function(factors, call) {
  values <- lapply(factors, distinct_labels)
  chosen <- lengths(values) > 1
  if (sum(chosen) > 1) {
    chosen <- vapply(values, function(found) length(found) == 2 && any(label_key(found) %in% control_words), TRUE)
  }
  if (sum(chosen) != 1) {
    cli::cli_abort(c(
      "Cannot tell which factor is the outcome.",
      i = if (length(values) == 0) "The samples have no factors." else "The factors are {describe_factors(values)}.",
      i = "Give {.arg outcome}: the name of a factor or of additional sample data, or `NA` for none."
    ), call = call)
  }
  names(factors)[chosen]
}

describe_factors <- function(values) {
  sprintf("%s (%s)", names(values), vapply(values, function(found) toString(first_few(found)), ""))
}

check_outcome_decoded <- function(outcome, exports) {
  for (export in exports) {
    pairs <- export$listing$pairs
    check_decoded(pairs$value[label_key(pairs$key) %in% label_key(outcome)], export$file, "the outcome")
  }
}
