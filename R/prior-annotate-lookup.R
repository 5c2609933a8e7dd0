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
  unname(one_value(compounds$skeleton) | one_value(compounds$chebi) | one_value(compounds$pubchem))
}

unresolved <- function(candidates, dictionary, how = "ambiguous") {
  matches <- no_matches(length(candidates))
  some <- lengths(candidates) > 0
  matches$how[some] <- how
  matches$candidates <- candidates
  matches$term[some] <- vapply(candidates[some], shared_term, 1L, dictionary)
  matches
}

# The subclass or class that holds all of the compounds `rows`. A superclass alone would say too little.
shared_term <- function(rows, dictionary) {
  terms <- dictionary$compounds$term[rows]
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
  keys <- compound_key(names)
  from <- function(index, keys) without_lookalikes(look_up(keys, index), names, dictionary)
  stereo_free <- from(index$stereo_free, stereo_free_key(names))
  # The sources list "hydroxybutyric acid" under one of its positional isomers, which is no reason to choose that one.
  positions <- look_up(keys, index$position_free)
  vague <- lengths(positions) > 1
  vague[vague] <- !same_skeleton(positions[vague], dictionary)
  # HMDB makes a lipid's shorthand a synonym of whichever of its species it happens to list.
  synonyms <- without_strays(from(index$synonym, where(keys, !detect(names, "[0-9]:[0-9]"))), dictionary)
  # Nor is "butenedioic acid" the cis isomer, or "dodecenoate" the one with its double bond at the end.
  synonyms <- Map(union, synonyms, only(from(index$geometry_free, keys), lengths(synonyms) > 0))
  unplaced_bond <- detect(keys, "^[a-z]*(dec|cos)enoate$")
  first_answer(dictionary, list(
    settle(Map(c, from(index$name, keys), look_up(names, index$species)), "name", dictionary),
    settle(parents_of_isomers(synonyms, stereo_free, dictionary), "synonym", dictionary),
    settle(only(stereo_free, handedness(names) == ""), "stereoisomer", dictionary),
    unresolved(only(positions, vague), dictionary),
    unresolved(only(synonyms, unplaced_bond), dictionary),
    settle(from(index$refmet, keys), "name", dictionary),
    settle(from(index$former_name, keys), "synonym", dictionary),
    settle(Map(c, synonyms, abbreviated(names, dictionary)), "synonym", dictionary),
    settle(only(stereo_free, of_either_hand(names, stereo_free, dictionary)), "stereoisomer", dictionary),
    unresolved(stereo_free, dictionary)
  ))
}

# Between (R) and (S) there is no usual form, so an entry that is neither comes first, whatever it is called.
parents_of_isomers <- function(synonyms, isomers, dictionary) {
  compounds <- dictionary$compounds
  first <- vapply(isomers, `[`, 1L, 1)
  parents <- only(synonyms, handedness(compounds$name[first]) %in% c("R", "S"))
  at <- which(lengths(parents) > 0)
  replace(parents, at, Map(function(rows, isomer) {
    rows[handedness(compounds$name[rows]) == "" & compounds$term[rows] %in% compounds$term[isomer]]
  }, parents[at], first[at]))
}

# Can "L-x" be the entry "x"? Not if the entry is also called "D-x", or states a configuration in other terms.
of_either_hand <- function(names, hits, dictionary) {
  mirrored <- rewrite(rewrite(tolower(names), "(?<![a-z0-9])d(?=[-_. (])", "L"), "(?<![a-z0-9])l(?=[-_. (])", "D")
  entry <- vapply(hits, `[`, 1L, 1)
  lengths(hits) == 1 & handedness(names) %in% c("D", "L") & handedness(dictionary$compounds$name[entry]) == "" &
    lengths(look_up(compound_key(mirrored), dictionary$names$synonym)) == 0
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

# One or two letters could be anything, and HMDB gives many rare compounds a three-letter code. So an abbreviation
# needs three characters and a compound that ChEBI and KEGG both list. Mixed case tells Ala from ALA.
abbreviated <- function(names, dictionary) {
  compounds <- dictionary$compounds
  index <- dictionary$names$abbreviation
  names <- where(names, detect(names, "^(?![Cc][0-9])[[:alnum:]].{2,3}$") & detect(names, "[[:alpha:]].*[[:alpha:]]"))
  hits <- look_up(where(toupper(names), !detect(names, "^[A-Z][a-z]+$")), new_index(toupper(index$key), index$compound))
  exact <- look_up(where(names, detect(names, "[a-z]") & detect(names, "[A-Z]")), index)
  hits[lengths(exact) > 0] <- exact[lengths(exact) > 0]
  only(hits, vapply(hits, function(rows) any(!is.na(compounds$chebi[rows]) & !is.na(compounds$kegg[rows])), TRUE))
}
