# Coverage of the 95% intervals, and how often a test finds a difference between two equally good models, on simulated
# predictions. No model is fitted, so it can afford many designs. bench/level.R goes through the public functions.
# Usage: Rscript bench/level-scores.R [cohorts] [seed] [regex of designs]
internal <- asNamespace("tfgatenet")
arguments <- replace(c("400", "1", ""), seq_along(commandArgs(TRUE)), commandArgs(TRUE))

# A design is a function of the number of samples, which gives their `label`, `patient` and two models' predictions.
two_models <- function(label, predict, patient = seq_along(label)) {
  draw <- function() stats::rnorm(max(patient))[patient] * sqrt(0.8) + stats::rnorm(length(label)) * sqrt(0.2)
  shared <- draw()
  noise <- function() (shared + draw()) / sqrt(2)
  list(label = label, patient = patient, prediction = predict(noise()), prediction_reference = predict(noise()))
}

# `hidden` of the cases look like controls. A patient has `copies` samples, or if `matched` one of each class.
binary <- function(shift, prevalence = 0.5, copies = 1, hidden = 0, matched = FALSE) {
  function(n) {
    cases <- round(n / copies * prevalence)
    label <- rep(rep(1:0, c(cases, n / copies - cases)), copies)
    mean <- shift * (label * (stats::runif(n) > hidden) - 0.5)
    patient <- rep_len(seq_len(n / (copies + matched)), n)
    two_models(label, function(noise) stats::plogis(shift * (mean + noise) + stats::qlogis(prevalence)), patient)
  }
}

multiclass <- function(shift, shares = c(1, 1, 1) / 3) {
  function(n) {
    label <- findInterval(stats::ppoints(n), cumsum(shares))
    two_models(label, function(noise) {
      odds <- exp(-outer(shift * label + noise, shift * 0:2, "-")^2 / 2) * rep(shares, each = n)
      unname(split(odds / rowSums(odds), seq_len(n)))
    })
  }
}

continuous <- function(error, tails = identity) {
  function(n) {
    signal <- stats::rnorm(n)
    two_models(signal + error * tails(stats::rnorm(n)), function(noise) signal + error * noise / 2)
  }
}

survival <- function(effect, events) {
  function(n) {
    risk <- stats::rnorm(n)
    time <- rank(stats::rexp(n, exp(effect * risk))) / n
    end <- stats::runif(n, events / 2, 1.5 * events)
    label <- internal$as_survival(pmin(time, end), time <= end, NULL)
    two_models(label, function(noise) risk + noise / effect / 2)
  }
}

heavy <- function(z) stats::qt(stats::pnorm(z), 5)
design <- function(kind, simulate, sizes = c(10, 40, 100)) list(kind = kind, simulate = simulate, sizes = sizes)
designs <- list(
  "binary weak" = design("binary", binary(0.5)),
  "binary good" = design("binary", binary(1.8)),
  "binary near-perfect" = design("binary", binary(3.3)),
  "binary hidden cases" = design("binary", binary(4, hidden = 0.12), c(40, 100)),
  "binary weak 1:50" = design("binary", binary(0.5, 1 / 51), c(102, 510)),
  "binary good 1:50" = design("binary", binary(1.8, 1 / 51), c(102, 510)),
  "binary near-perfect 1:50" = design("binary", binary(3.3, 1 / 51), c(102, 510)),
  "binary 4 samples a patient" = design("binary", binary(1.8, copies = 4), c(40, 160)),
  "binary matched" = design("binary", binary(1, matched = TRUE), c(40, 100)),
  "multiclass weak" = design("multiclass", multiclass(0.4), c(40, 100)),
  "multiclass near-perfect" = design("multiclass", multiclass(4), c(40, 100)),
  "multiclass 1:50" = design("multiclass", multiclass(1.5, c(50, 50, 2) / 102), 102),
  "continuous weak" = design("continuous", continuous(2)),
  "continuous near-perfect" = design("continuous", continuous(0.1)),
  "continuous heavy tails" = design("continuous", continuous(1, heavy), c(40, 100)),
  "survival weak" = design("survival", survival(0.5, 0.6)),
  "survival near-perfect" = design("survival", survival(12, 0.6)),
  "survival 1:50" = design("survival", survival(1, 0.02), c(102, 510))
)

with_calibration <- function(table, scored, kind) {
  baseline <- list(time = 1:90 / 100, hazard = -log(1 - 1:90 / 100), last = 0.9)
  fit <- list(levels = 1:3, outcome = list(family = kind, baseline = baseline))
  rbind(table, internal$calibration_metrics(scored$prediction, scored$label, scored$patient, fit)[names(table)])
}

intervals <- function(scored, kind, resamples, seed = 1) {
  metrics <- internal$outcome_metrics(kind, scored[c("label", "patient", "prediction")], resamples, seed)
  table <- internal$summarise_resamples(metrics, 0.95)
  with_calibration(table, scored, kind)
}

judge <- function(design, n, truth) {
  runs <- lapply(seq_len(as.integer(arguments[1])), function(seed) {
    scored <- design$simulate(n)
    table <- intervals(scored, design$kind, 500, seed)
    paired <- tibble::new_tibble(c(scored, list(sample = seq_len(n), round = rep(1, n), fold = rep(1, n))))
    tests <- internal$patient_tests(paired, list(family = design$kind, inflation = 1, conf_level = 0.95), 500, seed)
    list(
      covered = stats::setNames(table$conf_low <= truth + 1e-9 & table$conf_high >= truth - 1e-9, table$metric),
      rejected = stats::setNames(tests$p_value <= 0.05, ifelse(tests$test == "delong", "delong", tests$metric))
    )
  })
  lapply(c(covered = "covered", rejected = "rejected"), function(part) {
    # Where a result is not defined, nothing is claimed.
    found <- do.call(rbind, lapply(runs, `[[`, part))
    round(100 * colMeans(replace(found, is.na(found), part == "covered")), 1)
  })
}

set.seed(as.integer(arguments[2]))
options(width = 200)
results <- list()
for (name in grep(arguments[3], names(designs), value = TRUE)) {
  design <- designs[[name]]
  truth <- intervals(design$simulate(102000), design$kind, 0)$estimate
  for (n in design$sizes) {
    results[[design$kind]][[paste0(name, ", ", n)]] <- judge(design, n, truth)
  }
}
for (part in c("covered", "rejected")) {
  cat("\nPer cent", part, "\n")
  for (kind in results) {
    table <- do.call(rbind, lapply(kind, `[[`, part))
    colnames(table) <- abbreviate(colnames(table), 9)
    print(table)
  }
}
