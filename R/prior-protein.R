#' Interactions between proteins
#'
#' By default the human pairs of STRING v11.5 (Szklarczyk et al.; CC BY 4.0) with a combined score above 700, by gene
#' symbol, from the [data folder][data_folder]. Edges have no direction or weight.
#'
#' @param edges A data frame with the columns `protein1` and `protein2`, to use in place of STRING.
#' @return A prior for [bkgnet()]. Its [tidy()] has a row for each pair: `from`, `to` and `kind` (`"partner"`).
#' @examples
#' protein_prior(data.frame(protein1 = "TP53", protein2 = c("MDM2", "ATM")))
#' @export
protein_prior <- function(edges = NULL) {
  call <- environment()
  if (!is.null(edges)) {
    return(new_proteins("Own interactions", edges, call))
  }
  file <- string_resources()$pairs
  read <- function(file) read_public_table(file, c(protein1 = 1, protein2 = 2, score = 3), types = NULL)
  prepared_once("STRING", list(file), new_proteins("STRING v11.5 above 700", read_resource(file, read, call), call))
}

new_proteins <- function(name, edges, call) {
  structure(
    list(name = name, edges = undirected_pairs(as_edges(edges, c("protein1", "protein2"), call = call))),
    class = c("tfgatenet_proteins", "tfgatenet_prior")
  )
}

# Each pair once, and none of a protein with itself.
undirected_pairs <- function(edges) {
  nodes <- sort(unique(c(edges[[1]], edges[[2]])), method = "radix")
  a <- match(edges[[1]], nodes)
  b <- match(edges[[2]], nodes)
  distinct_rows(list(protein1 = nodes[pmin(a, b)[a != b]], protein2 = nodes[pmax(a, b)[a != b]]))
}

string_resources <- function() {
  from_string <- function(path, table, ...) {
    url <- sprintf("https://stringdb-downloads.org/download/protein.%1$s.v11.5/9606.protein.%1$s.v11.5.txt.gz", table)
    new_resource(file.path("priors/string", path), url, NA, NA, "STRING v11.5 (Szklarczyk et al.), CC BY 4.0.", ...)
  }
  names <- from_string("9606.protein.info.v11.5.txt.gz", "info")
  list(names = names, pairs = from_string("string_v11.5_human_700.tsv.gz", "links", function(download, file) {
    proteins <- read_resource(names, function(file) read_public_table(file, c(id = 1, symbol = 2)))
    links <- read_public_table(download, c(protein1 = 1, protein2 = 2, combined_score = 3), sep = " ", types = NULL)
    # STRING lists each pair in both directions.
    links <- lapply(links, `[`, links$combined_score > 700 & links$protein1 < links$protein2)
    links[1:2] <- lapply(links[1:2], function(id) proteins$symbol[match(id, proteins$id)])
    plain <- withr::local_tempfile()
    store_table(stats::na.omit(as.data.frame(links)), plain)
    store_gzipped(plain, file)
  }))
}

# The network among `genes` as a hierarchy of `levels` depths. ?bkgnet gives the rules.
protein_hierarchy <- function(prior, genes, levels, call) {
  edges <- prior$edges[prior$edges$protein1 %in% genes & prior$edges$protein2 %in% genes, ]
  if (nrow(edges) == 0) {
    cli::cli_abort("No two genes of the cohort are partners in the prior ({prior$name}).", call = call)
  }
  from <- c(edges$protein1, edges$protein2)
  to <- c(edges$protein2, edges$protein1)
  nodes <- sort(unique(from), method = "radix")
  degree <- tabulate(match(from, nodes))
  seen <- layer <- nodes[order(-degree)[seq_len(ceiling(0.03 * length(nodes)))]]
  downwards <- logical(length(from))
  for (depth in seq_len(levels - 1)) {
    fresh <- from %in% layer & !to %in% seen
    downwards <- downwards | fresh
    layer <- unique(to[fresh])
    seen <- c(seen, layer)
  }
  childless <- from %in% setdiff(seen, from[downwards])
  new_hierarchy(
    prior$name, tibble::tibble(term = from[childless], feature = to[childless]),
    tibble::tibble(parent = from[downwards], child = to[downwards]), NULL,
    hgnc = FALSE
  )
}

#' @exportS3Method print tfgatenet_proteins
print.tfgatenet_proteins <- function(x, ...) {
  proteins <- length(unique(unlist(x$edges, use.names = FALSE)))
  cli::cat_line(sprintf("<prior> %s: %d proteins, %d pairs", x$name, proteins, nrow(x$edges)))
  invisible(x)
}

#' @export
tidy.tfgatenet_proteins <- function(x, ...) {
  rlang::check_dots_empty()
  tibble::tibble(from = x$edges$protein1, to = x$edges$protein2, kind = "partner")
}
