# A learner trains a model and predicts with it, so that no other code asks whether it is a network.
# A `design` is what lay_out() gives, and a `problem` has its `encoded` inputs and its `layout`.
#
#   layout, stored            the field that says how inputs are used, and those that a fit must have besides
#   class                     of its fits
#   tunable                   the settings that fit_control() and tune_model() may set
#   explains                  whether SHAP values and what builds on them are defined
#   serves(model, family)     whether it can learn that outcome
#   complete(design, blocks, family, levels)   the design with the `blocks` of its terms, made to predict this outcome
#   train(tasks, problems, control, on_result, on_progress)   for each task what was learned, or else its `error`.
#                             One that overfits may add `held_out`, predictions of those rows for the family's settle()
#   parts(trained, seeds)     the fields of a fit, from those results
#   outputs(fit, encoded, threads)   samples by seeds; with several outputs, their samples stand one below the other
#   learned_from(settings)    the parts of the split that it has seen
#   inputs_used(fit)          positions among the features, with 0 for the burden
#   glance(fit), describe(fit, overview), tables(fit)   for glance(), print() and summary()
learner_of <- function(model) {
  list(network = network_learner, baseline = baseline_learner)[[model$learner]]()
}

serves <- function(model, family) {
  learner_of(model)$serves(model, family)
}

# Logistic regression is so called only for two classes.
model_name <- function(model, family) {
  if (family$thresholded) model$name else model[["general_name"]] %||% model$name
}
