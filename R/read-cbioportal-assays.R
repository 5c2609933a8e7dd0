# Which of a study's files are read.

# The kind of file behind each name that `assays` takes for DNA.
dna_files <- c(
  mutation = "mutations", mutations = "mutations", copy_number = "copy_number", cna = "copy_number",
  amplification = "copy_number", deletion = "copy_number"
)

# For each kind of file, the result of find_study_file(), or NULL if it is absent or not among the `assays`.
study_files <- function(study, meta, assays) {
  wanted <- wanted_assays(assays, study$call)
  skipped <- if (!is.null(assays)) setdiff(dna_files, dna_files[names(wanted)])
  found <- lapply(stats::setNames(nm = names(usual_study_files)), function(kind) {
    if (!kind %in% skipped) find_study_file(kind, study, meta, study$call)
  })
  lacks <- function(what) cli::cli_abort(paste0("The study {.val {study$label}} has ", what, "."), call = study$call)
  if (is.null(found$samples)) {
    lacks("no sample table, such as {.file data_clinical_sample.txt}")
  }
  has_dna <- length(unlist(found[dna_files])) > 0
  for (assay in intersect(names(measurement_patterns), names(wanted) %||% if (!has_dna) names(measurement_patterns))) {
    found[[assay]] <- find_measurements(assay, wanted[[assay]], study, meta)
  }
  absent <- Filter(function(assay) is.null(found[[c(dna_files, stats::setNames(nm = assay))[[assay]]]]), names(wanted))
  if (length(absent) > 0) {
    lacks(paste("no file of", prose_list(absent)))
  }
  if (length(unlist(found[c(dna_files, names(measurement_patterns))])) == 0) {
    lacks("neither mutations (a MAF) nor discrete copy number, and no expression, protein or methylation")
  }
  if (!has_dna) {
    found["panel_matrix"] <- list(NULL)
  }
  found
}

# A list, by assay, of the file that was named for it or else NA.
wanted_assays <- function(assays, call) {
  if (is.null(assays)) {
    return(NULL)
  }
  named <- is.character(assays) & rlang::names2(assays) != ""
  names <- ifelse(named, rlang::names2(assays), assays)
  if (length(assays) == 0 || !all(names %in% names(measurement_patterns) | (!named & names %in% names(dna_files)))) {
    known <- c("mutation", "copy_number", names(measurement_patterns)) # nolint: object_usage_linter.
    cli::cli_abort("{.arg assays} must be among {.val {known}}, not {.val {setdiff(names, known)}}.", call = call)
  }
  stats::setNames(as.list(ifelse(named, assays, NA)), names)
}

find_measurements <- function(assay, given, study, meta) {
  name <- measurement_files(assay, study, meta)[1]
  if (!is.na(given %||% NA)) {
    name <- study$names[match(plain_name(given), plain_name(study$names))]
    if (is.na(name)) {
      cli::cli_abort("The study {.val {study$label}} has no file {.file {given}}.", call = study$call)
    }
  }
  if (!is.na(name)) list(name = name, meta = meta$name[match(plain_name(name), plain_name(meta$data_filename))])
}

portal_types <- c(MRNA_EXPRESSION = "expression", PROTEIN_LEVEL = "protein", METHYLATION = "methylation")

# The study's files of one measurement, the best first. A file with no meta file is told by its name.
measurement_files <- function(assay, study, meta) {
  names <- study$names[!grepl("/", study$names, fixed = TRUE)]
  meta <- meta[match(plain_name(names), plain_name(meta$data_filename)), ]
  type <- toupper(data.table::fcoalesce(meta$generic_assay_type, meta$genetic_alteration_type))
  datatype <- toupper(meta$datatype)
  declared <- portal_types[type] %in% assay & !datatype %in% "DISCRETE"
  by_name <- is.na(type) & startsWith(tolower(names), "data_") & seq_along(names) %in% named_as(names, assay)
  # Micro-RNAs and phosphosites are declared as expression and protein are, and normal tissue is no sample of the study.
  usable <- (declared | by_name) & !grepl("mirna|microrna|phospho|normals|normal_samples\\.", names, ignore.case = TRUE)
  standardised <- datatype %in% "Z-SCORE" | grepl("z.?score", names, ignore.case = TRUE)
  names[usable][order(standardised[usable])]
}
