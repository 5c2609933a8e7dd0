no_aliases <- function() {
  tibble::tibble(alias = character(), approved = character())
}

approved_symbols <- function(symbols, aliases) {
  at <- data.table::chmatch(as.character(symbols), aliases$alias)
  replace(symbols, !is.na(at), aliases$approved[at[!is.na(at)]])
}

# The name by which each of `genes` is found among `known`: its own, or else its approved symbol.
symbols_in <- function(genes, known, aliases) {
  ifelse(genes %in% known, genes, approved_symbols(genes, aliases))
}

# As match(), but a symbol that misses is also found under another name of the same gene, if `table` has just one.
match_genes <- function(symbols, table, aliases) {
  at <- data.table::chmatch(as.character(symbols), table)
  if (anyNA(at)) {
    keys <- approved_symbols(table, aliases)
    keys[keys %in% keys[duplicated(keys)]] <- NA
    at[is.na(at)] <- match(approved_symbols(symbols[is.na(at)], aliases), keys, incomparables = NA)
  }
  at
}
