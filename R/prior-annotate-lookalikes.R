# HMDB's synonyms were gathered by programs, and include the names of related compounds. These rules drop the hits whose
# own name shows that they are not what was asked for.
without_lookalikes <- function(hits, names, dictionary) {
  owner <- rep(seq_along(hits), lengths(hits))
  rows <- as.integer(unlist(hits))
  name <- names[owner]
  entry <- dictionary$compounds$name[rows]
  kept <- !(is_mirror_image(name, entry) | is_ester_of(name, entry) | has_moved_group(name, entry) |
    is_derivative(name, dictionary$compounds$skeleton[rows]))
  unname(split(rows[kept], factor(owner[kept], seq_along(hits))))
}

# L-glucose is listed under D-glucose.
is_mirror_image <- function(name, entry) {
  hand <- handedness(name)
  hand != "" & handedness(entry) == chartr("DLRS", "LDSR", hand)
}

# Hexanoate is listed under hexanoylcarnitine, and only a space tells phenylacetate from the ester phenyl acetate.
is_ester_of <- function(name, entry) {
  spaced <- detect(entry, "yl (?!.*(sulf|sulph|phosph))[a-z]+ate$") & detect(name, "(?i)yl[a-z]+(ate|ic acid)$")
  spaced | detect(entry, "(?i)carnitine|CoA|:") & detect(name, "(?i)^(?!.*(yl|carnitin|coa|:)).*(ate|acid)$")
}

# 2-hydroxydodecanoate is listed under 12-hydroxydodecanoic acid. Several positions may come in any order.
has_moved_group <- function(name, entry) {
  pattern <- "^([0-9]+)-([[:alpha:]]{4})[^0-9]*$"
  group <- function(names) tolower(rewrite(names, pattern, "\\2"))
  (id_part(name, pattern) != id_part(entry, pattern) & group(name) == group(entry)) %in% TRUE
}

# Anhydrotetracycline is listed under tetracycline, and vitamin D under 24,25-dihydroxyvitamin D.
is_derivative <- function(name, skeleton) {
  prefix <- "^[0-9;]*(anhydro|dehydro|dihydro(xy)?|deoxy|hydroxy|methyl|acetyl|epi|iso|allo)"
  key <- compound_key(name)
  (key != skeleton & (rewrite(key, prefix) == skeleton | rewrite(skeleton, prefix) == key)) %in% TRUE
}

# A synonym of compounds in different classes is an error under all but one. If RefMet lists just one, that is it.
without_strays <- function(hits, dictionary) {
  compounds <- dictionary$compounds
  several <- lengths(hits) > 1
  replace(hits, several, lapply(hits[several], function(rows) {
    listed <- rows[compounds$in_refmet[rows]]
    if (length(listed) == 1) rows[compounds$term[rows] %in% compounds$term[listed]] else rows
  }))
}
