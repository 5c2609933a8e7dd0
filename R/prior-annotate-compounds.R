# The sources as one table of compounds, with the rows of `synonyms` and `refmet` pointing into it by `compound`.
# `compounds` has a row for each HMDB entry, in the order of accession, and its `term` is a row of ChemOnt.
# `entries` is the older release of HMDB that the synonyms come from, which alone has ChEBI ids.
merge_sources <- function(sources) {
  synonyms <- sources$synonyms[startsWith(sources$synonyms$hmdb_id, "HMDB"), ]
  entries <- synonyms[!duplicated(synonyms$hmdb_id), ]
  entries$hmdb <- hmdb_key(entries$hmdb_id)
  current <- current_compounds(sources)

  # An accession that has been retired lives on under the same name, or else stays as a compound of its own.
  successor <- current$hmdb[data.table::fcoalesce(
    data.table::chmatch(entries$hmdb, current$hmdb), data.table::chmatch(entries$name, current$name)
  )]
  retired <- entries[is.na(successor) & !grepl(":", entries$name, fixed = TRUE), ]
  compounds <- rbind(current, tibble::tibble(
    hmdb = retired$hmdb, name = retired$name, kegg = retired$kegg_id, pubchem = retired$pubchem_id, term = NA_integer_
  ))
  compounds <- compounds[order(compounds$hmdb, method = "radix"), ]
  compounds$skeleton <- NA_character_
  worded <- !grepl(":", compounds$name, fixed = TRUE)
  compounds$skeleton[worded] <- stereo_free_key(compounds$name[worded])
  compounds$term <- borrowed_terms(compounds)

  entries$compound <- data.table::chmatch(data.table::fcoalesce(successor, entries$hmdb), compounds$hmdb)
  synonyms$compound <- entries$compound[data.table::chmatch(synonyms$hmdb_id, entries$hmdb_id)]
  list(compounds = compounds, entries = entries, synonyms = synonyms[!is.na(synonyms$synonym), ])
}

current_compounds <- function(sources) {
  names <- sources$names
  term <- rep(NA_integer_, nrow(names))
  # A deeper rank replaces a shallower one, and ChemOnt supplies its parents.
  for (pairs in sources$classes$pairData[c("compound_super_class", "compound_class", "compound_sub_class")]) {
    deeper <- match(pairs$to, sources$chemont$name)[data.table::chmatch(names$hmdb, pairs$from)]
    term <- data.table::fcoalesce(deeper, term)
  }
  tibble::tibble(
    hmdb = names$hmdb, name = unescape_bytes(names$name), kegg = names$kegg, pubchem = names$pubchem, term = term
  )
}

# Some names were saved as Python prints bytes: b"2'-Hydroxy...", \xc2\xb1.
unescape_bytes <- function(names) {
  quoted <- startsWith(names, "b\"")
  names[quoted] <- rewrite(names[quoted], "^b\"|\"$")
  escaped <- grep("\\", names, fixed = TRUE)
  decoded <- utils::URLdecode(rewrite(rewrite(names[escaped], "%", "%25"), "\\\\x(?=[0-9a-f]{2})", "%"))
  replace(names, escaped, rewrite(iconv(decoded, "UTF-8", "UTF-8", sub = "?"), "\\\\|\u200b"))
}

# Stereoisomers share a class, so a compound that has none takes theirs.
borrowed_terms <- function(compounds) {
  classed <- compounds[!is.na(compounds$term), c("skeleton", "pubchem", "term")]
  twin <- function(column) classed$term[match(compounds[[column]], classed[[column]], incomparables = NA)]
  data.table::fcoalesce(compounds$term, twin("skeleton"), twin("pubchem"))
}

# RefMet's rows with their `compound`. Its names are more reliable than its ids, which now and then are an isomer's.
# It gives a sum of chains, such as PC 34:2, the ids of just one species, so of lipids only single chains are used.
linked_refmet <- function(refmet, names, ids) {
  shorthand <- detect(refmet$refmet_name, "[0-9]:[0-9]")
  refmet$worded <- !shorthand
  refmet <- refmet[refmet$is_standard == 0 & (!shorthand | detect(refmet$refmet_name, "^(CAR|FA)\\([0-9]+:0\\)")), ]
  first <- function(keys, index) vapply(look_up(keys, index), `[`, 1L, 1)
  refmet$compound <- data.table::fcoalesce(
    first(compound_key(refmet$CURRENT_REFMET_NAME), names), first(hmdb_key(refmet$hmdb_id), ids$hmdb),
    first(refmet$pubchem_cid, ids$pubchem), first(refmet$kegg_id, ids$kegg)
  )
  refmet[!is.na(refmet$compound), ]
}

# Each compound's ChEBI ids, best first. RefMet's are the newer, unless its row has an unrelated compound's ids.
chebi_index <- function(entries, refmet, compounds) {
  # An id that many entries share is that of their class, or a placeholder.
  uses <- table(entries$chebi_id)
  entries <- entries[!entries$chebi_id %in% c(NA, names(uses)[uses > 2]), ]
  held_by_other <- function(column) {
    holder <- entries$compound[match(refmet[[column]], entries[[column]], incomparables = NA)]
    (compounds$term[holder] != compounds$term[refmet$compound]) %in% TRUE
  }
  refmet <- refmet[!(refmet$compound %in% entries$compound & (held_by_other("chebi_id") | held_by_other("kegg_id"))), ]
  # Where RefMet has put an isomer's ids beside a name, they come last.
  isomer <- (hmdb_key(refmet$hmdb_id) != compounds$hmdb[refmet$compound]) %in% TRUE
  columns <- c("chebi_id", "compound")
  ids <- rbind(refmet[!isomer, columns], entries[columns], refmet[isomer, columns])
  chebi <- number_key(ids$chebi_id)
  erratum <- match(paste(compounds$hmdb[ids$compound], chebi), names(chebi_errata))
  new_index(ifelse(is.na(erratum), chebi, chebi_errata[erratum]), ids$compound)
}

# Ids in the sources that ChEBI gives to something else, with the right id where it is known.
chebi_errata <- c(
  "HMDB0000131 17522" = "17754", # the class of alditols
  "HMDB0000734 29750" = NA, # indolepyruvic acid
  "HMDB0001473 17197" = NA # an ether lipid, in Reactome's plasmalogen biosynthesis
)
