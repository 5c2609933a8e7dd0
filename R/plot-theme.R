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
