#' Plot the tests of pathways and features
#'
#' For pathways, the strongest set of each group of near-duplicates, with its direction and its lead member. For
#' features, the strongest effects with their 95% intervals.
#'
#' @param object A result of [test_pathways()] or [test_features()].
#' @param top The number of rows to draw.
#' @param fdr The false discovery rate at which a row counts as found, and is drawn solid.
#' @param ... Must be empty.
#' @return A ggplot.
#' @examples
#' autoplot(test_pathways(example_cohort()))
#' autoplot(test_features(example_cohort()))
#' @export
autoplot.tfgatenet_pathway_test <- function(object, top = 15, fdr = 0.1, ...) {
  rlang::check_dots_empty()
  heads <- object[!duplicated(object$group), ]
  table <- tested_top(heads, top, fdr)
  alike <- tabulate(match(object$group, table$group), nrow(table)) - 1
  lead <- ifelse(is.na(table$lead), "none varies", sprintf("%s %.0f%%", table$lead, 100 * table$lead_share))
  table$note <- sprintf(
    "%d members; %s%s", table$size, lead,
    ifelse(alike > 0, sprintf("; %d alike", alike), "")
  )
  table$direction <- factor(table$direction, c("up", "down", "mixed"))
  ggplot2::ggplot(table, ggplot2::aes(-log10(.data$p_value), .data$row, colour = .data$direction)) +
    ggplot2::geom_linerange(ggplot2::aes(xmin = 0, xmax = -log10(.data$p_value)), show.legend = FALSE) +
    ggplot2::geom_point(ggplot2::aes(shape = .data$found), size = 2.5, fill = "white") +
    ggplot2::geom_text(
      ggplot2::aes(0, label = .data$note), hjust = 0, vjust = -0.7, size = 2.6, colour = "grey30"
    ) +
    ggplot2::scale_colour_manual(
      paste0("Sign of the ", attr(object, "unit") %||% "effect", of_level(object)),
      values = stats::setNames(plot_colours[c("vermillion", "blue", "purple")], levels(table$direction))
    ) +
    scale_y_rows(with_level(table$label, table, object), 45) +
    ggplot2::labs(
      x = "-log10 p, beyond the strongest member", caption = "Above each line: the lead member and its share"
    ) +
    tested_style(heads, fdr, "group{?s} of sets")
}

#' @rdname autoplot.tfgatenet_pathway_test
#' @export
autoplot.tfgatenet_feature_test <- function(object, top = 15, fdr = 0.1, ...) {
  rlang::check_dots_empty()
  table <- tested_top(object, top, fdr)
  labels <- if (length(unique(object$assay)) > 1) paste(table$feature, table$assay) else table$feature
  ggplot2::ggplot(table, ggplot2::aes(.data$effect, .data$row)) +
    ggplot2::geom_vline(xintercept = 0, colour = plot_colours[["grey"]]) +
    ggplot2::geom_linerange(ggplot2::aes(xmin = .data$conf_low, xmax = .data$conf_high)) +
    ggplot2::geom_point(ggplot2::aes(shape = .data$found), size = 2.5, fill = "white") +
    scale_y_rows(with_level(labels, table, object), 45) +
    ggplot2::labs(
      x = paste0(capitalised(attr(object, "unit") %||% "effect"), of_level(object), ", with 95% interval"),
      caption = "For an alteration, or for one standard deviation of a measurement"
    ) +
    tested_style(object, fdr, "feature{?s}")
}

tested_top <- function(object, top, fdr, call = caller_env()) {
  check_count(top, call = call)
  check_number(fdr, 0, 1, call = call)
  if (nrow(object) == 0) {
    cli::cli_abort("{.arg object} has no rows to draw.", call = call)
  }
  table <- first_few(tibble::as_tibble(object), top)
  tibble::tibble(table, row = row_factor(seq_len(nrow(table))), found = table$q_value <= fdr)
}

tested_style <- function(object, fdr, noun) {
  found <- sum(object$q_value <= fdr)
  count <- if (found == 0) "Nothing" else cli::pluralize(paste("{found}", noun))
  list(
    ggplot2::scale_shape_manual(values = c("TRUE" = 19, "FALSE" = 21), guide = "none"),
    ggplot2::labs(title = sprintf("%s found at a false discovery rate of %s%%", count, 100 * fdr)),
    theme_small_rows()
  )
}

has_one_level <- function(object) {
  length(unique(object$level)) == 1
}

with_level <- function(labels, table, object) {
  if (has_one_level(object)) labels else sprintf("%s (%s)", labels, table$level)
}

of_level <- function(object) {
  if (has_one_level(object) && !is.na(object$level[1])) paste(" of", object$level[1])
}
