# Lipid shorthand names a head group and counts its chains' carbons and double bonds, as in PC(34:2). That fixes the
# ClassyFire subclass but seldom the compound.

# Head groups as LIPID MAPS, HMDB, Biocrates and Metabolon abbreviate them, with their ChemOnt terms.
lipid_heads <- c(
  "Glycerophosphocholines" = "(l|lyso-?|g)?pc|((lyso)?phosphatidyl|glycerophospho)choline",
  "Glycerophosphoethanolamines" = "(l|lyso-?|g)?pe|((lyso)?phosphatidyl|glycerophospho)ethanolamine",
  "Glycerophosphoserines" = "(l|lyso-?|g)?ps|((lyso)?phosphatidyl|glycerophospho)serine",
  "Glycerophosphoinositols" = "(l|lyso-?|g)?pi|((lyso)?phosphatidyl|glycerophospho)inositol",
  "Glycerophosphoglycerols" = "(l|lyso-?|g)?pg|((lyso)?phosphatidyl|glycerophospho)glycerol",
  "Glycerophosphates" = "(l|lyso-?|g)?pa",
  "Glycerophosphoglycerophosphoglycerols" = "cl|cardiolipin",
  "Triradylcglycerols" = "ta?g|triacylglycerol|triglyceride",
  "Diradylglycerols" = "da?g|diacylglycerol",
  "Monoradylglycerols" = "ma?g|monoacylglycerol",
  "Phosphosphingolipids" = "sm|sphingomyelin|cerp",
  "Glycosphingolipids" = "(s?hex[23]?|glc|gal|lac)cer|g[mdb][123]",
  "Ceramides" = "cer|ceramide",
  "Steroid esters" = "ce|che|cholester(yl|ol) ester",
  "Fatty acid esters" = "car|ac|acar|(acyl-?|l-)?carnitine",
  "Fatty acids and conjugates" = "f?fa"
)

lipid_chains <- "[ _(-]*(\\(OH\\) ?)?(a[ae]? )?([OP]-|DC|[Cdtm])?[0-9]{1,2}[:_.][0-9]{1,2}(?![0-9])"

acyl_chain <- "(?i)oyl\\)?[- ]?(?=gp|glycerophospho|(l-)?carnitine|sphingom)"

match_lipid_classes <- function(names, dictionary) {
  matches <- no_matches(length(names))
  for (term in names(lipid_heads)) {
    head <- paste0("(", lipid_heads[[term]], ")")
    first <- detect(names, paste0("(?i)^", head, lipid_chains))
    last <- detect(names, paste0("(?i)^C?[0-9]+:[0-9]+[-_ ]", head, "( plasmalogen)?( [A-D])?$"))
    # Metabolon spells the chains out, and may repeat them in brackets.
    spelled <- detect(names, paste0(acyl_chain, head, "( ?\\(.*[0-9].*\\))?$"))
    matches$term[first | last | spelled] <- match(term, dictionary$chemont$name)
  }
  matches$term[!is.na(acylcarnitine_chain(names))] <- match("Fatty acid esters", dictionary$chemont$name)
  # ClassyFire sets the polyunsaturated acids of 18 carbons apart.
  linoleic <- detect(names, "(?i)^f?fa[ _(]*C?18[:_.][2-9]")
  matches$term[linoleic] <- match("Lineolic acids and derivatives", dictionary$chemont$name)
  matches$term[detect(names, isotope_label)] <- NA
  matches$how[!is.na(matches$term)] <- "class"
  matches
}

# The chain of "Carnitine-C12", "C12 carnitine" or "CAR(12:1)", with whatever qualifies it. NA for any other name.
acylcarnitine_chain <- function(names) {
  chain <- "([0-9]{1,2}(?:[:_.][0-9])?(?:[-_ ;(]*(?:OH|DC|M)\\)?)*)"
  data.table::fcoalesce(
    id_part(names, paste0("(?i)^(?:(?:acyl-?)?carnitine[-_ .(]*C|(?:a?car|ac)[-_ (]*C?(?=[0-9]+:))", chain, "\\)?$")),
    id_part(names, paste0("(?i)^C", chain, "[-_ .]*(?:acyl-?)?carnitine$"))
  )
}

chain_stems <- c(
  NA, "acet", "propion", NA, NA, "hexan", "heptan", "octan", "nonan", "decan", "undecan", "dodecan", "tridecan",
  "tetradecan", "pentadecan", "hexadecan", "heptadecan", "octadecan", "nonadecan", "eicosan", "heneicosan", "docosan",
  "tricosan", "tetracosan", "pentacosan", "hexacosan"
)

# The name of the saturated acylcarnitine or fatty acid that shorthand stands for, or NA. Chains of four and five
# carbons have none, since their branched isomers are as common as the straight ones.
straight_chain_names <- function(names) {
  stem <- function(chain) {
    stems <- chain_stems[as.integer(id_part(chain, "^([1-9][0-9]?)(?:[:_.]0)?\\)?$"))]
    rewrite(stems, "an$", "ano")
  }
  chain <- acylcarnitine_chain(names)
  acid <- stem(id_part(names, "(?i)^f?fa[ _(]*C?([0-9]+:0)\\)?$"))
  data.table::fcase(
    chain %in% "0", "carnitine",
    !is.na(stem(chain)), paste0(stem(chain), "ylcarnitine"),
    !is.na(acid), paste0(acid, "ic acid")
  )
}
