# A block is the assays that are tested together, on the samples that have them. An assay type's `scoring` has:
#
#   joint, averaged, counted          whether its assays form one block, a patient's samples are averaged (or else the
#                                     first is taken), and values are flags
#   block(data, names, rows, shared)  `x`, samples by features; each column's `feature` and `assay`; perhaps `terms` to
#                                     adjust for, and each sample's `panel`, which `shared` asks to do without
#   adjusted(x, rows)                 x with no gaps, given the `null` model among the tested_rows()
#   accounts_for(x, column, refit)    whether a strong feature joins the null model of the sets. `refit(columns)` is
#                                     that model with those columns
#   sharpened(x, null)                x as the sets' test takes it
#   weights(variance, null), shares   see FeatureEvidence and Shares in src/sets/set_test.h
#
# The result has an item for each block and response, from `test(block)`, where the block also has its `scoring`,
# `rows`, response `y`, `level` and `null` model.
tested_blocks <- function(study, test, call) {
  assays <- study$cohort$assays[intersect(study$assays, names(study$cohort$assays))]
  joint <- vapply(assays, function(assay) assay_type(assay)$scoring$joint, TRUE)
  together <- split(names(assays), as_codes(ifelse(joint, vapply(assays, `[[`, "", "type"), names(assays))))
  results <- lapply(unname(together), function(names) {
    block <- tested_block(study, names, call)
    lapply(seq_along(block$rows$responses), function(k) {
      block$y <- block$rows$responses[[k]]
      block$level <- names(block$rows$responses)[k] %||% NA_character_
      block$null <- null_model(block$rows, block$y)
      block$x <- block$scoring$adjusted(block$x, c(block$rows, block["null"]))
      if (block$null$free > 1 && block$null$information > 1e-3 && any(block$null$residual != 0)) test(block)
    })
  })
  results <- Filter(length, do.call(c, results))
  if (length(results) == 0) {
    cli::cli_abort(c(
      "There is nothing to test.",
      x = "No feature was measured in samples whose outcome varies beside the strata, the covariates and the burden."
    ), call = call)
  }
  results
}

# NULL if these assays have nothing to test.
tested_block <- function(study, names, call) {
  data <- list(samples = study$cohort$samples, features = study$cohort$features, assays = study$cohort$assays[names])
  scoring <- assay_type(data$assays[[1]])$scoring
  at <- which(!is_blank_sample(data)[study$rows])
  outcome <- study$samples$outcome[at]
  if (length(at) < 3 || !is.null(outcome_lack(outcome))) {
    return(NULL)
  }
  block <- scoring$block(data, names, study$rows[at], FALSE)
  if (!is.null(block$panel) && is_confounded(block$panel, outcome)) {
    cli::cli_warn(c(
      "The gene panel all but determines the outcome, so only the genes measured in every sample are tested.",
      "!" = "Any result may be a difference between the panels, and not between outcomes."
    ), class = "tfgatenet_confounded")
    block <- scoring$block(data, names, study$rows[at], TRUE)
  }
  kept <- which(block$feature %in% study$features)
  kept <- kept[order(block$feature[kept], method = "radix")]
  if (length(kept) == 0) {
    return(NULL)
  }
  rows <- tested_rows(study, at, block, scoring$averaged)
  list(
    x = row_means(block$x[, kept, drop = FALSE], rows$mean), feature = block$feature[kept], assay = block$assay[kept],
    scoring = scoring, rows = rows
  )
}

# As `mean %*% x`, over the values that are there, and dense if `x` is.
row_means <- function(x, mean) {
  if (!is.matrix(x)) {
    return(mean %*% x)
  }
  if (Matrix::isDiagonal(mean)) x else as.matrix(mean %*% replace(x, is.na(x), 0)) / as.matrix(mean %*% !is.na(x))
}

# The best of the `tables`' rows for each `key`, with Simes' p-value for all of them, and their number as `tries`.
best_by_key <- function(tables, key) {
  table <- stack_rows(tables)
  table <- table[order(table$p_value), ]
  code <- data.table::frankv(table[key], ties.method = "dense")
  table$tries <- tabulate(code)[code]
  simes <- table$p_value * table$tries / data.table::rowid(code)
  lowest <- order(simes)
  table$p_value <- simes[lowest][match(code, code[lowest])]
  table <- table[!duplicated(code), ]
  table[order(table$p_value), ]
}

new_test_table <- function(table, study, class) {
  tibble::new_tibble(
    table, unit = study$regression$unit, covariates = study$covariates, strata = names(study$groups), class = class
  )
}
