# What instruments and libraries append to a name, bare or in brackets.
tag_words <- c(
  mode = "(hilic|rp|esi)?[-_ ]?(pos|neg)(itive|ative)?([-_ .]?[0-9]+)?|hilic|rplc|esi[-+]|M[-+](H|Na|K|NH4)[-+]?",
  silyl = "([NO][-,])*([0-9]+[-x ]?|mono|di|bis|tris?|tetra(kis)?|penta)?-?\\(?(TMS|TBDMS|trimethylsilyl)\\)?[0-9]?",
  oxime = "[0-9]? ?(MeOX|MOX|meto|methoxime|methyloxime)[0-9]?",
  peak = "NIST|major|minor|results|peak ?[0-9]+|(RT|RI)[-_ =:]?[0-9.]+"
)

without_tags <- function(names) {
  tag <- paste0("(", paste(tag_words, collapse = "|"), ")( (derivative|ester|ether))?")
  endings <- c(
    doubt = "\\s*\\(?\\*+\\)?", adduct = "[-_ ,;]*\\[[0-9]?M[-+][^]]*\\][0-9]?[-+]?",
    bracketed = paste0("[-_ ,;.]*[(\\[](", tag, "[ ,;]*)+[)\\]]"), bare = paste0("[-_ ,;.]+", tag)
  )
  pattern <- paste0("(?i)(?<=..)(", paste(endings, collapse = "|"), ")$")
  # read.csv() puts an X before a leading digit.
  names <- trimws(rewrite(names, "^X(?=[0-9]+[._]+.*[a-z]{3})"))
  names <- rewrite(names, "(?i)^(di|tri)peptide: *")
  # The Workbench's tables write a prime as ^.
  names <- chartr("`^", "''", names)
  open <- seq_along(names)
  while (length(open <- open[detect(names[open], pattern)]) > 0) {
    names[open] <- trimws(rewrite(names[open], pattern))
  }
  names
}

# "glucose 2", "glucose (2)" and "glucose.1" are peaks of glucose, but "coenzyme Q 10" is no peak of coenzyme Q.
without_peak_number <- function(names) {
  without_tags(rewrite(names, "(?<=[[:alnum:]]{3}|[)*])(([_.@]| +)[0-9]+(\\.[0-9]+)?| *[(\\[][0-9][)\\]])+$"))
}

# An internal standard is not the metabolite that it copies.
isotope_label <- paste(
  sep = "|", "13C|15N|18O|\\[(C13|N15|2H[0-9]*)\\]", "(?i:\\bi?std\\b|internal standard)|\\bIS\\b",
  "(?i:(?<!vitamin|glandin|triene|resolvin|protectin)[-_( ]d[0-9]{1,2}\\)?$)"
)

# Other ways to write the same name, as patterns with their replacements.
respellings <- list(
  # Index names put the parent first: "Butanoic acid, 2-hydroxy-", "glutathione (oxidized)".
  c("^(.+?)(?:, | (?=\\())([^ ]+-)$", "\\2\\1"),
  c("(?i)^(.+?)[ ,_(]+(oxidi[sz]ed|reduced)\\)?$", "\\2 \\1"),
  c("(?i)oxidised", "oxidized"),
  c("(?i)(?<![a-z0-9])a-(?=[a-z]{4})", "alpha-"),
  c("(?i)(?<![a-z0-9])b-(?=[a-z]{4})", "beta-"),
  c("(?i)(?<![a-z0-9])g-(?=[a-z]{4})", "gamma-"),
  c("(?i)bis(?=hydroxy|methyl|amino)", "di"),
  c("(?i)(?<=hydroxy)laur(?=ate|ic)", "dodecano"), c("(?i)(?<=hydroxy)myrist(?=ate|ic)", "tetradecano"),
  c("(?i)(?<=hydroxy)palmit(?=ate|ic)", "hexadecano"), c("(?i)(?<=hydroxy)stear(?=ate|ic)", "octadecano"),
  c("(?i)(?<=osine|idine)[- ]5'?-(?=(mono|di|tri)phosphate$)", " "),
  # Sugar phosphates by their initials. G3P is left out: it is glycerol's or glyceraldehyde's.
  c("(?i)^G(?=[16]P$)", "glucose "), c("(?i)^F(?=[16]P$)", "fructose "), c("(?i)^M(?=[16]P$)", "mannose "),
  c("(?i)^R(?=[15]P$)", "ribose "), c("(?i)^S(?=7P$)", "sedoheptulose "), c("(?i)^E(?=4P$)", "erythrose "),
  c("(?i)^([a-z]{4,})[- ]([0-9])-?P$", "\\1 \\2-phosphate"),
  c("(?i)(?<=[a-z]{4}in)$", "e")
)

respell <- function(names) {
  for (pair in respellings) {
    names <- rewrite(names, pair[1], pair[2])
  }
  names <- data.table::fcoalesce(unname(c(amino_acids, orn = "ornithine")[tolower(names)]), names)
  spell_dipeptides(names)
}

amino_acids <- c(
  ala = "alanine", arg = "arginine", asn = "asparagine", asp = "aspartate", cys = "cysteine", gln = "glutamine",
  glu = "glutamate", gly = "glycine", his = "histidine", ile = "isoleucine", leu = "leucine", lys = "lysine",
  met = "methionine", phe = "phenylalanine", pro = "proline", ser = "serine", thr = "threonine", trp = "tryptophan",
  tyr = "tyrosine", val = "valine"
)

residue_code <- paste0("(?:L-)?(", paste(names(amino_acids), collapse = "|"), ")")

is_peptide <- function(names) {
  detect(names, paste0("(?i)^", residue_code, "([- ]", residue_code, ")+$"))
}

# "gamma-Glu-Cys" is gamma-glutamylcysteine.
spell_dipeptides <- function(names) {
  pattern <- paste0("(?i)^((?:gamma|beta|N-acetyl)[- ])?", residue_code, "[- ]?", residue_code, "$")
  acyl <- replace(rewrite(amino_acids, "(ine|ate|an)$", "yl"), c(3, 5, 6), c("asparaginyl", "cysteinyl", "glutaminyl"))
  at <- which(detect(names, pattern))
  residue <- function(group) match(tolower(rewrite(names[at], pattern, group)), names(amino_acids))
  replace(names, at, paste0(rewrite(names[at], pattern, "\\1"), acyl[residue("\\2")], amino_acids[residue("\\3")]))
}
