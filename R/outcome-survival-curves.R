survival_table <- function(outcome, weights = NULL) {
  survival::survfit(outcome ~ 1, weights = weights, se.fit = FALSE, timefix = FALSE)
}

# At each `time` of an event, Breslow's cumulative `hazard` for a log relative hazard of 0; and the `last` follow-up.
breslow_baseline <- function(outcome, log_hazard) {
  table <- survival_table(outcome)
  hazard <- cumsum(table$n.event / survival_table(outcome, exp(log_hazard))$n.risk)
  list(time = table$time[table$n.event > 0], hazard = hazard[table$n.event > 0], last = max(table$time))
}

baseline_hazard <- function(fit) {
  fit[["calibration"]]$baseline %||% fit$outcome$baseline
}

hazard_at <- function(baseline, times) {
  c(0, baseline$hazard)[findInterval(times, baseline$time) + 1]
}

# Each sample's event, less the events expected by its time if all were alike.
log_rank_scores <- function(outcome) {
  table <- survival_table(outcome)
  event_flags(outcome) - table$cumhaz[findInterval(event_times(outcome), table$time)]
}

kaplan_meier <- function(outcome) {
  table <- survival_table(outcome)
  tibble::tibble(time = c(0, table$time), surviving = c(1, table$surv))
}

# One less the Kaplan-Meier estimate, with Peto's effective sample size: those still followed, over the share surviving.
risk_interval <- function(outcome, horizon, patients) {
  curve <- kaplan_meier(outcome)
  surviving <- curve$surviving[findInterval(horizon, curve$time)]
  followed <- mean(event_times(outcome) > horizon | (event_times(outcome) == horizon & event_flags(outcome) == 0))
  if (surviving > 0 && followed == 0) {
    return(list(observed = NA_real_, conf_low = NA_real_, conf_high = NA_real_))
  }
  share_interval(1 - surviving, patients * if (surviving > 0) followed / surviving else 1)
}

# A table for each sample. Nothing is known past the last follow-up.
survival_curves <- function(baseline, log_hazard, eval_time, call) {
  eval_time <- eval_time %||% default_times(baseline$time)
  if (!is.numeric(eval_time) || length(eval_time) == 0 || !all(is.finite(eval_time) & eval_time >= 0)) {
    cli::cli_abort("{.arg eval_time} must be finite times from 0 up.", call = call)
  }
  hazard <- hazard_at(baseline, eval_time)
  hazard[eval_time > baseline$last] <- NA
  lapply(log_hazard, function(value) {
    tibble::new_tibble(list(.eval_time = as.double(eval_time), .pred_survival = exp(-hazard * exp(value))))
  })
}

# With every time of an event, a cohort's curves would grow as the square of its size.
default_times <- function(times, most = 1000) {
  times[round(seq(1, length(times), length.out = min(length(times), most)))]
}
