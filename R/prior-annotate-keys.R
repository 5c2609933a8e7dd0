# Keys are what is left of a name or an id once the ways of writing it are set aside.

# Names up to this long are abbreviations, in which letter case matters.
abbreviation_length <- 4

# Written as pairs, since R would translate names to the session's encoding.
ascii_spellings <- list(
  # NIST libraries keep Greek letters in a DOS code page, which shows as a-grave and a-acute in Latin-1.
  c("[\u03b1\u0391]|\u00e0(?=-)", "alpha"), c("[\u03b2\u0392\u00df]|\u00e1(?=-)", "beta"),
  c("[\u03b3\u0393]", "gamma"), c("[\u03b4\u0394\u2206]", "delta"), c("[\u03b5\u0395]", "epsilon"),
  c("[\u03c9\u03a9]", "omega"), c("\u03c0", "pi"), c("\u03c4", "tau"),
  c("[\u2032\u2019\u2018\u00b4]", "'"), c("\u2033", "''"), c("\u00b1", "+/-"), c("\u207a", "+"),
  c("[\u2010-\u2015\u2212]", "-"), c("[\u00a0\u2009\u202f]", " "), c("[\u200b\ufeff\u00ad]", ""),
  c("[^\\x01-\\x7f]", "?")
)

as_ascii <- function(names) {
  foreign <- grep("[^\\x01-\\x7f]", names, perl = TRUE, useBytes = TRUE)
  spelled <- iconv(enc2utf8(names[foreign]), "UTF-8", "UTF-8", sub = "?")
  for (pair in ascii_spellings) {
    spelled <- gsub(pair[1], pair[2], spelled, perl = TRUE)
  }
  replace(names, foreign, spelled)
}

rewrite <- function(names, pattern, replacement = "") {
  gsub(pattern, replacement, names, perl = TRUE)
}

detect <- function(names, pattern) {
  grepl(pattern, names, perl = TRUE)
}

initials <- c(a = "alpha", b = "beta", g = "gamma", p = "4")
same_words <- list(
  c("icacid", "ate"), c("propionate", "propanoate"), c("butyrate", "butanoate"), c("valerate", "pentanoate"),
  c("sulph", "sulf"), c("keto", "oxo")
)

compound_key <- function(names) {
  key <- tolower(as_ascii(names))
  initial <- which(substr(key, 2, 2) == "-" & substr(key, 1, 1) %in% names(initials))
  key[initial] <- paste0(initials[substr(key[initial], 1, 1)], substring(key[initial], 2))
  # Separators go, except that 1,2- is not 12-.
  key <- rewrite(key, "(?<=[0-9])[-_ .,()\\[\\]/]+(?=[0-9])", ";")
  key <- rewrite(key, "[-_ .,()\\[\\]{}]+")
  for (pair in same_words) {
    key <- gsub(pair[1], pair[2], key, fixed = TRUE)
  }
  # A prime tells the rings of a flavone apart, but people leave it off the sugar of a nucleoside.
  primed <- grep("'", key, fixed = TRUE)
  primed <- primed[detect(key[primed], "phosph|osine|idine|osyl|'d?[acgituxz][mdt]p$")]
  replace(key, primed, rewrite(rewrite(key[primed], "'(?=[0-9])", ";"), "'"))
}

anomer_mark <- "(?<![a-z0-9])(alpha|beta|[ab])-(?=[dl]-[a-z-]*(os[ae]|uron)|[a-z]+ose$)"
geometry_mark <- "(?i)(?<![a-z0-9])(\\(([0-9]*[ez],?)+\\)|cis|trans)(?=-)"
stereo_mark <- paste0(
  "(?i)", anomer_mark, "|(?<![a-z0-9])(",
  "(dl|d,l|d/l|[dl])(-(erythro|threo)(?=-[a-z]+(ic acid|ate)$))?(?=[-_.(])|^(dl|[dl]) |(sn|rac)(?=-)|^race|",
  "\\(([0-9]*[rs],?)+\\)|\\((\\+|-|\\+/?-)\\)",
  ")"
)

stereo_free_key <- function(names) {
  compound_key(rewrite(as_ascii(names), stereo_mark))
}

# "D", "L", "R" or "S" for a name that states exactly one of them, and otherwise "".
handedness <- function(names) {
  stated <- cbind(
    D = detect(names, "(?i)(?<![a-z0-9])d(?=[-_.(])|^d "), L = detect(names, "(?i)(?<![a-z0-9])l(?=[-_.(])|^l "),
    R = detect(names, "(?i)\\([0-9]*r\\)"), S = detect(names, "(?i)\\([0-9]*s\\)")
  )
  ifelse(rowSums(stated) == 1 & !detect(names, "(?i)d[,/]l"), colnames(stated)[max.col(stated, "first")], "")
}

# The key of a name without its leading position, as in 2-, N6- or beta-. NA if it has none.
position_free_key <- function(names) {
  names <- rewrite(as_ascii(names), stereo_mark)
  bare <- rewrite(names, "(?i)^-*((n?[0-9]+'?|[nosmp]|alpha|beta|gamma|delta)[-,])+|^a?symmetric ")
  replace(rep(NA_character_, length(names)), bare != names, compound_key(bare[bare != names]))
}

# HMDB lengthened its accessions from five digits to seven.
hmdb_key <- function(ids) {
  digits <- id_part(ids, "(?i)^HMDB[: _]?0*([0-9]{1,7})$")
  ifelse(is.na(digits), NA_character_, sprintf("HMDB%07d", as.integer(digits)))
}

number_key <- function(ids, prefix = "CHEBI") {
  id_part(ids, paste0("(?i)^(?:", prefix, "[:_. ]*)?0*([1-9][0-9]{0,8})(?:\\.0)?$"))
}

id_part <- function(ids, pattern) {
  ids <- id_text(ids)
  ifelse(detect(ids, pattern), rewrite(ids, pattern, "\\1"), NA_character_)
}

# as.character() would write the double 100000 as 1e+05.
id_text <- function(ids) {
  trimws(as_ascii(as_id(ids)))
}
