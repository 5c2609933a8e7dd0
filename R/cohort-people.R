# Samples of one person under other patient ids, which splits and folds must keep together all the same.

# The cohort with one `patient` for the samples that a barcode or a near-identical profile joins, and with a row of
# provenance for each of them.
with_people_joined <- function(cohort) {
  samples <- cohort$samples
  barcode <- tcga_patients(samples)
  found <- list(
    "TCGA barcode" = cbind(seq_along(barcode), match(barcode, barcode))[!is.na(barcode), , drop = FALSE],
    "near-identical profile" = rbind(repeated_in_dense_assays(cohort), repeated_alterations(cohort))
  )
  for (reason in names(found)) {
    before <- cohort$samples$patient
    patient <- joined_ids(before, found[[reason]])
    joined <- patient %in% patient[patient != before]
    cohort$samples$patient <- patient
    cohort$provenance <- bind_provenance(cohort$provenance, new_provenance(
      "sample", samples$sample[joined], "grouped", paste("one patient by", reason),
      feature = paste("patient", patient[joined])
    ))
  }
  cohort
}

# Ids that a chain of `pairs` of positions joins all become the first of them in sorted order.
joined_ids <- function(ids, pairs) {
  distinct <- sort(unique(ids), method = "radix")
  code <- match(ids, distinct)
  distinct[chain_leaders(length(distinct), code[pairs[, 1]], code[pairs[, 2]])[code]]
}

# A row for each pair of samples that are one specimen measured twice. It does not depend on the order of the cohort.
repeated_in_dense_assays <- function(cohort) {
  rows <- order(rownames(cohort), method = "radix")
  measured <- lapply(dense_assay_names(cohort), function(name) {
    x <- feature_matrix(cohort, name)[rows, order(colnames(cohort), method = "radix"), drop = FALSE]
    matrix(rows[repeated_measurements(x)], ncol = 2)
  })
  do.call(rbind, c(list(matrix(0L, 0, 2)), measured))
}

# Panels show a few common alterations, which strangers share too, so it takes both rare ones and most of them.
repeated_alterations <- function(cohort) {
  tables <- list(alteration_table(cohort))
  profiles <- mutation_profiles(tables)
  if (is.null(profiles)) {
    return(matrix(0L, 0, 2))
  }
  pairs <- similar_pairs(profiles, tables, false_pairs = 1e-3, least_share = 0.5)
  pairs[pairs[, 1] < pairs[, 2], , drop = FALSE]
}

# The pairs of a sample of `a` and one of `b` whose dense measurements repeat each other.
repeated_across <- function(a, b) {
  channels <- intersect(dense_assay_names(a), dense_assay_names(b))
  features <- sort(intersect(colnames(a), colnames(b)), method = "radix")
  pairs <- do.call(rbind, c(list(matrix(0L, 0, 2)), lapply(channels, function(name) {
    repeated_measurements(do.call(rbind, lapply(list(a, b), function(x) feature_matrix(x[, features], name))))
  })))
  pairs <- pairs[pairs[, 1] > nrow(a) & pairs[, 2] <= nrow(a), , drop = FALSE]
  cbind(pairs[, 2], pairs[, 1] - nrow(a))
}
