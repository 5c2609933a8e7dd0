# The whole page, as one UTF-8 string.
report_page <- function(fit, title, cohort, call) {
  withr::local_options(OutDec = ".")
  checksum <- fit$checksum
  if (Sys.getlocale("LC_CTYPE") %in% c("C", "POSIX")) {
    # There R would spell the bytes of a script's or a file's text as <ce><b2>. The checksum follows that spelling.
    withr::local_locale(c(LC_CTYPE = "C.UTF-8"))
    fit <- seal_fit(fit)
  }
  judged <- judged_samples(fit, cohort, call)
  audit <- report_audit(fit$cohort)
  cite <- new_citer()
  # Whatever there is to say of these samples was said when they were first scored.
  sections <- suppressMessages(list(
    Cohort = cohort_section(fit, audit, cohort),
    Performance = performance_section(fit, judged),
    Calibration = calibration_section(fit, judged),
    Explanations = learner_report(fit)$explanation(fit, judged),
    Model = learner_report(fit)$model(fit),
    Methods = list(methods_paragraph(fit, judged, cite), footnote("Checksum of the fit: ", checksum))
  ))
  sections$References <- reference_section(cite())
  link <- function(name) tag("a", href = paste0("#", tolower(name)), name)
  section <- function(name) tag("section", id = tolower(name), tag("h2", name), sections[[name]])
  body <- tag(
    "body",
    report_header(fit, title, judged, audit),
    tag("nav", lapply(names(sections), link)),
    tag("main", lapply(names(sections), section)),
    tag("footer", "For research, not for clinical decisions.")
  )
  paste0(html_doctype, "\n", htmltools::doRenderTags(tag("html", lang = "en", report_head(title), body)), "\n")
}

report_head <- function(title) {
  style <- readLines(system.file("report", "report.css", package = "tfgatenet", mustWork = TRUE))
  tag(
    "head",
    tag("meta", charset = "utf-8"),
    tag("meta", name = "viewport", content = "width=device-width, initial-scale=1"),
    tag(
      "meta",
      `http-equiv` = "Content-Security-Policy", content = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
    ),
    tag("title", title),
    tag("style", htmltools::HTML(paste(style, collapse = "\n")))
  )
}

report_header <- function(fit, title, judged, audit) {
  card <- function(name, value, detail) tag("div", tag("span", name), tag("strong", value), tag("span", detail))
  parts <- learner_of(fit$model)$learned_from(fit$settings)
  learned <- count_text(length(split_rows(fit$cohort, parts)))
  scores <- judged$metrics[judged$metrics$metric %in% fit_family(fit)$headline, ]
  tag(
    "header",
    paragraph(class = "kicker", "tfgatenet report, ", format(Sys.Date())),
    tag("h1", title),
    paragraph(if (title != fit$name) c(fit$name, ". "), "Predicts ", fit_family(fit)$target(fit), "."),
    tag(
      "div",
      class = "cards",
      if (!is.null(judged)) {
        text <- estimate_text(scores$estimate, scores$conf_low, scores$conf_high)
        list(
          Map(card, metric_titles[scores$metric], text$estimate, paste("95% CI", text$interval)),
          card("Judged on", count_text(nrow(judged$samples)), judged$noun)
        )
      },
      card("Learned from", learned, if (length(parts) > 1) "samples, with validation" else "training samples")
    ),
    audit_warning(audit, term_names(fit$recipe, "covariate"))
  )
}

# What scored_samples() gives, with the `cohort` of those samples, their `metrics`, a `noun` for them, and the number of
# labelled samples that were `left_out`. NULL if there is nothing to judge on.
judged_samples <- function(fit, cohort, call) {
  external <- !is.null(cohort)
  if (!external && !"test" %in% fit$cohort$samples$split) {
    return(NULL)
  }
  scored <- scored_samples(fit, cohort, call = call)
  cohort <- cohort %||% fit$cohort[split_rows(fit$cohort, "test"), ]
  kept <- cohort[match(scored$samples$sample, rownames(cohort)), ]
  metrics <- suppressMessages(assess(
    fit, kept,
    keep_seen = TRUE, calibration = fit_family(fit)$thresholded, source = NULL, check_burden = FALSE
  ))
  c(scored, list(
    cohort = kept, metrics = metrics, external = external, left_out = sum(!is.na(cohort$samples$outcome)) - nrow(kept),
    noun = if (external) "samples of another cohort" else "test samples"
  ))
}

judged_phrase <- function(judged) {
  paste(count_text(nrow(judged$samples)), judged$noun)
}

# The parts of a report that differ by learner: the `model` section, the `explanation`, and the methods' sentences on
# `training` and on `explaining`.
learner_report <- function(fit) {
  list(network = network_report, baseline = baseline_report)[[fit$model$learner]]()
}
