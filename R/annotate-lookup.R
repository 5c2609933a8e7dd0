# What is known of `n` features. `how` is NA until a rule has an answer. `compound` is a row of the dictionary's
# compounds; without one there may be `candidates`, and a `term` of ChemOnt that holds whichever is meant.
no_matches <- function(n) {
  tibble::new_tibble(nrow = n, list(
    how = rep(NA_character_, n), compound = rep(NA_integer_, n), term = rep(NA_integer_, n),
    candidates = rep(list(integer()), n)
  ))
}

# Applies `rule` to the `names` that have no answer yet. An NA is a name that the rule does not apply to.
try_rule <- function(matches, names, rule, dictionary) {
  open <- which(is.na(matches$how) & !is.na(names))
  if (length(open) > 0) {
    matches[open, ] <- rule(names[open], dictionary)
  }
  matches
}

# Matches from a list of each feature's `hits`. Several hits are one answer if they are the same compound, or its
# stereoisomers. HMDB numbered the forms that are common in the body first, so the lowest accession stands for them.
settle <- function(hits, how, dictionary) {
  compounds <- dictionary$compounds
  matches <- no_matches(length(hits))
  matches$how[lengths(hits) > 0] <- how
  matches$compound <- vapply(hits, function(rows) c(rows[!is.na(compounds$chebi[rows])], rows, NA_integer_)[1], 1L)
  several <- which(lengths(hits) > 1)
  matches$candidates[several] <- hits[several]
  ambiguous <- several[!same_skeleton(hits[several], dictionary)]
  matches[ambiguous, ] <- unresolved(hits[ambiguous], dictionary)
  matches$term <- data.table::fcoalesce(compounds$term[matches$compound], matches$term)
  matches
}

# For each set of compounds: do they differ at most in their stereochemistry?
same_skeleton <- function(sets, dictionary) {
  compounds <- dictionary$compounds[unlist(sets), ]
  set <- factor(rep(seq_along(sets), lengths(sets)), seq_along(sets))
  one_value <- function(values) vapply(split(values, set), function(x) isTRUE(all(x == x[1])), TRUE)
  unname(one_value(stereo_free_key(compounds$name)) | one_value(compounds$chebi) | one_value(compounds$pubchem))
}

unresolved <- function(candidates, dictionary, how = "ambiguous") {
  matches <- no_matches(length(candidates))
  matches$how[lengths(candidates) > 0] <- how
  matches$candidates <- candidates
  matches$term <- vapply(candidates, function(rows) shared_term(dictionary$compounds$term[rows], dictionary), 1L)
  matches
}

# The subclass or class that holds all of `terms`. A superclass alone would say too little.
shared_term <- function(terms, dictionary) {
  chemont <- dictionary$chemont
  for (rank in c("subclass", "class")) {
    name <- unique(chemont[[rank]][terms])
    if (length(name) == 1 && !is.na(name)) {
      return(match(name, chemont$name))
    }
  }
  NA_integer_
}

# Looks each name up as a whole, in the more trusted indexes first.
match_whole_names <- function(names, dictionary) {
  index <- dictionary$names
  keys <- name_key(names)
  hand <- handedness(names)
  from <- function(index, keys) without_mirror_images(look_up(keys, index), hand, dictionary)
  stereo_free <- from(index$stereo_free, stereo_free_key(names))
  positions <- look_up(keys, index$position_free)
  synonyms <- Map(c, from(index$synonym, keys), abbreviated(names, dictionary))
  # HMDB lists "hydroxybutyric acid" under one of its positional isomers, which is no reason to choose that one.
  vague <- lengths(positions) > 1
  vague[vague] <- !same_skeleton(positions[vague], dictionary)
  first_answer(dictionary, list(
    settle(from(index$refmet, keys), "name", dictionary),
    settle(from(index$name, keys), "name", dictionary),
    settle(from(index$submitted, keys), "synonym", dictionary),
    settle(only(stereo_free, hand == ""), "stereoisomer", dictionary),
    unresolved(only(positions, vague), dictionary),
    settle(synonyms, "synonym", dictionary),
    unresolved(stereo_free, dictionary)
  ))
}

only <- function(hits, kept) {
  replace(hits, !kept, list(integer()))
}

# HMDB holds some compounds twice, and ChEBI's id under only one entry. That entry replaces an earlier answer.
first_answer <- function(dictionary, answers) {
  chebi <- dictionary$compounds$chebi
  Reduce(function(best, other) {
    twin <- !is.na(best$compound) & is.na(chebi[best$compound]) & !is.na(chebi[other$compound]) &
      best$term == other$term
    better <- which(is.na(best$how) | twin)
    best[better, ] <- other[better, ]
    best
  }, answers)
}

# HMDB's synonyms include MeSH's entry terms, which file L-glucose under D-glucose.
without_mirror_images <- function(hits, hand, dictionary) {
  stated <- which(hand != "" & lengths(hits) > 0)
  rows <- unlist(hits[stated])
  owner <- rep(stated, lengths(hits[stated]))
  kept <- handedness(dictionary$compounds$name[rows]) != chartr("DLRS", "LDSR", hand[owner])
  replace(hits, stated, split(as.integer(rows[kept]), factor(owner[kept], stated)))
}

# One or two letters could be anything, and HMDB gives many rare compounds a three-letter code. So an abbreviation
# needs three characters, in the same letter case, of a compound that ChEBI and KEGG both list.
abbreviated <- function(names, dictionary) {
  compounds <- dictionary$compounds
  hits <- look_up(ifelse(detect(names, "^(?![Cc][0-9])[[:alpha:]].{2}"), names, NA), dictionary$names$abbreviation)
  lapply(hits, function(rows) if (any(!is.na(compounds$chebi[rows]) & !is.na(compounds$kegg[rows]))) rows else integer())
}
