# What a MultiAssayExperiment says of the samples of its `chosen` experiments: the `columns` of its colData, whose rows
# belong to `primaries`, and a `map` from sample to primary. `listed` are its sample ids, if it has any.
describe_experiments <- function(x, chosen) {
  table <- MultiAssayExperiment::colData(x)
  columns <- plain_columns(table)
  # cBioPortalData sets aside the rows of a patient's further samples.
  further <- S4Vectors::metadata(table)[["duplicated"]]
  if (!is.null(further)) {
    columns <- as.list(data.table::rbindlist(list(columns, plain_columns(further)), fill = TRUE))[names(columns)]
  }
  map <- plain_columns(MultiAssayExperiment::sampleMap(x))
  map <- lapply(map, function(column) as.character(column)[map$assay %in% chosen])
  listed <- as_id(columns[[find_name(names(columns), sample_id_names)]] %||% character())
  map$sample <- data.table::fcoalesce(
    listed[match_sample_ids(map$colname, listed)], sub("^(TCGA-\\w\\w-\\w{4}-\\d\\d).*", "\\1", map$colname)
  )
  # Experiments that name their columns each in its own way meet in the primary, if it has one column in each.
  if (length(chosen) > 1 && !anyDuplicated(map$sample) && !anyDuplicated(paste(map$assay, map$primary))) {
    map$sample <- map$primary
  }
  list(
    columns = columns, primaries = rownames(table), map = map, listed = if (any(map$sample %in% listed)) listed,
    metadata = S4Vectors::metadata(x), experiments = unname(chosen)
  )
}

# The sample ids of the column `names` of one experiment.
mapped_ids <- function(described, experiment, names) {
  map <- lapply(described$map, `[`, described$map$assay == experiment)
  data.table::fcoalesce(as.character(map$sample)[match(names, map$colname)], names)
}

# The colData of the samples `ids`. Where its rows are samples, a sample never takes the row of its patient's other one.
described_columns <- function(described, ids) {
  primary <- described$map$primary[match(ids, described$map$sample)]
  rows <- if (is.null(described$listed)) match(primary, described$primaries) else match(ids, described$listed)
  columns <- lapply(described$columns, `[`, rows)
  patient <- find_name(names(columns), patient_id_names)
  given <- if (is.na(patient)) NA_character_ else as_id(columns[[patient]])
  # A sample with no row shares the patient of the rows of its primary.
  known <- if (!is.na(patient)) as_id(described$columns[[patient]])[match(primary, described$primaries)]
  patients <- data.table::fcoalesce(rep_len(given, length(ids)), known %||% NA_character_, primary)
  c(list(patient = patients), columns[setdiff(seq_along(columns), patient)])
}
