# Matches names as assays and analysts write them. Each rule sees only the names that those before it left open.
match_names <- function(names, dictionary) {
  names <- without_tags(as_ascii(names))
  unnumbered <- without_peak_number(names)
  steps <- list(
    list(where(names, detect(names, lost_letter)), match_lost_letter),
    list(where(unnumbered, detect(unnumbered, sugar_family)), class_rule("Carbohydrates and carbohydrate conjugates")),
    list(names, match_spellings),
    list(where(unnumbered, unnumbered != names), match_spellings),
    list(unnumbered, match_aliases),
    list(unnumbered, match_mixtures),
    list(unnumbered, match_lipid_classes),
    list(where(unnumbered, is_peptide(unnumbered)), class_rule(amino_acid_subclass)),
    list(unnumbered, suggest_spellings)
  )
  Reduce(function(matches, step) try_rule(matches, step[[1]], step[[2]], dictionary), steps, no_matches(length(names)))
}

where <- function(names, kept) {
  replace(names, !kept, NA)
}

# Tries a name as written, and then in the other spellings that mean the same.
match_spellings <- function(names, dictionary) {
  matches <- try_rule(no_matches(length(names)), straight_chain_names(names), match_whole_names, dictionary)
  matches$how[!is.na(matches$compound)] <- "lipid shorthand"
  matches <- try_rule(matches, where(names, is.na(acylcarnitine_chain(names))), match_whole_names, dictionary)
  respelled <- respell(names)
  try_rule(matches, where(respelled, respelled != names), match_whole_names, dictionary)
}

# A Greek letter that did not survive an export leaves "-alanine" or "?-alanine", which is not alanine.
lost_letter <- "^\\?*-[[:alpha:]]"

match_lost_letter <- function(names, dictionary) {
  rest <- rewrite(names, "^\\?*")
  letters <- c("alpha", "beta", "gamma", "delta")
  found <- match_whole_names(c(outer(letters, rest, paste0)), dictionary)$compound
  hits <- lapply(split(found, rep(seq_along(names), each = length(letters))), function(x) sort(unique(x)))
  matches <- settle(unname(hits), "synonym", dictionary)
  matches$how[is.na(matches$how)] <- "unmatched"
  matches
}

# Assays that cannot tell sugars apart report "hexose" or "pentitol", which HMDB gives to one member each.
sugar_family <- "(?i)^(deoxy-?|di)?(tetr|pent|hex|hept)(oses?|itol|uronate|uronic acid)([- ](phosphate|P))?$"

class_rule <- function(term) {
  function(names, dictionary) {
    matches <- no_matches(length(names))
    matches$how <- "class"
    matches$term <- match(term, dictionary$chemont$name)
    matches
  }
}

# "sebacate (decanedioate)", "laurate (12:0)". Any other remark in brackets may change the compound, as "(d4)" does.
match_aliases <- function(names, dictionary) {
  pattern <- "^(.{3,}?)[ _]*[(\\[]((?:[^()]|\\([^()]*\\))+)[)\\]]$"
  bracketed <- detect(names, pattern)
  head <- rewrite(names, pattern, "\\1")
  remark <- rewrite(names, pattern, "\\2")
  part <- function(text) try_rule(no_matches(length(names)), where(text, bracketed), match_spellings, dictionary)
  matches <- part(head)
  alias <- part(remark)

  acronym <- "(?=[-[:alnum:]+]*[A-Z][-[:alnum:]+]*[A-Z])[-[:alnum:]+]{2,8}"
  chain <- "[Cdi]?[0-9]+(:[0-9]+( ?[nw]-?[0-9]+)?)?(-(DC|OH|M))*"
  harmless <- !detect(names, isotope_label) & (
    detect(remark, paste0("^", acronym, "$")) |
      detect(remark, paste0("^(", acronym, "; )?", chain, "$")) & detect(head, "(?i)yl|ate$|acid$|amide$|sphing")
  )
  pairs <- Map(function(a, b) sort(unique(c(a, b))), matches$compound, alias$compound)
  both <- !is.na(matches$compound) & !is.na(alias$compound)
  matches[!(harmless | both), ] <- no_matches(1)
  # An acronym of an unrelated compound is a coincidence; that of a related one, as in "glutathione (GSSG)", is not.
  differ <- both & !same_skeleton(pairs, dictionary) & (!harmless | (matches$term == alias$term) %in% TRUE)
  matches[differ, ] <- unresolved(pairs[differ], dictionary)
  matches
}

# One peak of several compounds: "leucine/isoleucine". A hyphen also joins the parts of one molecule, so a hyphenated
# pair is a mixture only if its parts may be isomers.
match_mixtures <- function(names, dictionary) {
  listed <- strsplit(names, "\\s*[/;|]+\\s*|\\s+(or|and|&|\\+)\\s+|\\+(?=[[:alnum:]])", perl = TRUE)
  # In "pregnanolone/allopregnanolone sulfate" the last word belongs to both.
  listed <- only(listed, !detect(names, "(?i)^[^ /]+ ?/.* (sulfate|glucuronide|phosphate|ester|[0-9]-[a-z]+)$"))
  matches <- unresolved(all_parts(listed, dictionary), dictionary, "mixture")
  for (joint in c("_", "-")) {
    halves <- strsplit(names, joint, fixed = TRUE)
    pairs <- all_parts(only(halves, lengths(halves) == 2 & is.na(matches$how)), dictionary)
    isomers <- vapply(pairs, may_be_isomers, TRUE, dictionary)
    matches[isomers, ] <- unresolved(pairs[isomers], dictionary, "mixture")
  }
  matches
}

# Only RefMet has formulas. Without them, two compounds of one subclass will do, unless they could be a dipeptide.
may_be_isomers <- function(rows, dictionary) {
  if (length(rows) != 2) {
    return(FALSE)
  }
  compounds <- dictionary$compounds[rows, ]
  if (!anyNA(compounds$formula)) {
    return(compounds$formula[1] == compounds$formula[2])
  }
  subclass <- dictionary$chemont$subclass[compounds$term]
  isTRUE(subclass[1] == subclass[2]) && !all(compounds$skeleton %in% compound_key(amino_acids))
}

# For each list of parts, their compounds if there are several and all are known.
all_parts <- function(parts, dictionary) {
  parts <- only(parts, lengths(parts) > 1)
  flat <- without_peak_number(as.character(unlist(parts)))
  found <- try_rule(no_matches(length(flat)), flat, match_spellings, dictionary)$compound
  found <- split(found, factor(rep(seq_along(parts), lengths(parts)), seq_along(parts)))
  unname(lapply(found, function(rows) if (anyNA(rows)) integer() else unique(rows)))
}

# A name that is one letter from a known one may be a typing error or another compound, so it only gets candidates.
suggest_spellings <- function(names, dictionary) {
  known <- dictionary$names$stereo_free
  keys <- stereo_free_key(names)
  keys[nchar(keys) < 7 | nchar(keys) > 60] <- NA
  # One edit leaves at least one end of the name as it was.
  ends <- function(keys) list(substr(keys, 1, 3), substring(keys, nchar(keys) - 2))
  size <- nchar(known$key)
  near <- Map(function(own, theirs) look_up(own, new_index(theirs, seq_along(theirs))), ends(keys), ends(known$key))
  matches <- no_matches(length(names))
  matches$candidates <- Map(function(key, rows) {
    rows <- rows[abs(size[rows] - nchar(key)) <= 1]
    sort(unique(known$compound[rows[utils::adist(key, known$key[rows]) == 1]]))
  }, keys, Map(c, near[[1]], near[[2]]), USE.NAMES = FALSE)
  matches
}
