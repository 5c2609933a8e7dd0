# The public files behind the compound dictionary. HMDB and ClassyFire publish several gigabytes of XML, so their tables
# come from the compact copies in three R packages, each at a fixed commit.
compound_resources <- function() {
  hmdb <- "commercial use or redistribution needs the Wishart lab's permission."
  copy <- function(name, url, bytes, sha256, ...) {
    new_resource(file.path("priors", "compounds", name), url, bytes, sha256, paste(...))
  }
  list(
    names = copy(
      "metabox2_compound_databox.rda",
      github_file("kwanjeeraw/metabox2", "93e810680a101e76a23555205acdf75ade882cd9", "data/compound_databox.rda"),
      1189641, "762a76582ac713baa92e894e575ba4970faaf46780f0302851693f6a9fdda35a",
      "HMDB names, via metabox2 (GPL >= 3):", hmdb
    ),
    classes = copy(
      "metabox2_chemclass_databox.rda",
      github_file("kwanjeeraw/metabox2", "32e82165cbb9bcbc8dd86a0e7738c45c7dafa770", "data/chemclass_databox.rda"),
      2362630, "15df4f1af61fdfa038e57471f28c39de08084c444fc249638b34ead66cd4381f",
      "ClassyFire classes of HMDB compounds, via metabox2 (GPL >= 3):", hmdb
    ),
    synonyms = copy(
      "lilikoi_data.metaboAnalyst.rda",
      github_file("lanagarmire/lilikoi", "baf70309e468b951078695e87e506fd035a19350", "data/data.metaboAnalyst.rda"),
      1382425, "8d7d2195770b49138f9067eaa036527ffb8f00592216a1edbcfa0b17468712fd",
      "HMDB synonyms from MetaboAnalyst, via lilikoi (GPL-2):", hmdb
    ),
    refmet = copy(
      "motrpac_refmet_dictionary.rda",
      github_file(
        "MoTrPAC/MotrpacBicQC", "61f227aba46953f50fad6100ecbae9e20acfb968", "data/metabolomics_data_dictionary.rda"
      ),
      65804, "db68e408b80c2568b5ded2e5a42d27114c32bdd4ce3f8caf86b6fcdb693e2a89",
      "RefMet names (Metabolomics Workbench; no licence stated), via MotrpacBicQC (MIT)."
    ),
    chemont = new_resource(
      "priors/chemont/ChemOnt_2_1.obo.gz",
      github_file("stuchalk/cjld", "6479b3a09c4dd23771eefa83fe9b1286d516e62e", "ChemOnt_2_1.obo"),
      2032131, "8616a6ecb96c8aeb204739a4de045cd290eab9a0e164d0ceaa5d888d0751fe22",
      paste("ClassyFire's ChemOnt 2.1 (Djoumbou Feunang et al.):", hmdb), store_gzipped
    ),
    conjugates = chebi_resource("chebi_conjugate_tautomer.tsv.gz", "relation.tsv.gz", 2.7e6, store_conjugates)
  )
}

# ChEBI replaces its files every month, so they have no checksum.
chebi_resource <- function(name, file, bytes, prepare = file.rename) {
  url <- paste0("https://ftp.ebi.ac.uk/pub/databases/chebi/flat_files/", file)
  new_resource(file.path("priors", "compounds", name), url, bytes, NA, "ChEBI (EMBL-EBI), CC BY 4.0.", prepare)
}

store_conjugates <- function(download, file) {
  listing <- chebi_resource("chebi_relation_type.tsv.gz", "relation_type.tsv.gz", NA)
  types <- read_resource(listing, function(file) read_public_table(file, c("id", "code")))
  wanted <- types$id[types$code %in% c("is_conjugate_acid_of", "is_conjugate_base_of", "is_tautomer_of")]
  links <- read_public_table(download, c("relation_type_id", "init_id", "final_id"))
  links <- links[links$relation_type_id %in% wanted, ]
  if (nrow(links) == 0) {
    cli::cli_abort("The file links no conjugates or tautomers: ChEBI's layout may have changed.", call = NULL)
  }
  store_table(list(chebi_id = links$init_id, related_chebi_id = links$final_id), file)
}

# ChemOnt's superclasses, classes and subclasses: `id`, `name`, `parent`, and each term's lineage by name.
read_chemont <- function(file) {
  lines <- readLines(file, encoding = "UTF-8")
  stanza <- cumsum(startsWith(lines, "["))
  field <- function(tag) {
    at <- which(startsWith(lines, tag))
    substring(lines[at], nchar(tag) + 1)[match(stanza[lines == "[Term]"], stanza[at])]
  }
  terms <- tibble::tibble(id = field("id: "), name = field("name: "), parent = sub(" .*", "", field("is_a: ")))
  terms[lineage_columns] <- NA_character_
  parent <- match(terms$parent, terms$id)
  # The root's children are the kingdoms.
  level <- which(parent %in% which(is.na(parent)))
  for (rank in lineage_columns) {
    level <- which(parent %in% level)
    terms[level, lineage_columns] <- terms[parent[level], lineage_columns]
    terms[[rank]][level] <- terms$name[level]
  }
  terms[!is.na(terms$superclass), ]
}

lineage_columns <- c("superclass", "class", "subclass")
