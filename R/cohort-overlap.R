#' Find the patients that two cohorts share
#'
#' A model's score on another cohort is too high if the two share patients. Public studies often do, under other ids.
#'
#' Each pair of samples is listed once, with the first of these that it is `matched_by`:
#' * `"sample"`: the same sample id.
#' * `"patient"`: the same patient id, or one's patient id is the other's sample id.
#' * `"barcode"`: TCGA barcodes that agree on their first 12 characters.
#' * `"profile"`: more shared alterations than chance explains, given how common each is and how many pairs were
#'   compared. This finds exomes, and later biopsies of a patient. A panel sample with a few mutations in commonly
#'   mutated genes cannot be told from a stranger's, and is not listed. Copy number alone is not enough. For
#'   abundances and other dense measurements, it is a technical replicate, as [split_cohort()] knows one.
#' * `"linked"`: other samples of the two patients match.
#'
#' Unrelated studies may both use ids such as `S1`: a low `similarity` shows that.
#'
#' @param a,b Cohorts of one kind.
#' @return A tibble of `sample_a`, `sample_b`, `patient_a`, `patient_b`, `matched_by` and `similarity`, which is the
#'   Jaccard index of the pair's mutated genes among those that both cohorts measured.
#' @examples
#' cohort <- example_cohort()
#' development <- cohort[1:200, ]
#' external <- cohort[196:400, ]
#' shared <- find_overlap(development, external)
#' shared
#' external[!rownames(external) %in% shared$sample_b, ]
#' @export
find_overlap <- function(a, b) {
  both <- cohorts_of_one_space(list(a, b), c("a", "b"), environment())
  a <- both[[1]]
  b <- both[[2]]
  x <- a$samples
  y <- b$samples
  tables <- lapply(list(a, b), alteration_table)
  profiles <- mutation_profiles(tables)
  found <- list(
    sample = equal_pairs(x$sample, y$sample),
    patient = rbind(
      equal_pairs(x$patient, y$patient), equal_pairs(x$sample, y$patient), equal_pairs(x$patient, y$sample)
    ),
    barcode = equal_pairs(tcga_patients(x), tcga_patients(y)),
    profile = rbind(if (!is.null(profiles)) similar_pairs(profiles, tables), repeated_across(a, b))
  )
  found$linked <- linked_pairs(do.call(rbind, found), x$patient, y$patient)
  pairs <- do.call(rbind, found)
  matched_by <- rep(names(found), vapply(found, NROW, 0L))
  first <- which(data.table::rowid(pairs[, 1], pairs[, 2]) == 1)
  first <- first[order(pairs[first, 1], pairs[first, 2])]
  i <- pairs[first, 1]
  j <- pairs[first, 2]
  tibble::tibble(
    sample_a = x$sample[i], sample_b = y$sample[j], patient_a = x$patient[i], patient_b = y$patient[j],
    matched_by = matched_by[first],
    similarity = if (is.null(profiles)) NA_real_ else as.double(Map(jaccard, profiles[[1]][i], profiles[[2]][j]))
  )
}

# A row for each pair of positions at which `x` and `y` are equal and not NA.
equal_pairs <- function(x, y) {
  keys <- unique(x[!is.na(x)])
  partners <- group_by_code(seq_along(y), match(y, keys), length(keys))[match(x, keys)]
  cbind(rep(seq_along(x), lengths(partners)), as.integer(unlist(partners)))
}

tcga_patients <- function(samples) {
  barcode <- function(ids) {
    ids <- toupper(chartr("._", "--", ids))
    ifelse(grepl("^TCGA-\\w{2}-\\w{4}(-|$)", ids), substr(ids, 1, 12), NA_character_)
  }
  data.table::fcoalesce(as.character(barcode(samples$sample)), as.character(barcode(samples$patient)))
}

linked_pairs <- function(pairs, x, y) {
  pairs <- pairs[data.table::rowid(x[pairs[, 1]], y[pairs[, 2]]) == 1, , drop = FALSE]
  left <- equal_pairs(x[pairs[, 1]], x)
  right <- equal_pairs(y[pairs[left[, 1], 2]], y)
  cbind(left[right[, 1], 2], right[, 2])
}
