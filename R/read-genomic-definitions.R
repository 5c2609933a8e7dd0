# The definitions of gene panels: a study's own, the user's, and cBioPortal's public list.

# The panels of the pinned list, so that it is downloaded only for data that name one of them.
public_panel_ids <- c(
  paste0("IMPACT", c(230, 279, 300, 341, 410, 468, 505)), paste0("MYB-IMPACT", c(341, 410, 468)),
  paste0("IMPACT-HEME-", c(400, 468, "HS")), paste0("ARCHER-", c("HEME-CV1", "SOLID-CV1", "SOLID-CV4")),
  paste0("DFCI-ONCOPANEL-", c(1:3, 3.1)), paste0("glioma_dfci_2020_DFCI-ONCOPANEL-", 1:3), paste0("bait_v", 3:5),
  paste0("FMI-", c("D2", "R2", "T4b", "T5a", "T7")), paste0("glioma_mskcc_2019_fmi_t", c(5, 7)),
  paste0("prad_mskcc_", c("sanger", "sequenom", "sequenom_sanger")),
  "ACCESS129", "ACYC_FMI_27", "Agilent", "AmpliSeq", "Bait_UCSF500", "bcc_unige_2016_cancer_panel", "ctDx_lung_panel",
  "DFCI_504", "FoundationOne", "gbm_tcga_pub_cancer_panel", "grail_cfdna_508", "GUARDANT_73", "HemePACT_v3",
  "MDAnderson_T200", "MDSIWG152", "METABRIC_173", "MSKCC_BLCA_15", "NOVARTIS_BROAD_1651", "NSCLC_UNITO_2016_PANEL",
  "Papaemmanuil_NEJM_2016_MDS_2013_panel", "rbl_cfdna_msk_2020_panel", "RDTB49", "RDTS30", "RMG", "sarc_mskcc_panel",
  "sarcoma_msk_2022_panel", "TERT-FMI-T7", "UCLA_1202", "WUSTL-DFCI_623"
)

# The list's spelling of each of `ids`, or NA. AACR GENIE puts the centre first, as in MSK-IMPACT468.
public_panel_id <- function(ids) {
  public_panel_ids[match(sub("^msk(?=impact|access)", "", role_key(ids), perl = TRUE), role_key(public_panel_ids))]
}

public_panels_resource <- function() {
  new_resource(
    "priors/gene_panels/gene-panels.json.gz",
    github_file(
      "cBioPortal/datahub", "165bd77077b03038f9c2ee104959eb474770b2a9", ".circleci/portalinfo/gene-panels.json"
    ),
    1943021, "371493e41b0d187005c94cf3b36f19b73cd04af1ec5e2700ad003cd25c7f256c",
    "The gene panels of cBioPortal's datahub, under the ODbL.", store_gzipped
  )
}

public_panels <- function(call) {
  resource <- public_panels_resource()
  prepared_once("panels", list(resource), read_resource(resource, function(file) {
    panels <- jsonlite::parse_json(gzfile(file))
    genes <- lapply(panels, function(panel) vapply(panel$genes, `[[`, "", "hugoGeneSymbol"))
    stats::setNames(genes, vapply(panels, `[[`, "", "genePanelId"))
  }, call))
}

# The files in which a study defines its panels.
study_panel_files <- function(study) {
  names <- grep("gene_panel(?!_matrix)", study$names, ignore.case = TRUE, perl = TRUE, value = TRUE)
  own <- read_field_table(names, c("stable_id", "gene_list"), study$open, vital = "^data_gene_panel_.*\\.txt")
  lapply(stats::na.omit(own)$name, study$open)
}

read_panel_definition <- function(file) {
  fields <- read_fields(file)[c("stable_id", "gene_list")]
  if (anyNA(fields)) {
    abort_file(file, "is no panel definition: it needs a {.field stable_id} and a {.field gene_list} line.")
  }
  check_decoded(fields, file, "a gene's name")
  stats::setNames(list(split_field(fields[[2]])), fields[[1]])
}

# The argument `panels` as the `genes` of each panel that it defines, the `files` that do so, and the `ids` it names.
given_panels <- function(panels, encoding, call) {
  if (is.list(panels) && rlang::is_named(panels) && all(vapply(panels, is.character, TRUE))) {
    return(list(genes = as.list(panels)))
  }
  if (!is.null(panels) && (!is.character(panels) || anyNA(panels))) {
    cli::cli_abort("{.arg panels} must be ids of panels, paths of definitions, or a named list of genes.", call = call)
  }
  ids <- setdiff(panels, Filter(file.exists, panels))
  unknown <- ids[is.na(public_panel_id(ids))]
  if (length(unknown) > 0) {
    cli::cli_abort(c(
      "{.arg panels} has {.val {first_few(unknown)}}, which is no file and no panel of cBioPortal's list.",
      i = "Give a panel's genes as {.code list(name = genes)}. The list has {.val {first_few(public_panel_ids, 7)}}."
    ), call = call)
  }
  files <- lapply(setdiff(panels, ids), text_file, encoding, call = call, scope = call)
  list(genes = unlist(lapply(files, read_panel_definition), recursive = FALSE), files = files, ids = ids)
}

# The `inputs` of genomic_cohort() with the `definitions` of their panels: those in the study's `files`, then the
# user's, then the public ones.
with_definitions <- function(inputs, panels = NULL, files = list(), encoding = "UTF-8", call) {
  given <- given_panels(panels, encoding, call)
  inputs$assigned <- with_default_panel(inputs$assigned, given, call)
  genes <- c(unlist(lapply(files, read_panel_definition), recursive = FALSE), given$genes)
  used <- setdiff(as.character(unlist(lapply(inputs$assigned, function(one) c(one$panel, one$otherwise)))), NA)
  wanted <- setdiff(used[!is.na(public_panel_id(used))], names(genes))
  public <- if (length(wanted) > 0) public_panels_if_at_hand(wanted, length(given$ids) > 0, call)
  if (!is.null(public)) {
    # The whole list stays, so that which genes no panel lists does not turn on the other samples' panels.
    genes <- c(genes, stats::setNames(public[public_panel_id(wanted)], wanted), public)
  }
  path <- if (!is.null(public)) public_panels_resource()$path
  inputs$provenance <- bind_provenance(
    inputs$provenance, text_provenance(given$files),
    if (!is.null(path)) file_provenance(file.path(data_folder(), path), path, "definitions of gene panels")
  )
  replace(inputs, "definitions", list(genes))
}

# A study on this machine can be read with no network, unless the user asked for one of the list's panels.
public_panels_if_at_hand <- function(wanted, required, call) {
  tryCatch(public_panels(call), rlang_error = function(problem) {
    if (required || file.exists(file.path(data_folder(), public_panels_resource()$path))) {
      stop(problem)
    }
    cli::cli_warn("The genes of {.val {wanted}} are not known, and a fit will have to infer them.", parent = problem)
    NULL
  })
}

# Copy number from a panel has few genes. A larger table is from another assay, which the panel must not mask.
with_default_panel <- function(assigned, given, call) {
  ids <- c(given$ids, names(given$genes))
  if (length(assigned) == 0 && length(ids) > 1) {
    cli::cli_abort("{.arg panels} has {length(ids)} panels, and nothing says which sample has which.", call = call)
  }
  if (length(assigned) == 0 && length(ids) == 1) {
    list(mutations = list(panel = ids), copy_number = list(panel = ids, if_targeted = TRUE))
  } else if (length(ids) == 1) {
    lapply(assigned, c, otherwise = given$ids)
  } else {
    assigned
  }
}
