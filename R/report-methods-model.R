# The methods paragraph's sentences on the model and its training.
network_sentences <- function(fit, cite) {
  source <- model_sources[startsWith(fit$name, names(model_sources))]
  priors <- vapply(fit$priors, function(name) paste(c(name, cite(prior_sources(name))), collapse = " "), "")
  c(
    paste0("It was tfgatenet's \u201c", fit$name, "\u201d", if (length(source) > 0) " ", cite(source), "."),
    if (startsWith(fit$name, "BKGNet")) "That is a reconstruction of BKGNet, and not its authors' model.",
    sprintf("The network had %s parameters, with %s.", count_text(glance(fit)$n_parameters), network_parts(fit)),
    if (length(priors) > 0) paste0("Its prior knowledge was: ", paste(priors, collapse = "; "), "."),
    if (NROW(fit$inputs[["aliases"]]) > 0) "Gene symbols were matched through HGNC's aliases.",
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
    unlist(Map(describe_stack, stacks, names(stacks), fit$name == "BKGNet-Protein")),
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
  !is_baseline(fit) && !fit$graph$summed
}

training_sentences <- function(fit) {
  settings <- fit$settings
  loss <- switch(fit$outcome$kind,
    continuous = "squared error",
    survival = "Cox's partial likelihood",
    if (balances_classes(fit)) "each head's cross-entropy, with the classes weighted equally," else "cross-entropy"
  )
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

baseline_sentences <- function(fit, cite) {
  kind <- fit$settings$kind
  settings <- fit$settings[!names(fit$settings) %in% c("kind", "with_validation")]
  packages <- baseline_kinds[[kind]]$packages
  c(
    paste0(
      "It was tfgatenet's baseline \u201c", fit$name, "\u201d", if (kind == "ten_dm") paste0(" ", cite("chen")),
      if (length(settings) > 0) paste(", with", prose_list(paste(names(settings), "=", lapply(settings, format)))),
      ", fitted to the training ", if (fit$settings$with_validation) "and validation ", "samples",
      if (length(packages) > 0) paste(" by", prose_list(packages)), "."
    ),
    if (kind == "elastic_net") "Its penalty was chosen by cross-validation within those.",
    if (length(unique(fit$learners)) > 1) paste(seed_subject(fit, "model"), "fitted, and their predictions averaged.")
  )
}
