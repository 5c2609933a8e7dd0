# The connected components of a table of links between ids.
linked_groups <- function(links) {
  id <- unique(c(links[[1]], links[[2]]))
  list(id = id, group = chain_leaders(length(id), match(links[[1]], id), match(links[[2]], id)))
}

# Replaces each element of each vector in the list `sets` by the values that `find` gives for it.
expand_sets <- function(sets, find) {
  found <- find(unlist(sets) %||% integer())
  owner <- rep(rep(seq_along(sets), lengths(sets)), lengths(found))
  unname(lapply(split(unlist(found) %||% integer(), factor(owner, seq_along(sets))), unique))
}

# Each vector of ChEBI ids in the list `ids`, with their conjugate acids, conjugate bases and tautomers.
chebi_forms <- function(ids, dictionary) {
  forms <- dictionary$forms
  expand_sets(ids, function(id) Map(c, id, look_up(forms$group[match(id, forms$id)], new_index(forms$group, forms$id))))
}

# The ChEBI ids of each vector of compounds in the list `sets`.
compound_ids <- function(sets, dictionary) {
  index <- dictionary$ids$chebi
  expand_sets(sets, function(rows) look_up(rows, new_index(index$compound, index$key)))
}

# Each set of compounds with the stereoisomers that it stands for. A sugar turns into its anomers in water, and a
# name that states no stereochemistry, such as pipecolic acid, covers the isomers that Reactome lists in its place.
with_stereoisomers <- function(sets, dictionary) {
  compounds <- dictionary$compounds
  expand_sets(sets, function(rows) {
    isomers <- look_up(compounds$skeleton[rows], dictionary$names$stereo_free)
    own <- rep(seq_along(rows), lengths(isomers))
    isomer <- as.integer(unlist(isomers))
    anomer_key <- function(rows) compound_key(rewrite(as_ascii(compounds$name[rows]), paste0("(?i)", anomer_mark)))
    hand <- handedness(compounds$name[isomer])
    # HMDB leaves the L off some amino acids, but never the D.
    amino <- dictionary$chemont$subclass[compounds$term[isomer]] %in% amino_acid_subclass
    unstated <- !detect(as_ascii(compounds$name[rows]), stereo_mark)[own] & !(amino & hand == "D")
    kept <- unstated | anomer_key(isomer) == anomer_key(rows)[own]
    Map(c, rows, split(isomer[kept], factor(own[kept], seq_along(rows))))
  })
}

amino_acid_subclass <- "Amino acids, peptides, and analogues"
