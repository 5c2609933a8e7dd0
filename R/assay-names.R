# What the names of assays and of their features say.

# The measurements of genes, with the words by which files and experiments name them.
measurement_patterns <- c(
  expression = "(?<![a-z])m?rna|expr|transcriptom|tpm|[fr]pkm", protein = "(?<!phospho)prote[io]|rppa",
  methylation = "methyl"
)

# The positions among `names` of those that hold this measurement. Z-scores, which were made with all samples, are last.
named_as <- function(names, assay) {
  at <- grep(measurement_patterns[[assay]], names, ignore.case = TRUE, perl = TRUE)
  at <- at[!grepl("mi(cro)?_?rna|phospho", names[at], ignore.case = TRUE)]
  at[order(grepl("z.?score", names[at], ignore.case = TRUE))]
}

# The first measurement that one of `names` speaks of, or NA.
measurement_named <- function(names) {
  Filter(function(assay) length(named_as(names, assay)) > 0, names(measurement_patterns))[1]
}

# Any name may stand for a measurement of genes, except one that is a slip away from a known name.
check_assay_names <- function(names, call = caller_env()) {
  known <- c(alteration_names, names(measurement_patterns), "abundance")
  if (length(names) == 0 || any(names %in% c("", NA)) || anyDuplicated(names)) {
    cli::cli_abort("Name the matrices, each once: {.or {.val {known}}}.", call = call)
  }
  for (name in grep("[0-9]$", setdiff(names, known), value = TRUE, invert = TRUE)) {
    meant <- known[utils::adist(tolower(name), known) <= 2]
    if (length(meant) > 0) {
      cli::cli_abort("There is no assay {.val {name}}. Did you mean {.val {meant[1]}}?", call = call)
    }
  }
  if ("abundance" %in% names && length(names) > 1) {
    cli::cli_abort(c(
      "Metabolites ({.val abundance}) and genes cannot be in one cohort.", i = "Make a cohort of each, and fit both."
    ), call = call)
  }
}

gene_id_patterns <- c(
  ENSEMBL = "^ENSG[0-9]{11}$", ENTREZID = "^[1-9][0-9]*$",
  UNIPROT = "^([OPQ][0-9][A-Z0-9]{3}[0-9]|[A-NR-Z][0-9]([A-Z][A-Z0-9]{2}[0-9]){1,2})$"
)

# The gene of a feature, without what follows it: a probe or antibody ("AKT1|pS473"), the others of a group ("A;B"),
# a version or the suffix of a repeat (".1"), or a protein's isoform ("P04637-2").
feature_gene <- function(features) {
  features <- iconv(enc2utf8(features), "UTF-8", "UTF-8", sub = "byte")
  genes <- sub("\\.[0-9]+$", "", sub("[|; ].*", "", sub("^(sp|tr)\\|", "", features)))
  sub("^([A-Z][0-9][A-Z0-9]{3,7}[0-9])-[0-9]+$", "\\1", genes)
}

# Large families and much-studied genes, after which no metabolite is named.
gene_stems <- paste0(
  "^((ZNF|SLC|RP[LS]|CYP|COL|CD[HK]?|CDKN|IL|C[CX]+[LR]|TMEM|KRT|MMP|FGFR?|MAPK?|PIK|AKT|STAT|BCL|BRCA|CASP|ERBB|SMAD|",
  "NOTCH|WNT|RAB|EIF|TP|JAK|ESR|GATA|KMT|ARID|IGF|SOX|HSP[AB]|ABC[A-G]|CCN[A-E]|FOX[A-P]|APO[A-C]|SERPIN[A-I])[0-9]|",
  "(EGFR|[KNH]RAS|BRAF|PTEN|MYC|RB1|APC|ATM|MTOR|GAPDH|ACTB|VEGFA|TNF|A1BG|A2M)$)"
)

# Whether most of these features are named as genes or proteins are. Bare numbers may be anything.
looks_like_genes <- function(features) {
  genes <- toupper(feature_gene(features))
  ids <- grepl("^ENS[A-Z]*[GTP][0-9]{11}$", genes) | grepl(gene_id_patterns[["UNIPROT"]], genes)
  symbols <- grepl("^[A-Z][A-Z0-9-]+$", genes)
  isTRUE(mean(ids) > 0.5 || (mean(symbols) > 0.8 && sum(grepl(gene_stems, genes)) >= max(2, length(genes) / 50)))
}
