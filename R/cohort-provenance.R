#' Account for what was read
#'
#' Lists the files behind a cohort, and everything that was dropped or changed on the way from them: by a reader, by
#' [bind_cohorts()] or by subsetting. Printing a cohort gives the totals. It also lists the samples that every split
#' will treat as one patient, for their barcode or profile (see [split_cohort()]), with that patient in `feature`.
#'
#' @param cohort A cohort.
#' @return A tibble with a row for each file that was read, and for each item that was dropped or changed:
#' * `item`: `"file"`, `"sample"`, `"feature"` or `"record"`, which is a row or cell of a file.
#' * `id`: the item's name. For a record it is the sample's, and `feature` names the gene or metabolite.
#' * `action`: `"read"`, `"dropped"`, `"changed"` or `"grouped"` with its patient's other samples, and the `reason`.
#' * `file` and `line`: where the item stands, if known.
#' * `checksum`: a file's MD5 sum, as [tools::md5sum()] gives it.
#' @examples
#' cohort <- read_cbioportal(system.file("extdata", "simulated_study", package = "tfgatenet"))
#' provenance(cohort)
#' @export
provenance <- function(cohort) {
  cohort <- checked_cohort(cohort)
  with_people_joined(cohort)$provenance
}

# One row for each `id`; the other arguments are recycled.
new_provenance <- function(item = character(), id = character(), action = character(), reason = character(),
                           feature = NA, file = NA, line = NA, checksum = NA) {
  text <- function(x) rep_len(as.character(x), length(id))
  tibble::new_tibble(list(
    item = text(item), id = text(id), action = text(action), reason = text(reason), feature = text(feature),
    file = text(file), line = rep_len(as.integer(line), length(id)), checksum = text(checksum)
  ), nrow = length(id))
}

file_provenance <- function(paths, names = basename(paths), reason = "input") {
  new_provenance("file", names, "read", reason, file = names, checksum = tools::md5sum(paths))
}

resource_provenance <- function(resources) {
  paths <- vapply(resources, `[[`, "", "path")
  file_provenance(file.path(data_folder(), paths), paths)
}

# Each argument is a provenance table or NULL.
bind_provenance <- function(...) {
  parts <- Filter(NROW, list(...))
  if (length(parts) < 2) {
    return(c(parts, list(new_provenance()))[[1]])
  }
  tibble::new_tibble(do.call(Map, c(list(c), unname(parts))))
}

# Lines for a cohort's print method.
describe_provenance <- function(provenance, max_reasons = 6) {
  is_file <- provenance$action == "read"
  read <- if (any(is_file)) cli::pluralize("Read:     {sum(is_file)} file{?s}; see provenance()")
  if (all(is_file)) {
    return(read)
  }
  events <- provenance[!is_file, c("action", "item", "reason")]
  group <- data.table::frankv(events, ties.method = "dense")
  counts <- tabulate(group)
  kinds <- events[match(seq_along(counts), group), ]
  label <- format(paste0(capitalised(kinds$action), ":"), width = 9)
  lines <- sprintf("%s %d %s%s: %s", label, counts, kinds$item, ifelse(counts == 1, "", "s"), kinds$reason)
  lines <- lines[order(match(kinds$item, c("sample", "feature")), -counts)]
  more <- length(lines) - max_reasons
  c(read, first_few(lines, max_reasons), if (more > 0) cli::pluralize("          and {more} more reason{?s}"))
}
