usual_study_files <- list(
  samples = c("data_clinical_sample.txt", "data_bcr_clinical_data_sample.txt", "data_clinical.txt"),
  patients = c("data_clinical_patient.txt", "data_bcr_clinical_data_patient.txt"),
  mutations = c("data_mutations.txt", "data_mutations_extended.txt", "data_mutations_mskcc.txt"),
  copy_number = "data_cna.txt",
  panel_matrix = c("data_gene_panel_matrix.txt", "data_gene_matrix.txt")
)

# The `key: value` lines of a meta file, case list or panel definition, as a named vector.
read_fields <- function(file) {
  lines <- gsub("^[\\s\"]+|[\\s\";,]+$", "", text_lines(file, 1000), perl = TRUE)
  lines <- lines[grepl("^\\w+\\s*:", lines)]
  colon <- regexpr(":", lines, fixed = TRUE)
  values <- sub("^[\\s\"]+", "", substr(lines, colon + 1, nchar(lines)), perl = TRUE)
  stats::setNames(values, tolower(trimws(substr(lines, 1, colon - 1))))
}

# A field that lists ids or genes. Tabs separate them, unless the file was saved with another delimiter.
split_field <- function(value) {
  separator <- if (grepl("\t", value, fixed = TRUE)) "\t" else "[[:space:],;]+"
  items <- gsub("^[\\s\"]+|[\\s\"]+$", "", strsplit(value, separator)[[1]], perl = TRUE)
  items[!is.na(items) & nzchar(items)]
}

# A row for each of the files `names`, with the fields `keys`. Which of them matter is not known before they are read,
# so one that cannot be read is passed over unless its name matches `vital`.
read_field_table <- function(names, keys, open, vital) {
  fields <- lapply(names, function(name) {
    tryCatch(read_fields(open(name))[keys], rlang_error = function(problem) {
      if (grepl(vital, name, ignore.case = TRUE)) stop(problem) else rep(NA_character_, length(keys))
    })
  })
  table <- matrix(as.character(unlist(fields)), length(names), length(keys), byrow = TRUE, list(NULL, keys))
  tibble::as_tibble(cbind(table, name = names))
}

read_meta_files <- function(study, open) {
  names <- study$names[!grepl("/", study$names, fixed = TRUE) & is_meta_file(study$names)]
  keys <- c(
    "cancer_study_identifier", "genetic_alteration_type", "datatype", "stable_id", "data_filename", "gene_panel",
    "generic_assay_type"
  )
  meta <- read_field_table(names, keys, open, vital = "^meta_(mutations(_extended)?|cna|clinical_samples?)\\.txt")
  meta$data_filename <- sub("^\\./", "", meta$data_filename)
  type <- toupper(meta$genetic_alteration_type)
  kinds <- c(
    SAMPLE_ATTRIBUTES = "samples", MIXED_ATTRIBUTES = "samples", CLINICAL = "samples", PATIENT_ATTRIBUTES = "patients",
    MAF = "mutations", DISCRETE = "copy_number", DISCRETE_LONG = "copy_number", GENE_PANEL_MATRIX = "panel_matrix"
  )
  meta$kind <- unname(kinds[toupper(meta$datatype)])
  other <- type %in% "MUTATION_UNCALLED" | (meta$kind %in% "copy_number" & !type %in% "COPY_NUMBER_ALTERATION")
  meta$kind[other | is.na(meta$data_filename)] <- NA
  preference <- match(tolower(meta$stable_id), c("mutations", "cna", "gistic"))
  meta[order(preference, match(toupper(meta$datatype), names(kinds)), !endsWith(plain_name(meta$name), ".txt")), ]
}

# The `name` of the study's file of one kind, with its `meta` file and that one's `stable_id` and `gene_panel`; or NULL.
find_study_file <- function(kind, study, meta, call) {
  present <- function(names) {
    found <- c(intersect(names, study$names), study$names[match(plain_name(names), plain_name(study$names))])
    found[!is.na(found)][1]
  }
  claim <- meta[match(kind, meta$kind), ]
  if (is.na(claim$name)) {
    unclaimed <- setdiff(usual_study_files[[kind]], plain_name(meta$data_filename))
    name <- stats::na.omit(vapply(unclaimed, present, "", USE.NAMES = FALSE))[1]
  } else if (is.na(name <- present(claim$data_filename))) {
    cli::cli_abort("{.file {claim$name}} names {.file {claim$data_filename}}, which the study lacks.", call = call)
  }
  if (!is.na(name)) list(name = name, meta = claim$name, stable_id = claim$stable_id, gene_panel = claim$gene_panel)
}

# The `ids` on the study's case lists of one kind, and those lists' `names`. `ids` is NULL if there is no such list.
read_case_list <- function(study, open, suffix = "_sequenced", category = "all_cases_with_mutation_data") {
  names <- study$names[startsWith(tolower(study$names), "case_lists/")]
  lists <- read_field_table(names, c("stable_id", "case_list_category", "case_list_ids"), open, vital = suffix)
  lists <- lists[which(endsWith(tolower(lists$stable_id), suffix) | tolower(lists$case_list_category) == category), ]
  ids <- Map(function(value, name) {
    check_decoded(value, open(name), "a sample id")
    split_field(value)
  }, lists$case_list_ids, lists$name)
  list(ids = unlist(ids, use.names = FALSE), names = lists$name)
}
