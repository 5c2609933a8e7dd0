#' Test pathways beyond their strongest member
#'
#' Does a set matter beyond its strongest member, the burden and the covariates? Most enrichment tests call every set
#' that holds one strong gene. Here the null hypothesis is that at most one member is related to the outcome, so a set
#' needs evidence from at least two. No network is needed.
#'
#' @section Method:
#' 1. Each feature gets a score, as in [test_features()].
#' 2. Up to 20 alterations that are significant on their own, at a family-wise 0.05, join the covariates, so that their
#'    neighbours on a chromosome and the genes that they exclude say nothing new. They still count in their own sets. A
#'    measurement joins only if it accounts for the features that are correlated with it.
#' 3. Measurements lose up to 20 principal components that are unrelated to the outcome. Those related to it stay, so
#'    where a wide programme such as proliferation follows the outcome, every set that takes part in it may be called.
#' 4. One member is left out, in all assays of alterations at once. Three tests of the rest are joined by Cauchy's
#'    combination: their sum, or for alterations a hit in any of them; the sum of squares of up to 200 of them, for
#'    members that move either way; and the best single one.
#' 5. The p-value is the largest over the members that could carry the set, each once ignored and once adjusted for.
#' 6. At a given burden, more hits in one set mean fewer in the others. So where sets of alterations pass Bonferroni's
#'    bound, the others are tested again beside up to five of them.
#' 7. Simes' rule joins the alterations and each assay of measurements, and the classes of an outcome that has several.
#'
#' Such p-values are cautious for a set with no related member, as most are. `q_value` is therefore Benjamini and
#' Hochberg's, times the density of the p-values between 0.02 and 0.1 held between a half and one, as in Storey's
#' method. Sets with the same members count once.
#'
#' @inheritSection test_features Samples and adjustments
#' @inheritParams test_features
#' @param pathways A hierarchy, such as [reactome_prior()], [chemical_prior()] or [hierarchy_prior()]; a [tf_prior()],
#'   for each factor's targets; or a list of these. A term has the members of the terms below it too. The default is the
#'   hierarchies of the fit, or of the cohort's default model: Reactome, and for metabolites the chemical classes too.
#' @param size The fewest and the most measured members of a set that is tested.
#' @return A tibble with a row for each set, strongest first:
#'
#' | Column | Meaning |
#' |---|---|
#' | `node`, `label`, `prior` | The set's id, its name and its source |
#' | `size` | Its measured members |
#' | `effect` | For one SD of the sum of its members but the lead: to first order, as in [test_features()] |
#' | `direction` | `"up"` or `"down"` as the effect, or `"mixed"` if that sum shows under half of the evidence |
#' | `lead`, `lead_share` | The strongest member, and its share of the members' squared scores |
#' | `group` | The `node` of the strongest set that shares at least half of their joint members |
#' | `p_value`, `q_value` | See the method |
#' | `assay`, `level` | The assay (or `"several"` of alterations) and the class that the other columns describe |
#'
#' Keep the rows with `node == group` to list each finding once.
#' @seealso [autoplot.tfgatenet_pathway_test()]
#' @examples
#' tested <- test_pathways(example_cohort())
#' tested[tested$node == tested$group & tested$q_value <= 0.1, ]
#' test_pathways(example_cohort("metabolomic"))
#' @export
test_pathways <- function(x, pathways = NULL, covariates = NULL, strata = NULL, size = c(2, Inf)) {
  call <- environment()
  if (!is.numeric(size) || length(size) != 2 || !isTRUE(size[1] >= 2 && size[2] >= size[1])) {
    cli::cli_abort("{.arg size} must be two rising numbers from 2, such as {.code c(5, 200)}.")
  }
  study <- tested_study(x, covariates, strata, call)
  sets <- tested_sets(pathways %||% models_for(study$cohort)$hierarchies(study$model, study$cohort), study, size, call)
  code <- set_codes(sets$members)
  distinct <- sets$members[!duplicated(code)]
  tests <- best_by_key(tested_blocks(study, function(block) set_tests(block, distinct, study$features), call), "set")
  tests$q_value <- adaptive_q_values(tests$p_value)
  place <- match(code, tests$set)
  sets <- sets[order(place, na.last = NA), ]
  tests <- tests[sort(place), ]
  new_test_table(tibble::tibble(
    sets[c("node", "label")], size = lengths(sets$members), tests[c("effect", "direction", "lead", "lead_share")],
    group = sets$node[group_heads(sets$members, length(study$features))],
    tests[c("p_value", "q_value", "assay", "level")], prior = sets$prior
  ), study, "tfgatenet_pathway_test")
}

# A row for each of the `sets` that has two members in the block.
set_tests <- function(block, sets, features) {
  block$member <- match(block$feature, features)
  by_member <- group_by_code(seq_along(block$member), block$member, length(features))
  tested <- which(vapply(sets, function(set) sum(lengths(by_member[set]) > 0), 0L) >= 2)
  sets <- sets[tested]
  columns <- lapply(sets, function(set) unlist(by_member[set]))
  strong <- strong_features(block)
  table <- scored_sets(block, strong, columns)

  # At a given burden, more hits in one set mean fewer in all others. So the others are judged beside the clear ones.
  clear <- if (block$scoring$counted) clear_sets(table, sets, length(unique(block$member)))
  if (length(clear) > 0) {
    hits <- vapply(columns[clear], function(own) Matrix::rowSums(block$x[, own, drop = FALSE]), block$null$residual)
    strong$null <- null_model(block$rows, block$y, cbind(as.matrix(block$x[, strong$columns, drop = FALSE]), hits))
    is_clear <- seq_along(features) %in% unlist(sets[clear])
    others <- which(table$p_value < 0.2 & vapply(sets, function(set) sum(is_clear[set]), 0L) < 2)
    table[others, ] <- scored_sets(block, strong, columns[others])
  }
  tibble::tibble(set = tested, table, lead = features[table$member], level = block$level)
}

# `sets` list columns of the block.
scored_sets <- function(block, strong, sets) {
  null <- strong$null
  x <- block$scoring$sharpened(block$x, null)
  scores <- score_columns(x, null, 0, 0)
  assays <- unique(block$assay)
  evidence <- c(block$scoring$weights(replace(scores$variance, strong$columns, strong$variance), null), list(
    z = replace(scores$z, strong$columns, strong$z), member = block$member, assay = match(block$assay, assays),
    in_null = as.integer(seq_along(block$member) %in% strong$columns)
  ))
  found <- tibble::as_tibble(score_sets(x, null, evidence, sets, block$scoring$shares))
  tibble::tibble(
    p_value = found$p_value, effect = found$sum_z * sqrt(sum(null$weight)) / null$information,
    direction = c("mixed", "down", "up")[1 + found$one_way * (1 + (found$sum_z > 0))],
    member = replace(found$lead, found$lead == 0, NA), lead_share = found$lead_share,
    assay = c(if (length(assays) > 1) "several" else assays, assays)[found$assay + 1]
  )
}

# Up to five sets with no member in common that pass Bonferroni's bound and act as the strongest does. One with a
# quarter of all `members` is much the same as the burden.
clear_sets <- function(table, sets, members) {
  passed <- which(table$p_value * nrow(table) < 0.05 & table$direction != "mixed" & lengths(sets) <= members / 4)
  passed <- passed[order(table$p_value[passed])]
  clear <- integer()
  for (set in passed[table$direction[passed] == table$direction[passed[1]]]) {
    if (!any(sets[[set]] %in% unlist(sets[clear]))) clear <- c(clear, set)
  }
  first_few(clear, 5)
}

# Forward selection: the `columns` that join the `null` model, with the `z` and `variance` that each had on joining.
strong_features <- function(block) {
  strong <- list(null = block$null, columns = integer(), z = numeric(), variance = numeric())
  refit <- function(columns) {
    null_model(block$rows, block$y, as.matrix(block$x[, c(strong$columns, columns), drop = FALSE]))
  }
  # About one term for 20 balanced samples, or for 5 rare cases or events.
  while (length(strong$columns) < min(20, block$null$information / 5, block$null$free / 20)) {
    scores <- score_columns(block$x, strong$null, 3, 0)
    best <- which.max(abs(scores$z))
    significant <- abs(scores$z[best]) > max(3, stats::qnorm(1 - 0.025 / max(1, sum(scores$variance > 0))))
    if (!significant || !block$scoring$accounts_for(block$x, best, refit)) break
    strong <- list(
      null = refit(best), columns = c(strong$columns, best), z = c(strong$z, scores$z[best]),
      variance = c(strong$variance, scores$variance[best])
    )
  }
  strong
}

# Cautious p-values have a density that rises from 0, so a window just above the calls bounds it among them. Overlapping
# sets make the count noisy, and hence the floor.
adaptive_q_values <- function(p, window = c(0.02, 0.1)) {
  density <- (1 + sum(p > window[1] & p <= window[2])) / diff(window) / length(p)
  pmax(p, stats::p.adjust(p, "BH") * ifelse(p > window[1], 1, min(1, max(0.5, density))))
}
