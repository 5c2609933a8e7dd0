# Draws man/figures/prostate-flow.png.
# Run from the package's root, with the package installed: Rscript data-raw/readme-figure.R
library(tfgatenet)

flow <- attribution_flow(fit(study_cohort("prostate")))
figure <- autoplot(flow, "hierarchy", top = 6) +
  ggplot2::guides(size = "none") +
  ggplot2::labs(
    title = "Every unit has a name: the strongest routes to a prediction of metastatic prostate cancer",
    caption = paste(
      "TF-GateNet's default fit, on", length(flow$samples), "test tumours (Armenia et al. 2018; pathways of Reactome).",
      "Points show attribution, relative to the largest in their layer.\nThe model also reads the number of",
      "alterations and each gene directly, which is not drawn."
    )
  ) +
  ggplot2::theme(
    plot.title = ggplot2::element_text(size = 12),
    plot.caption = ggplot2::element_text(size = 7.5, colour = "grey35", hjust = 0)
  )
dir.create("man/figures", showWarnings = FALSE)
ggplot2::ggsave(
  "man/figures/prostate-flow.png", figure, grDevices::png,
  width = 10, height = 4.8, dpi = 130, antialias = "gray"
)
