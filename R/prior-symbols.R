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

hgnc_resource <- function() {
  new_resource(
    "priors/hgnc/hgnc_table.tsv.gz",
    github_file("waldronlab/HGNChelper", "7f76944919a56e3059f25814299ceb4689ecf041", "data/hgnc.table.rda"),
    575602, "dd8f3873c99f3d4eeab498acc91115800d886abd233e19b593d6a125d4205ad1",
    "HGNC symbols of April 2022, via HGNChelper (GPL >= 2).",
    function(download, file) store_table(as.data.frame(load_rda(download)), file)
  )
}
