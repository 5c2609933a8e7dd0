# The Okabe-Ito colours, which readers with any common colour blindness can tell apart.
plot_colours <- c(
  blue = "#0072B2", vermillion = "#D55E00", green = "#009E73", orange = "#E69F00", sky = "#56B4E9",
  purple = "#CC79A7", grey = "#999999"
)

theme_tfgatenet <- function() {
  ggplot2::theme_minimal(base_size = 11) +
    ggplot2::theme(
      panel.grid.minor = ggplot2::element_blank(),
      plot.background = ggplot2::element_rect(fill = "white", colour = NA),
      plot.title.position = "plot",
      strip.text = ggplot2::element_text(face = "bold", hjust = 0),
      legend.position = "bottom"
    )
}

# Names broken into at most `lines` lines of about `width` characters. The middle of a longer one gives way, since
# related pathways often differ only at the end.
wrap_labels <- function(labels, width = 40, lines = 2) {
  long_word <- sprintf("(?=\\S{%d})(\\S{%d,%d}[-_/]|\\S{%d})", width + 1, width %/% 3, width - 1, width)
  vapply(strwrap(gsub(long_word, "\\1 ", labels, perl = TRUE), width + 1, simplify = FALSE), function(parts) {
    if (length(parts) > lines) {
      parts <- c(parts[seq_len(lines - 1)], paste0("\u2026", parts[length(parts)]))
    }
    paste(parts, collapse = "\n")
  }, "")
}

wrapped_strips <- function(width) {
  ggplot2::as_labeller(function(labels) wrap_labels(labels, width))
}

layer_titles <- function(layers) {
  known <- c(
    alteration = "Altered genes", tf = "TFs", gene = "Genes", metabolite = "Metabolites",
    metabolite_pathway = "Metabolites, by pathway", metabolite_structure = "Metabolites, by structure",
    structure_1 = "Subclasses", structure_2 = "Classes", structure_3 = "Superclasses", gate = "Gates", edge = "Edges",
    burden = "Burden", covariate = "Covariates", prediction = "Prediction"
  )
  unname(ifelse(layers %in% names(known), known[layers], sub("^pathway_", "Pathways ", layers)))
}

# A y axis with a row for each of `labels`, from the top down, which the data address as row_factor(i).
scale_y_rows <- function(labels, width = 40) {
  ggplot2::scale_y_discrete(NULL, labels = stats::setNames(wrap_labels(labels, width), seq_along(labels)))
}

row_factor <- function(row) {
  factor(row, sort(unique(row), decreasing = TRUE))
}

scale_fill_signed <- function(name, midpoint = 0) {
  ggplot2::scale_fill_gradient2(
    name,
    low = plot_colours[["blue"]], mid = "grey97", high = plot_colours[["vermillion"]], midpoint = midpoint,
    n.breaks = 4
  )
}

# For axes with many long names.
theme_small_rows <- function(size = 8) {
  theme_tfgatenet() + ggplot2::theme(axis.text.y = ggplot2::element_text(size = size, lineheight = 0.75))
}

# For outcomes, the reference level's comes first.
group_colours <- function(groups = 2) {
  if (groups <= length(plot_colours)) unname(plot_colours) else grDevices::hcl.colors(groups, "Dark 3")
}
