# A data folder with a dictionary of a few compounds, in the layouts of the public files.
local_small_dictionary <- function(env = parent.frame()) {
  folder <- local_empty_data_folder(env) # nolint: object_usage_linter.
  store <- function(path, write) {
    file <- file.path(folder, path)
    dir.create(dirname(file), recursive = TRUE, showWarnings = FALSE)
    write(file)
  }
  files <- compound_resources()
  tables <- small_compound_tables()
  for (name in names(tables)) {
    table <- tables[[name]]
    store(files[[name]]$path, function(file) save(table, file = file))
  }
  store(files$chemont$path, function(file) write_gz(small_chemont(), file))
  store(files$conjugates$path, function(file) {
    write_gz(c("chebi_id\trelated_chebi_id", "11\t12", "13\t12", "21\t22"), file)
  })
  reactome <- metabolite_reactome_resources("2024-09")
  store(reactome$relations$path, function(file) {
    write_gz(c("R-HSA-1\tR-HSA-2", "R-HSA-1\tR-HSA-3", "R-HSA-3\tR-HSA-4", "R-MMU-1\tR-MMU-2"), file)
  })
  store(reactome$compounds$path, function(file) write_gz(small_pathways(), file))
  folder
}

write_gz <- function(lines, file) {
  writeLines(lines, withr::local_connection(gzfile(file, "wb")))
}

# The ids are made up.
small_compound_tables <- function() {
  compounds <- utils::read.table(sep = "|", header = TRUE, strip.white = TRUE, na.strings = "", quote = "", text = "
    name                  | chebi | term               | synonyms
    Citric acid           | 11    | Hydroxy acids      | Anhydrocitric acid
    L-Alanine             | 21    | Amino acids        | Ala;D-Alanine;A
    beta-Alanine          | 31    | Amino acids        | 3-Aminopropanoic acid
    L-Leucine             | 41    | Amino acids        |
    L-Isoleucine          | 51    | Amino acids        |
    1-Methylhistidine     | 61    | Amino acids        | Methylhistidine
    3-Methylhistidine     | 71    | Amino acids        |
    Oxoglutaric acid      | 81    | Carboxylic acids   | alpha-Ketoglutaric acid
    Hexanoylcarnitine     | 91    | Fatty acid esters  | Hexanoate
    L-Glutamic acid       | 101   | Amino acids        |
    D-Glutamic acid       | 111   | Amino acids        | Glutamate
    Glutathione           | 121   | Amino acids        | GSH
    Oxidized glutathione  | 131   | Amino acids        | GSSG
    Fumaric acid          | 141   | Hydroxy acids      | (E)-Butenedioic acid
    Maleic acid           | 151   | Hydroxy acids      | (Z)-Butenedioic acid;Butenedioic acid
  ")
  row <- seq_len(nrow(compounds))
  hmdb <- sprintf("HMDB%07d", row)
  kegg <- sprintf("C%05d", row)
  synonyms <- strsplit(compounds$synonyms, ";")
  at <- rep(row, lengths(synonyms))
  pairs <- data.frame(from = hmdb, to = compounds$term)
  list(
    names = data.frame(hmdb, name = compounds$name, kegg, pubchem = row * 100000L),
    classes = list(pairData = list(
      compound_super_class = pairs[0, ], compound_class = pairs[8, ], compound_sub_class = pairs[-8, ]
    )),
    synonyms = data.frame(
      hmdb_id = hmdb[at], name = compounds$name[at], synonym = unlist(synonyms), pubchem_id = at * 100000L,
      chebi_id = compounds$chebi[at], kegg_id = kegg[at]
    ),
    refmet = data.frame(
      CURRENT_REFMET_NAME = c("Leucine", "Isoleucine"), refmet_name = c("Leucine", "Isoleucine"),
      metabolite_name = c("leucine", "isoleucine"), is_standard = 0, formula = "C6H13NO2", pubchem_cid = NA_integer_,
      kegg_id = NA_character_, inchi_key = c("AAAAAAAAAAAAAA-BBBBBBBBBB-N", NA), hmdb_id = hmdb[4:5], chebi_id = NA
    )
  )
}

small_chemont <- function() {
  parents <- c(
    "Chemical entities" = NA, "Organic compounds" = 1, Acids = 2, Lipids = 2, "Carboxylic acids" = 3,
    "Amino acids" = 5, "Hydroxy acids" = 5, "Fatty Acyls" = 4, "Fatty acid esters" = 8, Glycerophospholipids = 4,
    Glycerophosphocholines = 10, "Acyl carnitines" = 9
  )
  is_a <- ifelse(is.na(parents), "", sprintf("is_a: CHEMONTID:%07d ! parent", parents))
  stanzas <- rbind("[Term]", sprintf("id: CHEMONTID:%07d", seq_along(parents)), paste("name:", names(parents)), is_a)
  c("format-version: 1.2", stanzas)
}

small_pathways <- function() {
  paste(
    c(13, 22, 41, 999, 13, 22, 41, 999, 41, 51), c(paste0("R-HSA-", c(1, 1, 1, 1, 2, 3, 3, 3, 4)), "R-MMU-2"), "url",
    c(rep("Metabolism", 4), "TCA cycle", rep("Amino acids", 3), "Leucine's fate", "Mouse"), "TAS",
    rep(c("Homo sapiens", "Mus musculus"), c(9, 1)),
    sep = "\t"
  )
}

# `...` are further columns of the feature table.
named_cohort <- function(names, ...) {
  cohort <- as_cohort(matrix(1, 2, length(names), dimnames = list(NULL, names)))
  cohort$features <- tibble::tibble(feature = names, ...)
  cohort
}

annotation_of <- function(names, ..., corrections = NULL) {
  feature_table(annotate_metabolites(named_cohort(names, ...), corrections, quiet = TRUE))
}
