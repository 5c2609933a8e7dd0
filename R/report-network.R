# See learner_report().
network_report <- function() {
  list(
    model = network_section, explanation = network_explanation,
    training = function(fit, cite) c(network_sentences(fit, cite), training_sentences(fit)),
    explaining = function(fit, cite) {
      sprintf(
        "Predictions were explained by DeepSHAP %s against %d training samples.",
        cite(c("lundberg", "shrikumar")), min(100L, length(split_rows(fit$cohort, "train")))
      )
    }
  )
}

network_section <- function(fit) {
  layers <- layer_table(fit)
  stacked <- ggplot2::facet_wrap(ggplot2::vars(.data$measure), ncol = 1, scales = "free_y")
  learning <- autoplot(fit, "learning") + stacked
  side_by_side(
    html_table(list(Layer = layers$layer, Units = layers$units, Edges = layers$edges, Parameters = layers$parameters)),
    html_figure(learning, "Learning curves. A line for each seed, with a point at the epoch that was kept.", 4.6)
  )
}

# The methods paragraph's sentences on the model and its training.
network_sentences <- function(fit, cite) {
  source <- intersect(fit$model$type, c("tf_gatenet", "dual_binn", "pnet", "pideel"))
  priors <- vapply(fit$priors, function(name) paste(c(name, cite(prior_sources(name))), collapse = " "), "")
  c(
    paste0("It was tfgatenet's \u201c", fit$name, "\u201d", if (length(source) > 0) " ", cite(source), "."),
    if (fit$model$type == "bkgnet") "That is a reconstruction of BKGNet, and not its authors' model.",
    sprintf("The network had %s parameters, with %s.", count_text(glance(fit)$n_parameters), network_parts(fit)),
    if (length(priors) > 0) paste0("Its prior knowledge was: ", paste(priors, collapse = "; "), "."),
    if (NROW(fit$recipe[["aliases"]]) > 0) "Gene symbols were matched through HGNC's aliases.",
    if (length(priors) > 0 && "matched_by" %in% names(fit$cohort$features)) {
      corrected <- sum(fit$cohort$features$matched_by == "correction", na.rm = TRUE)
      paste0(
        "Metabolites were identified through HMDB ", cite("hmdb"), ", MetaboAnalyst's synonyms, RefMet and ChEBI",
        if (corrected > 0) paste(", with", count_text(corrected), "set by a table of corrections"), "."
      )
    }
  )
}

network_parts <- function(fit) {
  blocks <- fit$graph$blocks
  cues <- blocks[[1]]$from
  # The first block of each numbered layer has its edges.
  layered <- Filter(function(block) block$kind != "normalise" && grepl("_[0-9]+(_sum)?$", block$name), blocks)
  stacks <- split(layered, factor(sub("_.*", "", names(layered)), c("pathway", "structure", "dense")), drop = TRUE)
  paste(collapse = "; ", c(
    if (length(cues) > 0) {
      sprintf("%s edges from %s transcription factors", count_text(length(cues)), count_text(length(unique(cues))))
    },
    unlist(Map(describe_stack, stacks, names(stacks), identical(fit$model[["graph"]], "protein"))),
    if (any(vapply(blocks, is_direct_path, TRUE))) "and a penalised linear path from every input"
  ))
}

describe_stack <- function(blocks, name, proteins) {
  top <- blocks[[length(blocks)]]
  units <- if (name == "structure") "chemical class" else if (proteins) "protein" else "pathway"
  kind <- paste0(if (top$gated) "gated ", if (top$kind == "dense") "fully connected" else units)
  widths <- prose_list(count_text(lengths(lapply(blocks, `[[`, "units"))))
  sprintf(if (length(blocks) > 1) "%s layers of %s units" else "a %s layer of %s units", kind, widths)
}

# As the paper presets do, whose heads do not add up to one logit.
balances_classes <- function(fit) {
  isFALSE(fit[["graph"]]$summed)
}

training_sentences <- function(fit) {
  settings <- fit$settings
  loss <- fit_family(fit)$loss
  if (balances_classes(fit)) {
    loss <- paste0("each head's ", loss, ", with the classes weighted equally,")
  }
  stops <- settings$patience < settings$epochs
  measure <- if (settings$follow_loss) "the least validation loss" else "the highest validation AUPRC"
  c(
    sprintf(
      "%s trained on %s by Adam (starting rate %g, batches of %d) for at most %s epochs%s, keeping the epoch with %s.",
      seed_subject(fit, "network"), loss, settings$learning_rate, settings$batch_size, count_text(settings$epochs),
      if (stops) sprintf(", stopping after %d with no gain", settings$patience) else "", measure
    ),
    if (settings$rotate_validation) {
      "The training and validation samples were pooled, and each seed validated on its own fold of them."
    },
    if (settings$averaging > 0) "Weights were a moving average over training.",
    if (settings$tempered) "Each network's output was scaled to fit its validation samples.",
    if (length(fit$seeds) > 1) "Predictions were the mean over the seeds."
  )
}

seed_subject <- function(fit, noun) {
  seeds <- fit$seeds
  if (length(seeds) == 1) {
    return(sprintf("One %s (seed %d) was", noun, seeds))
  }
  listed <- if (length(seeds) > 2 && all(diff(as.double(seeds)) == 1)) paste(range(seeds), collapse = " to ")
  sprintf("For each of %d seeds (%s), a %s was", length(seeds), listed %||% prose_list(seeds), noun)
}
