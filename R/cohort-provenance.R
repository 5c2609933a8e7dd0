# One row for each `item` ("sample", "feature", "record") that met an `action` ("dropped", "changed").
new_provenance <- function(item = character(), id = character(), action = character(), reason = character()) {
  tibble::tibble(item = item, id = id, action = action, reason = reason)
}
