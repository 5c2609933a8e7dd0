# Level, power and time of test_pathways() and test_features(), beside limma's camera() and fry() and SKAT.
# Usage: Rscript bench/pathway-tests.R [regex of scenarios, "AR" or "time"] [runs]
# Each run plants two single genes that are in many sets, and three sets whose members each carry little. A set is false
# if under two of its members carry signal. `power` and `fdr` are at q of 0.1. `p05` and `p001` are the shares of false
# sets under those p-values, and `lone_p05` that among the sets that hold a planted single gene.
source("bench/common.R")
use_one_thread()
`%||%` <- rlang::`%||%`

# 1000 genes that follow ten factors, or that are mutated at rates that differ by gene and by tumour.
simulated_background <- function(assay, samples) {
  genes <- sprintf("G%04d", 1:1000)
  x <- if (assay == "expression") {
    matrix(stats::rnorm(samples * 10), samples) %*% matrix(stats::rnorm(10000, sd = 0.4 / sqrt(1:10)), 10) +
      stats::rt(samples * 1000, 6) * 0.7
  } else {
    rates <- outer(stats::rlnorm(samples, 0, 0.8), stats::rlnorm(1000, log(0.005), 1))
    1 * (rates > stats::runif(length(rates)))
  }
  sizes <- stats::setNames(sample(6:40, 200, TRUE), paste("Set", 1:200))
  sets <- lapply(sizes, sample, x = genes, prob = 1 / (9 + 1:1000))
  list(x = `colnames<-`(x, genes), sets = sets, prior = hierarchy_prior(sets, hgnc = FALSE))
}

reactome_background <- local({
  made <- new.env()
  function() {
    rlang::env_cache(made, "background", {
      x <- 1 * (feature_matrix(study_cohort("prostate"), "mutation") > 0)
      study <- list(cohort = as_cohort(list(mutation = x)), features = colnames(x))
      sets <- asNamespace("tfgatenet")$tested_sets(reactome_prior(), study, c(2, Inf))
      list(x = x, sets = stats::setNames(lapply(sets$members, function(at) colnames(x)[at]), sets$node))
    })
  }
})

planted_genes <- function(sets) {
  lone <- sample(names(sort(-table(unlist(sets))))[1:20], 2)
  members <- list()
  for (k in 1:3) {
    free <- vapply(sets, function(set) length(set) %in% 8:30 && !any(set %in% c(lone, unlist(members))), TRUE)
    name <- sample(names(sets)[free], 1)
    members[[name]] <- sample(sets[[name]], round(0.6 * length(sets[[name]])))
  }
  list(lone = lone, members = members)
}

# The features `x` with the signal, and each sample's `risk`. With `lone_drives`, the risk follows the two single genes,
# and so do all genes that are correlated with them.
planted_signal <- function(assay, x, genes, lone_drives) {
  if (assay == "mutation") {
    hit <- vapply(c(as.list(genes$lone), genes$members), function(own) {
      carriers <- which(stats::runif(nrow(x)) < 0.15)
      x[cbind(carriers, match(own, colnames(x))[sample.int(length(own), length(carriers), TRUE)])] <<- 1
      rowSums(x[, own, drop = FALSE]) > 0
    }, logical(nrow(x)))
    return(list(x = x, risk = drop(hit %*% c(2, 1, 1.2, 1.2, 1.2)) + 0.5 * log1p(rowSums(x))))
  }
  risk <- if (lone_drives) drop(x[, genes$lone] %*% c(1.5, 0.7)) else stats::rnorm(nrow(x), sd = 1.5)
  members <- unlist(genes$members)
  slopes <- c(0.5, 0.2, 0.17 * ifelse(members %in% genes$members[[1]], 1, sample(c(-1, 1), length(members), TRUE)))
  x[, c(genes$lone, members)] <- x[, c(genes$lone, members)] + outer(risk, slopes * !lone_drives)
  list(x = x, risk = risk)
}

classes <- function(shares) {
  function(risk) {
    cut(rank(risk + stats::rlogis(length(risk))) / length(risk), c(0, cumsum(shares)), LETTERS[seq_along(shares)])
  }
}

survival_times <- function(longest) {
  function(risk) {
    time <- stats::rexp(length(risk), exp(0.6 * (risk - mean(risk))))
    followed <- stats::runif(length(risk), 0, longest)
    survival::Surv(pmin(time, followed), time <= followed)
  }
}

# A third of the genes follow `nuisance`, which also moves the risk.
confounded <- function(trial, nuisance) {
  genes <- sample(ncol(trial$x), ncol(trial$x) / 3)
  x <- trial$x[, genes]
  hits <- stats::runif(length(x)) < 0.03 * stats::pnorm(nuisance)
  trial$x[, genes] <- if (trial$assay == "mutation") pmax(x, hits) else x + nuisance
  replace(trial, "risk", list(trial$risk + nuisance))
}

# Each changes a trial before its outcome is drawn.
designs <- list(
  plain = identity,
  covariate = function(trial) {
    trial$samples$age <- stats::rnorm(nrow(trial$x))
    c(confounded(trial, trial$samples$age), list(covariates = "age"))
  },
  batch = function(trial) {
    batch <- sample(8, nrow(trial$x), TRUE)
    trial$samples$batch <- paste("Run", batch)
    confounded(trial, stats::rnorm(8)[batch])
  },
  repeated = function(trial) c(trial, list(copies = sample(4, nrow(trial$x), TRUE))),
  paired = function(trial) {
    patient <- (seq_len(nrow(trial$x)) + 1) %/% 2
    trial$samples$patient <- paste0("P", patient)
    trial <- confounded(trial, stats::rnorm(max(patient))[patient])
    c(trial, list(outcome = function(risk) factor(stats::ave(risk + stats::rlogis(length(risk)), patient, FUN = rank))))
  }
)

scenario <- function(outcome = classes(c(0.5, 0.5)), design = "plain", share = 1, lone_drives = FALSE, peers = FALSE) {
  list(outcome = outcome, design = design, share = share, lone_drives = lone_drives, peers = peers)
}
each_assay <- list(
  "two classes" = scenario(peers = TRUE), "three classes" = scenario(classes(c(0.25, 0.25, 0.5))),
  "5% cases" = scenario(classes(c(0.95, 0.05))), "small" = scenario(share = 0.06),
  "skewed continuous" = scenario(function(risk) exp(0.3 * (risk + stats::rlogis(length(risk))))),
  "survival" = scenario(survival_times(3)), "survival, few events" = scenario(survival_times(0.15)),
  "survival, covariate" = scenario(survival_times(3), "covariate"), "covariate" = scenario(design = "covariate"),
  "batches" = scenario(design = "batch"), "repeated samples" = scenario(design = "repeated"),
  "pairs" = scenario(design = "paired")
)
scenarios <- c(
  mutation = each_assay, expression = each_assay, reactome = each_assay[c("two classes", "survival")],
  list("expression.outcome follows two genes" = scenario(lone_drives = TRUE))
)

new_trial <- function(name) {
  scenario <- scenarios[[name]]
  assay <- if (startsWith(name, "expression")) "expression" else "mutation"
  samples <- round(scenario$share * c(expression = 300, mutation = 800)[[assay]] / 2) * 2
  background <- if (startsWith(name, "reactome")) reactome_background() else simulated_background(assay, samples)
  genes <- planted_genes(background$sets)
  trial <- c(planted_signal(assay, background$x, genes, scenario$lone_drives), background[-1], list(assay = assay))
  trial$samples <- data.frame(patient = paste0("P", seq_len(nrow(trial$x))))
  trial <- designs[[scenario$design]](trial)
  rows <- rep(seq_len(nrow(trial$x)), trial$copies %||% 1)
  trial$outcome <- (trial$outcome %||% scenario$outcome)(trial$risk)[rows]
  trial$x <- `rownames<-`(trial$x[rows, ], paste0("S", seq_along(rows)))
  if (assay == "expression") {
    trial$x <- trial$x + stats::rnorm(length(trial$x), sd = 0.3)
  }
  samples <- data.frame(sample = rownames(trial$x), trial$samples[rows, , drop = FALSE])
  trial$cohort <- as_cohort(stats::setNames(list(trial$x), assay), trial$outcome, samples = samples)
  c(trial, list(lone = genes$lone, planted = if (!scenario$lone_drives) genes$members))
}

with_q <- function(p) {
  data.frame(node = names(p), p_value = p, q_value = stats::p.adjust(p, "BH"))
}

limma_test <- function(test) {
  function(trial) {
    result <- test(t(trial$x), limma::ids2indices(trial$sets, colnames(trial$x)), stats::model.matrix(~ trial$outcome))
    with_q(stats::setNames(result$PValue.Mixed %||% result$PValue, rownames(result)))
  }
}

peers <- list(
  expression = if (requireNamespace("limma") && requireNamespace("statmod")) {
    list(camera = limma_test(limma::camera), fry = limma_test(limma::fry))
  },
  mutation = if (requireNamespace("SKAT")) {
    list(SKAT = function(trial) {
      data <- data.frame(case = as.integer(trial$outcome) - 1, burden = log1p(rowSums(trial$x)))
      null <- SKAT::SKAT_Null_Model(case ~ burden, data, "D", Adjustment = FALSE)
      with_q(vapply(trial$sets, function(set) suppressWarnings(SKAT::SKAT(trial$x[, set], null))$p.value, 0))
    })
  }
)

judged <- function(trial, result) {
  signal <- c(trial$lone, unlist(trial$planted))
  sets <- trial$sets[result$node]
  false <- vapply(sets, function(set) sum(set %in% signal) < 2, TRUE)
  lone <- false & vapply(sets, function(set) any(set %in% trial$lone), TRUE)
  called <- result$q_value <= 0.1
  c(
    power = mean(names(trial$planted) %in% result$node[called]), fdr = sum(called & false) / max(1, sum(called)),
    p05 = mean(result$p_value[false] <= 0.05), p001 = mean(result$p_value[false] <= 0.001),
    lone_p05 = mean(result$p_value[lone] <= 0.05)
  )
}

run_scenario <- function(name, runs) {
  results <- lapply(seq_len(runs), function(run) {
    trial <- withr::with_seed(1000 + run, suppressMessages(new_trial(name)))
    features <- test_features(trial$cohort, trial$covariates)
    null <- features$p_value[!features$feature %in% c(trial$lone, unlist(trial$planted))]
    own <- judged(trial, test_pathways(trial$cohort, trial$prior, trial$covariates))
    others <- if (scenarios[[name]]$peers && !is.null(trial$prior)) peers[[trial$assay]]
    rbind(
      test_pathways = c(own, feature_p05 = mean(null <= 0.05), feature_p001 = mean(null <= 0.001)),
      do.call(rbind, lapply(others, function(test) c(judged(trial, test(trial)), NA, NA)))
    )
  })
  means <- apply(simplify2array(results), 1:2, mean, na.rm = TRUE)
  data.frame(scenario = name, method = rownames(means), round(means, 4))
}

# Labels for the prostate cohort that follow AR and the burdens, as the real ones do, and nothing else.
calls_from_ar <- function(runs) {
  prostate <- study_cohort("prostate")
  assays <- prostate_assays(prostate)
  terms <- do.call(cbind, lapply(assays, function(x) cbind(x[, "AR"] > 0, log1p(Matrix::rowSums(x > 0)))))
  chance <- stats::glm.fit(cbind(1, terms), sample_table(prostate)$outcome, family = stats::binomial())$fitted.values
  calls <- replicate(runs, {
    sum(test_pathways(as_cohort(assays, factor(stats::runif(length(chance)) < chance)))$q_value <= 0.1)
  })
  cat("Labels from AR and burden alone: a set is called in", sum(calls > 0), "of", runs, "runs\n")
}

prostate_assays <- function(prostate) {
  lapply(stats::setNames(nm = c("mutation", "amplification", "deletion")), function(name) {
    x <- feature_matrix(prostate, name)
    methods::as(replace(x, is.na(x), 0), "CsparseMatrix")
  })
}

# The prostate cohort, and copies of it whose genes are shuffled so that no sample repeats another.
time_tests <- function() {
  prostate <- study_cohort("prostate")
  assays <- prostate_assays(prostate)
  invisible(reactome_prior())
  copied <- function(copies) {
    stacked <- lapply(assays, function(x) {
      shifted <- lapply(seq_len(copies) - 1, function(by) x[, (seq_len(ncol(x)) + by - 1) %% ncol(x) + 1])
      `rownames<-`(do.call(rbind, shifted), paste0("S", seq_len(copies * nrow(x))))
    })
    as_cohort(stacked, rep(sample_table(prostate)$outcome, copies))
  }
  expression <- matrix(stats::rnorm(500 * ncol(prostate)), 500, dimnames = list(paste0("S", 1:500), colnames(prostate)))
  cohorts <- list(
    prostate = prostate, "twice" = copied(2), "four times" = copied(4),
    "expression of its genes" = as_cohort(list(expression = expression), gl(2, 250))
  )
  cpu <- function(test) vapply(cohorts, function(cohort) cpu_seconds(suppressWarnings(test(cohort))), 0)
  data.frame(samples = vapply(cohorts, nrow, 0L), pathways = cpu(test_pathways), features = cpu(test_features))
}

arguments <- replace(c("", "20"), seq_along(commandArgs(TRUE)), commandArgs(TRUE))
chosen <- grep(arguments[1], names(scenarios), value = TRUE)
if (length(chosen) > 0) {
  print(do.call(rbind, lapply(chosen, run_scenario, as.integer(arguments[2]))), row.names = FALSE, width = 150)
}
if (grepl(arguments[1], "AR")) {
  withr::with_seed(1, calls_from_ar(as.integer(arguments[2])))
}
if (grepl(arguments[1], "time")) {
  print(withr::with_seed(1, time_tests()))
}
