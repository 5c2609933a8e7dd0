survival_family <- function() {
  new_family(
    name = "survival", noun = "a survival outcome", claims = survival::is.Surv, link = "hazard",
    loss = "Cox's partial likelihood", headline = "c_index", shown = "c_index", metrics = survival_metrics,
    figure = "risk_groups", classical = survival_classical(), settle = with_baseline_hazard,
    audit = survival_targets, calibration = survival_calibration, regression = cox_regression(),
    rank_scores = function(outcome, high) log_rank_scores(outcome), calibrator = hazard_calibrator(),
    types = function(levels) list(linear_pred = ".pred_linear_pred", survival = ".pred"),
    curves = list(survival = function(fit, table, eval_time, call) {
      survival_curves(baseline_hazard(fit), table$.pred_linear_pred, eval_time, call)
    }),
    columns = function(prediction, levels) list(.pred_linear_pred = prediction),
    bind = function(outcomes, call) survival_from_surv(do.call(c, outcomes), call),
    strata = function(outcome) droplevels(factor(event_flags(outcome), 0:1, c("censored", "event"))),
    contrasts = function(outcome) cbind(log_rank_scores(outcome)),
    describe = function(outcome) {
      sprintf("survival, %d known with %d events", sum(!is.na(outcome)), sum(event_flags(outcome), na.rm = TRUE))
    },
    footnote = "A time with + is censored.", method = "the C-index is Harrell's",
    target = function(fit) "the hazard of an event", explained = function(level) "log relative hazard",
    overview = function(outcome) {
      known <- outcome[!is.na(outcome)]
      list(Events = sum(event_flags(known)), "Median time" = stats::median(event_times(known)))
    },
    shortfall = function(outcome, part) if (sum(event_flags(outcome)) == 0) "no event",
    targets = function(outcome) list(labels = event_times(outcome), events = event_flags(outcome))
  )
}

# Cox's likelihood leaves the level of the log hazard open, so each seed's is centred on the samples that it learned
# from. They also give the baseline hazard.
with_baseline_hazard <- function(learned, outcome, predict) {
  by_seed <- predict()
  learned$centre <- -unname(colMeans(by_seed))
  learned$baseline <- breslow_baseline(outcome, rowMeans(by_seed) - mean(by_seed))
  learned
}

survival_targets <- function(outcome) {
  contrast <- log_rank_scores(outcome)
  list(
    class = factor(contrast > 0, c(FALSE, TRUE), c("later or no event", "earlier event")),
    targets = list("earlier event" = list(
      family = "survival", label = outcome, contrast = contrast, cases = event_flags(outcome) == 1, controls = TRUE
    ))
  )
}

# NULL if no sample has an event within the fit's follow-up.
survival_calibration <- function(scored, fit, bins = 5) {
  horizon <- survival_horizon(fit, scored$label)
  if (!is.na(horizon)) {
    curves <- survival_curves(baseline_hazard(fit), scored$prediction, horizon, NULL)
    observe <- function(rows, patients) risk_interval(scored$label[rows], horizon, patients)
    list(
      measure = sprintf("risk of an event by time %g", signif(horizon, 4)),
      groups = calibration_by_rank(1 - vapply(curves, `[[`, 0, ".pred_survival"), scored$patient, observe, bins)
    )
  }
}

# The median time of these samples, or their first event if that is later. The fit knows nothing past its own follow-up.
survival_horizon <- function(fit, outcome) {
  last <- baseline_hazard(fit)$last
  first <- min(event_times(outcome)[event_flags(outcome) == 1], Inf)
  if (first > last) NA else min(max(stats::median(event_times(outcome)), first), last)
}

survival_metrics <- function(prediction, label, folds, resampler, ...) {
  times <- event_times(label)
  events <- event_flags(label)
  sorted <- order(-times, events)
  sums <- resampler$sums(function(weights) {
    pairs <- Reduce(`+`, lapply(split(sorted, folds[sorted]), function(rows) {
      ranks <- rank(prediction[rows], ties.method = "min")
      concordance_sums(weights, rows, ranks, times[rows], events[rows]) / length(rows)
    }))
    cbind(pairs, crossprod(weights, cbind(events)))
  })
  imagined <- resampler$imagine(events == 1)
  cbind(c_index = with_imagined(sums$concordant / sums$pairs, sums$events, imagined, share = ranked_share))
}
