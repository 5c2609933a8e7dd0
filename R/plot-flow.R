#' Plot the flow of attribution
#'
#' Both diagrams start from the most important genes or metabolites, and take in each other layer the nodes that
#' exchange the most with those already shown. Names are wrapped to the width at which the plot is drawn.
#'
#' @param object A result of [attribution_flow()].
#' @param type `"sankey"` draws each edge as wide as its magnitude, and for one sample colours it by its sign.
#'   `"hierarchy"` draws the nodes as points, sized by all the attribution that leaves them.
#'   `"genes"` sets the top genes beside the frequencies of their alterations.
#' @param top The number of nodes in a layer: by default 8, or 20 genes.
#' @param branch For a network with several branches, which to draw. By default the first.
#' @param ... Must be empty.
#' @return A ggplot.
#' @examples
#' flow <- attribution_flow(fit(example_cohort(), seeds = 1:2))
#' autoplot(flow)
#' autoplot(flow, "genes")
#' @export
autoplot.tfgatenet_flow <- function(object, type = c("sankey", "hierarchy", "genes"), top = NULL, branch = NULL, ...) {
  rlang::check_dots_empty()
  type <- rlang::arg_match(type)
  top <- top %||% if (type == "genes") 20 else 8
  check_count(top)
  if (type == "genes") {
    return(plot_top_genes(tidy(object, "genes"), top))
  }
  route <- strongest_route(object, branch_edges(object, branch), top)
  # Over a cohort, the signs of a flow mostly cancel.
  route$links$flow[length(object$samples) > 1] <- NA
  draw <- if (type == "sankey") plot_sankey else plot_hierarchy
  draw(route$nodes, route$links) +
    ggplot2::scale_x_continuous(
      NULL, seq_along(route$layers),
      labels = layer_titles(route$layers), position = "top", expand = ggplot2::expansion(add = 0.5)
    ) +
    ggplot2::labs(y = NULL, title = flow_subject(object)) +
    theme_tfgatenet() +
    ggplot2::theme(
      panel.grid.major = ggplot2::element_blank(), axis.text.y = ggplot2::element_blank(),
      axis.text.x = ggplot2::element_text(face = "bold", size = 7.5)
    )
}

# An S-curve for each link, between the heights `start` and `end`.
link_curves <- function(nodes, links, start, end) {
  along <- seq(0, 1, length.out = 25)
  link <- rep(seq_len(nrow(links)), each = length(along))
  tibble::tibble(
    link,
    x = nodes$x[links$from[link]] + along, y = start[link] + (end - start)[link] * (3 - 2 * along) * along^2,
    magnitude = links$magnitude[link], raises = links$flow[link] > 0
  )
}

# Labels that stand on `y`. They are wrapped when drawn, to the width that a column then has.
node_labels <- function(nodes, y) {
  geom <- ggplot2::ggproto(NULL, ggplot2::Geom, required_aes = c("x", "y", "label"), draw_panel = draw_node_labels)
  table <- tibble::tibble(x = nodes$x, y = y, label = nodes$label)
  ggplot2::layer(geom, "identity", table, ggplot2::aes(label = .data$label), "identity")
}

draw_node_labels <- function(data, panel_params, coord) {
  at <- coord$transform(data, panel_params)
  column <- 1 / diff(panel_params$x.range)
  grid::delayGrob(fitted_labels(at, column), list(fitted_labels = fitted_labels, at = at, column = column))
}

fitted_labels <- function(at, column) {
  points <- grid::convertWidth(grid::unit(column, "npc"), "pt", valueOnly = TRUE)
  size <- min(max(points / 12, 5.5), 8)
  # A letter of a wide sans-serif font takes about 0.6 of its size.
  labels <- wrap_labels(at$label, max(points %/% (0.6 * size), 8), 4)
  grid::textGrob(labels, at$x, at$y, vjust = 0, gp = grid::gpar(fontsize = size, lineheight = 0.8))
}

plot_sankey <- function(nodes, links) {
  total <- function(end) sum_rows_by(as.matrix(links$magnitude), end, nrow(nodes))[, 1]
  height <- pmax(total(links$from), total(links$to))
  scale <- 0.45 / max(height, 1e-30)
  links$magnitude <- links$magnitude * scale
  # Ribbons are stacked at a node in the order of their other ends.
  stacked <- function(end, other) {
    sorted <- order(nodes$y[other])
    below <- stats::ave(links$magnitude[sorted], end[sorted], FUN = cumsum)[order(sorted)]
    nodes$y[end] - total(end)[end] / 2 + below - links$magnitude / 2
  }
  curves <- link_curves(nodes, links, stacked(links$from, links$to), stacked(links$to, links$from))
  nodes$height <- pmax(height * scale, 0.01)
  ggplot2::ggplot(nodes, ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_ribbon(ggplot2::aes(
      ymin = .data$y - .data$magnitude / 2, ymax = .data$y + .data$magnitude / 2, group = .data$link,
      fill = .data$raises, colour = ggplot2::after_scale(ggplot2::alpha(.data$fill, 0.4))
    ), curves, alpha = 0.4, linewidth = 0.2, show.legend = !anyNA(links$flow)) +
    ggplot2::geom_tile(ggplot2::aes(height = .data$height), width = 0.05, fill = "grey25") +
    node_labels(nodes, nodes$y + nodes$height / 2 + 0.04) +
    sign_fill() +
    ggplot2::expand_limits(y = max(nodes$y) + 0.6) +
    ggplot2::labs(caption = "Only flows between the nodes shown, and none through the heads of lower layers")
}

plot_hierarchy <- function(nodes, links) {
  curves <- link_curves(nodes, links, nodes$y[links$from], nodes$y[links$to])
  nodes$share <- stats::ave(nodes$size, nodes$x, FUN = function(size) (size + 1e-30) / max(size + 1e-30))
  ggplot2::ggplot(nodes, ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_path(
      ggplot2::aes(group = .data$link, linewidth = .data$magnitude), curves,
      colour = plot_colours[["sky"]], alpha = 0.4
    ) +
    ggplot2::geom_point(ggplot2::aes(size = .data$share), colour = plot_colours[["blue"]]) +
    node_labels(nodes, nodes$y + 0.2) +
    ggplot2::scale_size_area("Relative to the layer's largest", max_size = 6) +
    ggplot2::scale_linewidth(range = c(0.2, 2.5), guide = "none") +
    ggplot2::expand_limits(y = max(nodes$y) + 0.6)
}

plot_top_genes <- function(table, top) {
  genes <- utils::head(unique(table$gene), top)
  table <- table[table$gene %in% genes, ]
  panels <- c("Importance", paste("%", unique(table$channel)))
  table$row <- row_factor(match(table$gene, genes))
  table$panel <- factor(paste("%", table$channel), panels)
  table$outcome <- outcome_groups(table$outcome)
  ranking <- table[!duplicated(table$gene), ]
  ranking$panel <- factor(panels[1], panels)
  ggplot2::ggplot(table, ggplot2::aes(y = .data$row)) +
    ggplot2::geom_col(ggplot2::aes(.data$importance), ranking, fill = plot_colours[["grey"]], width = 0.75) +
    ggplot2::geom_col(
      ggplot2::aes(100 * .data$frequency, fill = .data$outcome),
      position = "dodge", width = 0.75, na.rm = TRUE
    ) +
    ggplot2::facet_grid(cols = ggplot2::vars(.data$panel), scales = "free_x") +
    ggplot2::scale_fill_manual(NULL, values = group_colours(nlevels(table$outcome))) +
    ggplot2::scale_x_continuous(NULL, n.breaks = 4) +
    scale_y_rows(genes) +
    theme_tfgatenet() +
    ggplot2::theme(panel.spacing = ggplot2::unit(1.2, "lines"))
}
