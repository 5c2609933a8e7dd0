#' Plot gates
#'
#' By sample or by risk, a heat map of the gates that vary most, each standardised. A single gate, such as Dual-BINN's
#' `alpha`, is drawn against the risk. By outcome, the significant gates that differ most. For the overlap, its
#' distribution within and between the outcomes.
#'
#' @param object A result of [gate_values()].
#' @param top The number of gates.
#' @param ... Must be empty.
#' @return A ggplot.
#' @examples
#' model <- fit(example_cohort(), seeds = 1:2)
#' autoplot(gate_values(model, by = "risk"))
#' autoplot(gate_values(model, by = "outcome"))
#' @export
autoplot.tfgatenet_gates <- function(object, top = 15, ...) {
  rlang::check_dots_empty()
  check_count(top)
  table <- tibble::as_tibble(object)
  by <- attr(object, "by")
  if (by == "overlap") {
    return(plot_gate_overlap(table))
  }
  if (by == "outcome") {
    shown <- utils::head(order(table$q_value > 0.05, -abs(table$difference)), top)
    return(plot_gate_difference(table[shown, ], attr(object, "outcome_levels")))
  }
  # A sample's outcome stands once for each gate.
  key <- table[["sample"]] %||% seq_len(nrow(table))
  table$outcome <- outcome_groups(table$outcome[!duplicated(key)])[as_codes(key)]
  predicted <- attr(object, "explained")
  if (all(table$layer == "fusion")) plot_shares(table, predicted) else plot_gate_map(table, by, top, predicted)
}

# A pathway may have a unit in several layers.
gate_labels <- function(table) {
  ifelse(table$layer == "fusion", table$label, sprintf("%s (%s)", table$label, sub(".*_", "", table$layer)))
}

plot_gate_map <- function(table, by, top, predicted) {
  gate <- data.table::frankv(table[c("layer", "node")], ties.method = "dense")
  mean_by_gate <- function(x) as.vector(rowsum(x, gate)) / tabulate(gate)
  deviation <- table$gate - mean_by_gate(table$gate)[gate]
  spread <- sqrt(mean_by_gate(deviation^2))
  shown <- utils::head(order(spread, decreasing = TRUE), top)
  shown <- shown[order(mean_by_gate(deviation * table$risk)[shown] / spread[shown], decreasing = TRUE)]
  labels <- gate_labels(table[match(shown, gate), ])
  table$z <- pmax(pmin(deviation / pmax(spread[gate], 1e-12), 3), -3)
  table$row <- match(gate, shown)
  table <- table[!is.na(table$row), ]
  table$column <- if (by == "risk") factor(table$bin) else stats::reorder(table$sample, table$risk)
  ggplot2::ggplot(table, ggplot2::aes(.data$column, row_factor(.data$row), fill = .data$z)) +
    ggplot2::geom_raster() +
    ggplot2::facet_grid(~outcome, scales = "free_x", space = "free_x", labeller = wrapped_strips(14)) +
    scale_fill_signed("Gate, in SDs from its mean") +
    scale_y_rows(labels, 45) +
    ggplot2::scale_x_discrete(breaks = if (by == "risk") ggplot2::waiver()) +
    ggplot2::labs(
      x = paste(if (by == "risk") "Bins" else "Samples", "by rising", predicted), caption = "In brackets: the layer"
    ) +
    theme_small_rows() +
    ggplot2::theme(panel.grid.major = ggplot2::element_blank())
}

plot_shares <- function(table, predicted) {
  ggplot2::ggplot(table, ggplot2::aes(.data$risk, .data$gate, colour = .data$outcome, shape = .data$outcome)) +
    ggplot2::geom_point() +
    ggplot2::scale_shape_manual(values = rep_len(c(16, 17, 15, 3, 7, 8), nlevels(table$outcome))) +
    ggplot2::facet_wrap(ggplot2::vars(.data$label)) +
    ggplot2::scale_colour_manual(values = group_colours(nlevels(table$outcome))) +
    ggplot2::labs(x = capitalised(predicted), y = "Share of the pathway branch", colour = NULL, shape = NULL) +
    theme_tfgatenet()
}

plot_gate_difference <- function(table, levels) {
  table$row <- row_factor(seq_len(nrow(table)))
  means <- tibble::tibble(
    row = rep(table$row, 2), gate = c(table$reference, table$case),
    outcome = factor(rep(levels, each = nrow(table)), levels)
  )
  ggplot2::ggplot(table, ggplot2::aes(y = .data$row)) +
    ggplot2::geom_linerange(ggplot2::aes(xmin = .data$reference, xmax = .data$case), colour = "grey60") +
    ggplot2::geom_point(ggplot2::aes(.data$gate, colour = .data$outcome, shape = .data$outcome), means, size = 2) +
    ggplot2::geom_text(ggplot2::aes(Inf, label = sprintf("q = %.1g", .data$q_value)), hjust = 1, size = 2.8) +
    ggplot2::scale_colour_manual(values = group_colours()) +
    ggplot2::scale_x_continuous(expand = ggplot2::expansion(c(0.05, 0.3))) +
    scale_y_rows(paste0(sprintf("%s: ", table[["class"]]), gate_labels(table)), 45) +
    ggplot2::labs(x = "Mean gate", colour = NULL, shape = NULL, caption = "In brackets: the layer") +
    theme_small_rows()
}

plot_gate_overlap <- function(table) {
  first <- as.character(outcome_groups(table$outcome))
  pair <- ifelse(first == outcome_groups(table$other_outcome), paste("Both", first), "Different outcomes")
  shares <- as.data.frame(proportions(table(pair, jaccard = table$jaccard), 1), stringsAsFactors = FALSE)
  ggplot2::ggplot(shares, ggplot2::aes(as.numeric(.data$jaccard), ymin = 0, ymax = .data$Freq)) +
    ggplot2::geom_linerange(colour = plot_colours[["blue"]], linewidth = 2) +
    ggplot2::facet_wrap(ggplot2::vars(.data$pair), ncol = 1) +
    ggplot2::coord_cartesian(xlim = 0:1) +
    ggplot2::labs(x = "Jaccard index of two samples' dominant pathways", y = "Share of the pairs") +
    theme_tfgatenet()
}
