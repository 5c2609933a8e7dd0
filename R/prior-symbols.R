# Each unambiguous `alias` of a gene, with its `approved` HGNC symbol. An approved symbol is no alias of another gene.
hgnc_aliases <- function(call = caller_env()) {
  prepared_once("aliases", list(hgnc_resource()), {
    table <- read_resource(hgnc_resource(), function(file) {
      read_public_table(file, c(alias = 1, approved = 2), na = "")
    }, call)
    pairs <- distinct_rows(table)
    pairs[!pairs$alias %in% c(pairs$approved, pairs$alias[duplicated(pairs$alias)]), ]
  })
}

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

hgnc_resource <- function() {
  new_resource(
    "priors/hgnc/hgnc_table.tsv.gz",
    github_file("waldronlab/HGNChelper", "7f76944919a56e3059f25814299ceb4689ecf041", "data/hgnc.table.rda"),
    575602, "dd8f3873c99f3d4eeab498acc91115800d886abd233e19b593d6a125d4205ad1",
    "HGNC symbols of April 2022, via HGNChelper (GPL >= 2).",
    function(download, file) store_table(as.data.frame(load_rda(download)), file)
  )
}
