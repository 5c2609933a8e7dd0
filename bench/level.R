# Through the public functions: how often each test that is printed by default rejects a true null at the 5% level, and
# how often 95% intervals cover. It fails if a rate is above 7%, or a coverage below 92%.
# Usage: Rscript bench/level.R [cohorts] [regex of designs]
library(tfgatenet)
arguments <- replace(c("300", ""), seq_along(commandArgs(TRUE)), commandArgs(TRUE))
short <- fit_control(epochs = 4, threads = 1)
# The paper preset would hardly move in so few epochs.
hasty <- fit_control(epochs = 4, learning_rate = 0.05, threads = 1)

noise <- function(n) {
  simulate_cohort("metabolomic", n, 60, effect = 0, seed = sample.int(1e9, 1))
}

reference <- colMeans(log(feature_matrix(simulate_cohort("metabolomic", 5000, 60, effect = 0))[, 1:4]))

# About standard normal.
signal_of <- function(cohort) {
  rowSums(log(feature_matrix(cohort)[, 1:4])) - sum(reference)
}

# From a latent value with a standard normal distribution.
outcomes <- list(
  binary = function(z) factor(z > 0, c(FALSE, TRUE)),
  "binary 1:50" = function(z) factor(z > stats::qnorm(50 / 51), c(FALSE, TRUE)),
  multiclass = function(z) cut(z, c(-Inf, -0.43, 0.43, Inf), c("a", "b", "c")),
  continuous = identity,
  survival = function(z) {
    end <- stats::rexp(length(z), 0.4)
    survival::Surv(pmin(exp(-z), end), exp(-z) <= end)
  }
)

# The latent value has this `correlation` with the features.
cohort_of <- function(n, outcome, correlation = 0) {
  cohort <- noise(n)
  latent <- correlation * signal_of(cohort) + sqrt(1 - correlation^2) * stats::rnorm(n)
  as_cohort(cohort, outcomes[[outcome]](unname(latent)))
}

with_columns <- function(cohort, ...) {
  sample_table(cohort) <- data.frame(sample = rownames(cohort), ...)
  cohort
}

# A design returns a function that simulates one cohort, and says for each test or interval whether it was wrong.
interval_design <- function(n, outcome, correlation) {
  force(list(n, outcome, correlation))
  function() {
    model <- fit(cohort_of(1500, outcome, correlation), seeds = 1, control = fit_control(epochs = 30, threads = 1))
    score <- function(n, ...) assess(model, cohort_of(n, outcome, correlation), keep_seen = TRUE, source = NULL, ...)
    truth <- score(40000, resamples = 0)$estimate
    function() {
      found <- score(n, resamples = 1000, seed = sample.int(1e9, 1))
      stats::setNames(found$conf_low > truth + 1e-9 | found$conf_high < truth - 1e-9, paste("interval", found$metric))
    }
  }
}

# At 1:50 a draw may have too few cases to train and validate in every fold, which the package refuses.
foldable_cohort <- function(...) {
  cohort <- cohort_of(...)
  outcome <- sample_table(cohort)$outcome
  if (is.factor(outcome) && min(table(outcome)) < 6) foldable_cohort(...) else cohort
}

# Two networks that differ only in their random pathways are equally good.
benchmark_design <- function(n, outcome, correlation = 0, ...) {
  force(list(n, outcome, correlation, ...))
  function() {
    features <- colnames(noise(2))
    random_network <- function() {
      pathways <- hierarchy_prior(split(sample(features, 30), rep(letters[1:5], 6)), hgnc = FALSE)
      dual_binn("paper", branches = "pathway", pathways = pathways)
    }
    function() {
      models <- list(a = random_network(), b = random_network())
      cohort <- foldable_cohort(n, outcome, correlation)
      result <- benchmark_models(cohort, models, sample.int(1e6, 1), control = hasty, resamples = 500, ...)
      tests <- tidy(result, "differences")
      tests <- tests[tests$metric %in% c("auroc", "auprc", "macro_auroc", "log_loss", "rmse", "r_squared", "c_index"), ]
      pooled <- tidy(result)[1, ]
      c(
        stats::setNames(tests$p_value <= 0.05, paste(tests$test, tests$metric)),
        if (correlation == 0 && outcome != "continuous") {
          c("interval pooled" = pooled$pooled_low > 0.5 | pooled$pooled_high < 0.5)
        }
      )
    }
  }
}

null_design <- function(test, make_cohort, ...) {
  force(list(test, make_cohort, ...))
  function() {
    function() {
      found <- utils::head(tidy(test(make_cohort(), NULL, 19, control = short, seed = sample.int(1e6, 1), ...)), 2)
      stats::setNames(found$p_value <= 0.05, found$metric)
    }
  }
}

# A patient's samples are alike.
repeated <- function(patient, class) {
  function() {
    x <- feature_matrix(noise(length(patient)))
    x <- x * matrix(stats::rlnorm(max(patient) * ncol(x)), max(patient))[patient, ]
    as_cohort(x, class, samples = data.frame(sample = rownames(x), patient))
  }
}

# The features tell the covariate, and of the outcome nothing more.
confounded <- function() {
  cohort <- noise(100)
  age <- unname(signal_of(cohort)) + stats::rnorm(100, sd = 0.5)
  with_columns(as_cohort(cohort, stats::rbinom(100, 1, stats::plogis(1.5 * age))), age = age)
}

audit_design <- function(n, outcome) {
  force(list(n, outcome))
  function() {
    function() {
      cohort <- with_columns(cohort_of(n, outcome), study = sample(4, n, TRUE), plate = paste(sample(n / 2, n, TRUE)))
      checks <- tidy(audit_cohort(cohort))
      checks <- checks[match(c("study", "batch", "spread", "feature"), checks$check), ]
      c(
        stats::setNames(checks$flagged, paste("flagged", checks$check)),
        stats::setNames(checks$conf_low > 0.5 | checks$conf_high < 0.5, paste("interval", checks$check))
      )
    }
  }
}

dense_permutation <- function(cohort, model, ...) permutation_test(cohort, dense_net(), ...)

# With the signal in fixed features, or a fixed seed, one lucky graph or start would serve every cohort.
reseeded_rewiring <- function(...) rewiring_test(..., seeds = sample.int(1e6, 1))

signal_anywhere <- function() {
  cohort <- noise(100)
  signal <- scale(rowSums(log(feature_matrix(cohort)[, sample(60, 4)])))
  as_cohort(cohort, outcomes$binary(0.5 * c(signal) + sqrt(0.75) * stats::rnorm(100)))
}

designs <- list(
  "benchmark, split, 200" = benchmark_design(200, "binary"),
  "benchmark, 5 folds, 100" = benchmark_design(100, "binary", folds = 5),
  "benchmark, 3 folds, 40" = benchmark_design(40, "binary", folds = 3),
  "benchmark, 3 folds, 510 at 1:50" = benchmark_design(510, "binary 1:50", folds = 3),
  "benchmark, 3 folds thrice, 100" = benchmark_design(100, "binary", folds = 3, repeats = 3),
  "benchmark, 3 folds, multiclass" = benchmark_design(100, "multiclass", folds = 3),
  "benchmark, 3 folds, continuous" = benchmark_design(100, "continuous", folds = 3),
  "benchmark, 3 folds, survival" = benchmark_design(100, "survival", folds = 3),
  "permutation, 100" = null_design(permutation_test, function() cohort_of(100, "binary")),
  "permutation, matched" = null_design(dense_permutation, repeated(rep(1:50, 2), rep(0:1, each = 50))),
  "permutation, unbalanced" = null_design(dense_permutation, repeated(c(1:25, rep(26:50, 3)), rep(0:1, c(25, 75)))),
  "permutation, covariate" = null_design(permutation_test, confounded, covariates = "age"),
  "rewiring, 100" = null_design(reseeded_rewiring, signal_anywhere),
  "audit, 40" = audit_design(40, "binary"),
  "audit, 100" = audit_design(100, "binary"),
  "audit, 510 at 1:50" = audit_design(510, "binary 1:50"),
  "audit, survival" = audit_design(100, "survival")
)
for (outcome in names(outcomes)) {
  for (n in if (outcome == "binary 1:50") c(102, 510) else c(40, 100)) {
    designs[[sprintf("assess, %s, weak, %d", outcome, n)]] <- interval_design(n, outcome, 0.4)
    designs[[sprintf("assess, %s, near-perfect, %d", outcome, n)]] <- interval_design(n, outcome, 0.98)
  }
}

holds <- vapply(grep(arguments[2], names(designs), value = TRUE), function(name) {
  set.seed(2000 + match(name, names(designs)))
  started <- proc.time()[["user.self"]]
  wrong <- suppressWarnings(suppressMessages({
    simulate <- designs[[name]]()
    do.call(rbind, replicate(as.integer(arguments[1]), simulate(), simplify = FALSE))
  }))
  # Where a result is not defined, nothing is claimed.
  rates <- 100 * colSums(wrong, na.rm = TRUE) / nrow(wrong)
  interval <- startsWith(names(rates), "interval")
  shown <- sprintf("%s %.1f", names(rates), ifelse(interval, 100 - rates, rates))
  cat(sprintf("%s (%.0f s): %s\n", name, proc.time()[["user.self"]] - started, toString(shown)))
  all(rates <= ifelse(interval, 8, 7))
}, NA)
if (!all(holds)) {
  stop("The level does not hold in: ", paste(names(which(!holds)), collapse = "; "))
}
