#pragma once

// Between R's lists and the core's types. R counts from 1, and the core from 0.

#include <Rcpp/Lightest>
#include <cstdint>
#include <vector>

#include "core/engine.h"
#include "core/trainer.h"

namespace tfgatenet {

std::vector<int> as_indices(SEXP from_one);

// A graph's `channels` has a count for each source. With several it is named, an input block names its `source`, and
// the inputs hold each in a list `sources`. The inputs of a lone source may also stand for themselves.
std::shared_ptr<const Problem> as_problem(const Rcpp::List& graph, const Rcpp::List& inputs);

TrainingSettings as_settings(const Rcpp::List& settings);

// What a graph's logits mean, which settles its loss and what it predicts.
enum class Link { logistic, softmax, identity, hazard };

Link as_link(const Rcpp::List& graph);
std::shared_ptr<const Loss> as_loss(const Rcpp::List& replicate, const Problem& problem, Link link);
std::shared_ptr<const Readout> make_readout(Link link, int output);

// In R, parameters are a list of numeric vectors named by tensor.
std::vector<float> as_parameters(const Rcpp::List& tensors, const Network& network);
Rcpp::List wrap_parameters(const std::vector<float>& parameters, const Network& network);

// For each block by name, and each of its parts by name, the positions from 1 of its attributions.
Rcpp::List wrap_places(const AttributionLayout& layout, const Graph& graph);

Rcpp::List wrap_trained(const Trained& trained, const Network& network);

}  // namespace tfgatenet
