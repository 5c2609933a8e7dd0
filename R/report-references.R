prior_sources <- function(name) {
  known <- c("Reactome", "TRRUST", "DoRothEA", "ClassyFire", "STRING")
  tolower(known[vapply(known, grepl, TRUE, name, fixed = TRUE)])
}

# A function that gives the citation of some `keys`, and with no argument the references of all that it has given.
new_citer <- function() {
  file <- system.file("report", "references.tsv", package = "tfgatenet", mustWork = TRUE)
  references <- utils::read.delim(file, colClasses = "character", quote = "", encoding = "UTF-8")
  cited <- character()
  function(keys) {
    if (missing(keys)) {
      return(references[references$key %in% cited, ])
    }
    cited <<- c(cited, keys)
    if (length(keys) > 0) paste0("(", paste(references$cited_as[match(keys, references$key)], collapse = "; "), ")")
  }
}

reference_section <- function(references) {
  tag("ul", class = "references", Map(function(text, doi, terms) {
    link <- if (nzchar(doi)) tag("a", href = paste0("https://doi.org/", doi), paste0("doi:", doi))
    tag("li", paste0(text, if (nzchar(doi)) " "), link, if (nzchar(terms)) tag("em", paste0(" ", terms)))
  }, references$reference, references$doi, references$terms))
}

# Sentences on whose data these are, as far as the cohort's files and studies show.
data_credit <- function(cohort, cite) {
  records <- provenance(cohort)
  files <- records$id[records$action == "read"]
  from_portal <- sub("^input of ", "", grep("^input of ", records$reason, value = TRUE))
  extracts <- from_portal %in% c("prad_tcga_derived", "prad_su2c_2019_derived")
  workbench <- unique(grep("^ST[0-9]{6}$", cohort$samples$study, value = TRUE))
  c(
    if (any(startsWith(files, "pnet_prostate/"))) {
      paste0("The tumours are those prepared for P-NET ", cite(c("armenia", "pnet")), ", reported as AGPL-3.0.")
    },
    if (any(startsWith(files, "gastric/"))) paste0("The data are from a study of gastric cancer ", cite("chen"), "."),
    if (length(workbench) > 0) {
      paste0("Credit for ", prose_list(workbench), " goes to the depositors at the Metabolomics Workbench.")
    },
    if (any(extracts)) {
      "The data are TCGA's and SU2C/PCF's, as extracted from curatedPCaData (CC BY 4.0) and TCGAmutations (MIT)."
    },
    if (!all(extracts)) {
      paste(
        "The files had the layout of cBioPortal, whose public studies are their producers' work, under the ODbL unless",
        "their licence says otherwise."
      )
    },
    if (any(startsWith(vapply(cohort$priors, `[[`, "", "name"), "Simulated"))) "The data were simulated."
  )
}
