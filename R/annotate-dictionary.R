prepared_dictionary <- new.env(parent = emptyenv())

# The dictionary is prepared once for each R session and data folder. Keeping it in memory only lets the folder be
# read-only, and leaves no prepared copy to go stale when the rules change.
compound_dictionary <- function(call = caller_env()) {
  if (!identical(prepared_dictionary$folder, data_folder())) {
    readers <- list(chemont = read_chemont, conjugates = function(file) {
      read_columns(file, c("chebi_id", "related_chebi_id"))
    })
    resources <- compound_resources()
    sources <- Map(function(resource, name) {
      read_resource(resource, readers[[name]] %||% load_rda, call)
    }, resources, names(resources))
    prepared_dictionary$value <- new_dictionary(sources)
    prepared_dictionary$folder <- data_folder()
  }
  prepared_dictionary$value
}

# `compounds` has a row for each HMDB entry, in the order of accession, and its `term` is a row of `chemont`.
# Each of `names` and `ids` is an index from keys to rows of `compounds`. `forms` groups ChEBI's ids.
new_dictionary <- function(sources) {
  compounds <- compound_table(sources)
  row_of <- function(hmdb) data.table::chmatch(hmdb_key(hmdb), compounds$hmdb)
  synonyms <- sources$synonyms
  synonyms$compound <- row_of(synonyms$hmdb_id)
  entries <- synonyms[!duplicated(synonyms$compound), ]
  refmet <- specific_refmet(sources$refmet)
  refmet$compound <- row_of(refmet$hmdb_id)

  rows <- seq_len(nrow(compounds))
  ids <- list(
    hmdb = new_index(compounds$hmdb, rows),
    chebi = new_index(number_key(c(entries$chebi_id, refmet$chebi_id)), c(entries$compound, refmet$compound)),
    inchi_key = new_index(refmet$inchi_key, refmet$compound),
    kegg = new_index(c(compounds$kegg, entries$kegg_id), c(rows, entries$compound)),
    pubchem = new_index(c(compounds$pubchem, entries$pubchem_id), c(rows, entries$compound))
  )
  compounds$chebi <- ids$chebi$key[match(rows, ids$chebi$compound)]
  compounds$formula <- refmet$formula[match(rows, refmet$compound)]
  list(
    compounds = compounds, chemont = sources$chemont, ids = ids, forms = linked_groups(sources$conjugates),
    names = name_indexes(compounds, entries, synonyms, refmet)
  )
}

compound_table <- function(sources) {
  names <- sources$names[order(sources$names$hmdb, method = "radix"), ]
  term <- rep(NA_integer_, nrow(names))
  # A deeper rank replaces a shallower one, and ChemOnt supplies its parents.
  for (pairs in sources$classes$pairData[c("compound_super_class", "compound_class", "compound_sub_class")]) {
    deeper <- match(pairs$to, sources$chemont$name)[data.table::chmatch(names$hmdb, pairs$from)]
    term <- data.table::fcoalesce(deeper, term)
  }
  tibble::tibble(hmdb = names$hmdb, name = names$name, kegg = names$kegg, pubchem = names$pubchem, term = term)
}

# RefMet gives a sum of chains, such as PC 34:2, the ids of just one of its species.
specific_refmet <- function(refmet) {
  refmet[refmet$is_standard == 0 & !is.na(refmet$hmdb_id) & !grepl("[0-9]:[0-9]", refmet$refmet_name), ]
}

name_indexes <- function(compounds, entries, synonyms, refmet) {
  name <- c(compounds$name, entries$name)
  compound <- c(seq_len(nrow(compounds)), entries$compound)
  fresh <- !duplicated(name) | compound != compound[data.table::chmatch(name, name)]
  name <- name[which(fresh)]
  compound <- compound[which(fresh)]
  # The 80,000 names in lipid shorthand have no other spelling.
  worded <- !grepl(":", name, fixed = TRUE)
  short <- nchar(synonyms$synonym, "bytes") <= abbreviation_length
  list(
    name = new_index(name_key(name), compound),
    refmet = new_index(
      name_key(c(refmet$CURRENT_REFMET_NAME, refmet$refmet_name)), rep(refmet$compound, 2)
    ),
    submitted = new_index(name_key(refmet$metabolite_name), refmet$compound),
    stereo_free = new_index(stereo_free_key(name[worded]), compound[worded]),
    position_free = new_index(position_free_key(name[worded]), compound[worded]),
    synonym = new_index(name_key(synonyms$synonym[which(!short)]), synonyms$compound[which(!short)]),
    abbreviation = new_index(synonyms$synonym[which(short)], synonyms$compound[which(short)])
  )
}

new_index <- function(key, compound) {
  known <- !is.na(key) & !is.na(compound)
  list(key = key[known], compound = compound[known])
}

# For each of `keys`, its compounds in the order of accession.
look_up <- function(keys, index) {
  hit <- which(index$key %in% keys)
  hit <- hit[order(index$compound[hit])]
  distinct <- unique(keys)
  found <- split(index$compound[hit], factor(match(index$key[hit], distinct), seq_along(distinct)))
  unname(lapply(found, unique))[match(keys, distinct)]
}

# The connected components of a table of links between ids.
linked_groups <- function(links) {
  id <- unique(c(links[[1]], links[[2]]))
  from <- match(c(links[[1]], links[[2]]), id)
  to <- match(c(links[[2]], links[[1]]), id)
  group <- seq_along(id)
  while (length(lower <- which(group[from] < group[to])) > 0) {
    group[to[lower]] <- group[from[lower]]
  }
  list(id = id, group = group)
}

# Each vector of ChEBI ids in the list `ids`, with their conjugate acids, conjugate bases and tautomers.
chebi_forms <- function(ids, dictionary) {
  forms <- dictionary$forms
  flat <- as.character(unlist(ids))
  related <- look_up(forms$group[match(flat, forms$id)], list(key = forms$group, compound = seq_along(forms$id)))
  owner <- rep(seq_along(ids), lengths(ids))
  owner <- factor(c(owner, rep(owner, lengths(related))), seq_along(ids))
  unname(lapply(split(c(flat, forms$id[unlist(related)]), owner), unique))
}
