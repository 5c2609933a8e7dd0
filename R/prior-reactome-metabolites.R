read_metabolite_pathways <- function(files, release, call) {
  links <- read_resource(files$compounds, read_chebi_pathways, call)
  relations <- read_resource(files$relations, read_human_relations, call)
  links <- links[links$term %in% unlist(relations), ]
  # The file lists a compound under every pathway above it, so a pathway that it omits has none.
  relations <- relations[relations$parent %in% links$term & relations$child %in% links$term, ]
  members <- distinct_rows(list(term = links$term, feature = paste0("CHEBI:", links$chebi)))
  new_hierarchy(paste("Reactome", release), members, relations, stats::setNames(links$label, links$term), hgnc = FALSE)
}

# Six columns with no header: ChEBI id, pathway, address, pathway name, evidence code and species.
read_chebi_pathways <- function(file) {
  links <- read_public_table(file, c(chebi = 1, term = 2, label = 4, species = 6), header = FALSE)
  human <- links$species == "Homo sapiens"
  stopifnot("It lists no human pathway." = any(human))
  tibble::tibble(chebi = links$chebi[human], term = links$term[human], label = trimws(links$label[human]))
}

metabolite_reactome_files <- c(compounds = "ChEBI2Reactome_All_Levels.txt", relations = "ReactomePathwaysRelation.txt")

metabolite_reactome_resources <- function(release, call = caller_env()) {
  stored <- stored_reactome_releases(metabolite_reactome_files)
  check_reactome_release(release, union("2024-09", stored), "metabolites", call)
  path <- reactome_paths(release, metabolite_reactome_files, missing_as = ".gz")
  list(
    compounds = new_resource(
      path[["compounds"]],
      github_file(
        "cwieder/MetaNetworkIntegration", "17b9fd63c948da5fd754c65003f9308e33a89070",
        "Reactome_Homo_sapiens_pathways_ChEBI_R90.gmt"
      ),
      4e6, NA, "Reactome, CC0.", store_chebi_pathways
    ),
    relations = new_resource(
      path[["relations"]],
      github_file(
        "InfectionMedicineProteomics/BINN", "8bf4c33f67b6a2a8d8e196db10d65c1dc35990a3",
        "binn/data/downloads/reactome_pathways_relation_2025_01_14.txt"
      ),
      607181, "e9a6ae352083f03a9ff27759a7fc25750e6004a1d8e5c22deaa307d103e6978b", "Reactome, CC0.", store_gzipped
    )
  )
}

# The public copy of release 90 is a GMT file with each pathway's id before its name. It is stored in Reactome's layout.
store_chebi_pathways <- function(download, file) {
  sets <- read_gmt(download, id_column = 1)
  links <- sets$members
  stopifnot("It is not a table of pathways and ChEBI ids." = all(startsWith(links$term, "R-HSA-")))
  address <- paste0("https://reactome.org/PathwayBrowser/#/", links$term)
  rows <- paste(links$feature, links$term, address, sets$labels[links$term], NA, "Homo sapiens", sep = "\t")
  writeLines(rows, withr::local_connection(gzfile(file, "wb")), useBytes = TRUE)
}
