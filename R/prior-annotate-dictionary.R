compound_dictionary <- function(call = caller_env()) {
  readers <- list(chemont = read_chemont, conjugates = function(file) {
    read_public_table(file, c("chebi_id", "related_chebi_id"))
  })
  resources <- compound_resources()
  prepared_once("dictionary", resources, new_dictionary(Map(function(resource, name) {
    read_resource(resource, readers[[name]] %||% load_rda, call)
  }, resources, names(resources))))
}

# Each of `names` and `ids` is an index from keys to rows of `compounds`. `forms` groups ChEBI's ids.
new_dictionary <- function(sources) {
  merged <- merge_sources(sources)
  compounds <- merged$compounds
  entries <- merged$entries
  rows <- seq_len(nrow(compounds))
  both <- c(rows, entries$compound)
  ids <- list(
    hmdb = new_index(c(compounds$hmdb, entries$hmdb), both),
    kegg = new_index(c(compounds$kegg, entries$kegg_id), both),
    pubchem = new_index(c(compounds$pubchem, entries$pubchem_id), both)
  )
  names <- c(name_indexes(compounds, entries), synonym_indexes(merged$synonyms))

  refmet <- linked_refmet(sources$refmet, names$name, ids)
  ids$chebi <- chebi_index(entries, refmet, compounds)
  ids$inchi_key <- new_index(refmet$inchi_key, refmet$compound)
  compounds$chebi <- ids$chebi$key[match(rows, ids$chebi$compound)]
  compounds$formula <- refmet$formula[match(rows, refmet$compound)]
  compounds$in_refmet <- rows %in% refmet$compound
  refmet_names <- unlist(refmet[refmet$worded, c("CURRENT_REFMET_NAME", "refmet_name", "metabolite_name")])
  names$refmet <- new_index(compound_key(unname(refmet_names)), rep(refmet$compound[refmet$worded], 3))
  list(
    compounds = compounds, chemont = sources$chemont, ids = ids, names = names,
    forms = linked_groups(sources$conjugates)
  )
}

name_indexes <- function(compounds, entries) {
  rows <- seq_len(nrow(compounds))
  worded <- which(!is.na(compounds$skeleton))
  renamed <- entries[which(entries$name != compounds$name[entries$compound]), ]
  list(
    name = new_index(compound_key(compounds$name[worded]), worded),
    # The 80,000 lipids that are named by their chains have one spelling.
    species = new_index(where(compounds$name, is.na(compounds$skeleton)), rows),
    former_name = new_index(compound_key(renamed$name), renamed$compound),
    stereo_free = new_index(compounds$skeleton, rows),
    position_free = new_index(position_free_key(compounds$name[worded]), worded)
  )
}

synonym_indexes <- function(synonyms) {
  short <- nchar(synonyms$synonym, "bytes") <= abbreviation_length
  text <- synonyms$synonym[!short]
  compound <- synonyms$compound[!short]
  distinct <- unique(text)
  geometric <- which(grepl(geometry_mark, text, perl = TRUE, useBytes = TRUE))
  list(
    synonym = new_index(compound_key(distinct)[data.table::chmatch(text, distinct)], compound),
    geometry_free = new_index(compound_key(rewrite(as_ascii(text[geometric]), geometry_mark)), compound[geometric]),
    abbreviation = new_index(as_ascii(synonyms$synonym[short]), synonyms$compound[short])
  )
}

new_index <- function(key, compound) {
  known <- !is.na(key) & !is.na(compound)
  list(key = key[known], compound = compound[known])
}

# For each of `keys`, its distinct compounds in ascending order.
look_up <- function(keys, index) {
  distinct <- unique(keys)
  find <- if (is.character(keys) && is.character(index$key)) data.table::chmatch else match
  key <- find(index$key, distinct)
  hit <- which(!is.na(key))
  hit <- hit[order(index$compound[hit], method = "radix")]
  found <- split(index$compound[hit], factor(key[hit], seq_along(distinct)))
  unname(lapply(found, unique))[match(keys, distinct)]
}
