#' Transcription factors and their targets
#'
#' By default the union of TRRUST v2 (Han et al.; reported as CC BY-SA 4.0) and DoRothEA levels A to C (Garcia-Alonso
#' et al.; GPL-3, and marked for academic use only), from the [data folder][data_folder]. Edges have no sign or
#' weight, and a factor may regulate itself.
#'
#' @param edges A data frame with the columns `tf` and `target`, to use in place of the public sources.
#' @inheritParams hierarchy_prior
#' @return A prior. Its [tidy()] has a row for each edge: `from`, `to` and `kind` (`"target"`).
#' @examples
#' tf_prior(data.frame(tf = "AR", target = c("KLK3", "TMPRSS2")))
#' @export
tf_prior <- function(edges = NULL, hgnc = TRUE) {
  check_flag(hgnc)
  name <- if (is.null(edges)) "TRRUST and DoRothEA A-C" else "Own regulators"
  edges <- edges %||% public_regulation()
  structure(
    list(name = name, edges = as_edges(edges, c("tf", "target")), hgnc = hgnc),
    class = c("tfgatenet_regulators", "tfgatenet_prior")
  )
}

public_regulation <- function(call = caller_env()) {
  read_pairs <- function(resource, columns, header) {
    read_resource(resource, function(file) read_public_table(file, columns, header), call)
  }
  files <- tf_resources()
  rbind(read_pairs(files$trrust, c(tf = 1, target = 2), FALSE), read_pairs(files$dorothea, c("tf", "target"), TRUE))
}

tf_resources <- function() {
  list(
    trrust = new_resource(
      "priors/tf/trrust_rawdata.human.tsv", "https://www.grnpedia.org/trrust/data/trrust_rawdata.human.tsv",
      297659, "9b909319ccc8e36588b5a1bd3640e0dfba03936c6fc154cc4304d742bec11bed",
      "TRRUST v2 (Han et al.), reported as CC BY-SA 4.0."
    ),
    dorothea = new_resource(
      "priors/tf/dorothea_hs_ABC.tsv",
      github_file("saezlab/dorothea", "396d63b8187b479eb91770290a81e0e366c316b8", "data/dorothea_hs.rda"),
      894668, "fd7512dd18f0efcf01be210b652472bf750d70da5c91af12dab455919033f9b0",
      "DoRothEA (Garcia-Alonso et al.), GPL-3 and marked for academic use only.",
      function(download, file) {
        regulons <- load_rda(download)
        store_table(regulons[regulons$confidence %in% c("A", "B", "C"), ], file)
      }
    )
  )
}

#' @exportS3Method print tfgatenet_regulators
print.tfgatenet_regulators <- function(x, ...) {
  cli::cat_line(sprintf("<prior> %s: %d TFs, %d edges", x$name, length(unique(x$edges$tf)), nrow(x$edges)))
  invisible(x)
}

#' @export
tidy.tfgatenet_regulators <- function(x, ...) {
  rlang::check_dots_empty()
  tibble::tibble(from = x$edges$tf, to = x$edges$target, kind = "target")
}
