cohort_section <- function(fit, audit, other) {
  cohort <- fit$cohort
  list(
    paragraph(capitalised(cohort_phrase(cohort)), "."),
    split_overview(cohort$samples),
    tag("h3", "Provenance"), provenance_tables(provenance(cohort)),
    left_out_section(left_out_genes(fit$recipe)),
    tag("h3", "Audit"), audit_table(audit),
    if (!is.null(other)) {
      list(
        tag("h3", "The other cohort"), paragraph(capitalised(cohort_phrase(other)), "."),
        provenance_tables(provenance(other)), audit_table(report_audit(other))
      )
    }
  )
}

left_out_section <- function(left_out) {
  genes <- split(left_out$gene, left_out$basis)
  listed <- lapply(names(genes), function(basis) {
    names <- genes[[basis]]
    paragraph("Genes ", left_out_reasons[[basis]], " (", count_text(length(names)), "): ", some_of(names, 500), ".")
  })
  if (length(genes) > 0) {
    list(
      tag("h3", "Genes left out"), listed,
      footnote("Such a gene would tell the model which panel was used. summary(fit)$left_out lists every one.")
    )
  }
}

cohort_phrase <- function(cohort) {
  studies <- unique(stats::na.omit(cohort$samples$study))
  paste0(
    count_text(nrow(cohort)), " samples of ", count_text(length(unique(cohort$samples$patient))), " patients",
    if (length(studies) > 0) sprintf(" (%s: %s)", if (length(studies) > 1) "studies" else "study", some_of(studies, 8)),
    ", with ", prose_list(names(cohort$assays)), " data on ", count_text(ncol(cohort)), " ", space_of(cohort)$noun
  )
}

provenance_tables <- function(records) {
  if (nrow(records) == 0) {
    return(not_applicable("The cohort records no files, and nothing that was dropped or changed."))
  }
  files <- records[records$action == "read", ]
  shown <- first_few(files, 40)
  list(
    if (nrow(files) > 0) {
      checksums <- lapply(data.table::fcoalesce(shown$checksum, ""), function(sum) tag("code", sum))
      named <- ifelse(shown$reason == "input", shown$id, sprintf("%s (%s)", shown$id, shown$reason))
      html_table(list("File read" = named, "MD5 checksum" = checksums))
    },
    if (nrow(files) > nrow(shown)) footnote("provenance() lists all ", count_text(nrow(files)), " files."),
    change_table(records[records$action != "read", ])
  )
}

change_table <- function(changes) {
  if (nrow(changes) == 0) {
    return(paragraph("Nothing was dropped or changed."))
  }
  kind <- data.table::frankv(changes[c("action", "item", "reason")], ties.method = "dense")
  groups <- unname(split(changes$id, kind))
  kinds <- changes[match(seq_along(groups), kind), ]
  rows <- first_few(order(match(kinds$item, c("sample", "feature")), -lengths(groups)), 40)
  examples <- vapply(groups[rows], function(ids) paste(some_of(unique(stats::na.omit(ids)), 3), collapse = ""), "")
  list(
    html_table(list(
      "Dropped or changed" = sprintf("%ss %s: %s", capitalised(kinds$item), kinds$action, kinds$reason)[rows],
      Count = lengths(groups)[rows], Names = examples
    )),
    footnote("provenance() lists every one. A record is a row or cell of a file, and is named by its sample.")
  )
}

# NULL where an audit is not defined.
report_audit <- function(cohort) {
  used <- with_people_joined(cohort)$samples[is.na(why_unaudited(cohort)), ]
  if (!is.null(audit_design(used$outcome, used$patient, 1))) audit_cohort(cohort)
}

audit_table <- function(audit) {
  if (is.null(audit)) {
    return(not_applicable("An audit needs two or more patients on each side of the outcome, and this cohort has not."))
  }
  checks <- first_few(shown_checks(audit), 30)
  marked <- function(label, flagged) if (flagged) list(paste0(label, " "), tag("mark", "flagged")) else label
  text <- estimate_text(checks$auroc, checks$conf_low, checks$conf_high)
  list(
    paragraph(
      "How far one simple thing alone predicts the outcome in ", count_text(audit$samples), " samples, by ",
      "cross-validation. A model that scores no better may have learned only that. Flagged: ",
      sum(audit$checks$flagged), " of ", nrow(audit$checks), " checks."
    ),
    html_table(list(
      Check = Map(marked, checks$label, checks$flagged), AUROC = text$estimate, "95% interval" = text$interval,
      html_bars(checks$auroc, checks$conf_low, checks$conf_high, c(0.5, 1), 0.5)
    )),
    footnote("Bars run from 0.5, which is chance, to 1. The help page of audit_cohort() defines the checks.")
  )
}

# Gaps in a clinical column are a shortcut only for a model that has it among its `covariates`.
audit_warning <- function(audit, covariates) {
  checks <- audit$checks
  flagged <- checks[checks$flagged & (checks$check != "clinical_missingness" | checks$variable %in% covariates), ]
  if (NROW(flagged) > 0) {
    flagged <- flagged[!duplicated(describe_checks(flagged)), ]
    found <- sprintf("%s, AUROC %.2f", describe_checks(flagged), flagged$auroc)
    found <- c(first_few(found, 3), if (length(found) > 3) paste("and", length(found) - 3, "more"))
    advice <- paste0(", each predictive alone: ", paste(found, collapse = "; "), ". Read the scores with that in mind.")
    tag("p", class = "warning", tag("strong", "The audit found shortcuts to the outcome"), advice)
  }
}

# A column for each part of the split, so that any number of classes fits.
split_overview <- function(samples) {
  part <- droplevels(factor(samples$split, c(split_parts, NA), c("Training", "Validation", "Test", "Unused"), NULL))
  family <- family_of(samples$outcome)
  parts <- lapply(split(seq_along(part), part), function(rows) {
    outcome <- samples$outcome[rows]
    values <- c(
      list(Samples = length(rows), Patients = length(unique(samples$patient[rows]))), family$overview(outcome),
      if (anyNA(samples$outcome)) list("No outcome" = sum(is.na(outcome)))
    )
    vapply(values, function(value) if (is.integer(value)) count_text(value) else unclass(figures(value)), "")
  })
  html_table(c(list(Split = names(parts[[1]])), lapply(parts, function(part) as_numerals(unname(part)))))
}
