#include "convert.h"

#include <Eigen/SparseCore>
#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <stdexcept>
#include <string>
#include <utility>

#include "core/outcome_losses.h"

namespace tfgatenet {
namespace {

using SampleRows = Eigen::SparseMatrix<float, Eigen::RowMajor>;

template <class T>
T field(const Rcpp::List& list, const char* name) {
  if (!list.containsElementNamed(name)) {
    throw std::invalid_argument(std::string("The field '") + name + "' is missing.");
  }
  return Rcpp::as<T>(list[name]);
}

int position(const std::string& name, const std::vector<std::string>& names) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) {
    throw std::invalid_argument("The graph has the unknown name '" + name + "'.");
  }
  return static_cast<int>(found - names.begin());
}

Block as_block(const Rcpp::List& from, const std::vector<std::string>& earlier,
               const std::vector<std::string>& sources) {
  Block block;
  block.name = field<std::string>(from, "name");
  const auto kind = field<std::string>(from, "kind");
  if (kind_named(kind) == nullptr) {
    throw std::invalid_argument("The graph has the unknown kind of block '" + kind + "'.");
  }
  block.kind = kind_named(kind)->kind;
  block.activation = static_cast<Activation>(
      position(field<std::string>(from, "activation"), {"identity", "tanh", "relu", "sigmoid"}));
  block.width = static_cast<int>(field<Rcpp::CharacterVector>(from, "units").size());
  for (const std::string& input : field<std::vector<std::string>>(from, "inputs")) {
    block.inputs.push_back(position(input, earlier));
  }
  for (const std::string& owner : field<std::vector<std::string>>(from, "shares")) {
    block.shares = position(owner, earlier);
  }
  block.edges = {as_indices(field<SEXP>(from, "from")), as_indices(field<SEXP>(from, "to"))};
  block.gated = field<bool>(from, "gated");
  block.biased = field<bool>(from, "biased");
  block.factored = from.containsElementNamed("factored") && field<bool>(from, "factored");
  block.dropout = field<float>(from, "dropout");
  block.head_weight = field<float>(from, "head_weight");
  block.weight_bound = field<float>(from, "weight_bound");
  block.bias_bound = field<float>(from, "bias_bound");
  block.cue_bound = field<float>(from, "cue_bound");
  if (block.inputs.empty() && (sources.size() > 1 || from.containsElementNamed("source"))) {
    block.source = position(field<std::string>(from, "source"), sources);
  }
  block.first_feature = std::max(field<int>(from, "first_feature"), 0) - 1;
  block.weight_start = field<float>(from, "weight_start");
  block.head_sparsity = field<float>(from, "head_sparsity");
  block.head_pace = field<float>(from, "head_pace");
  block.decay = field<float>(from, "decay");
  block.head_decay = field<float>(from, "head_decay");
  return block;
}

std::vector<std::string> source_names(const Rcpp::List& graph) {
  const auto channels = field<Rcpp::NumericVector>(graph, "channels");
  auto names = channels.hasAttribute("names") ? Rcpp::as<std::vector<std::string>>(channels.names())
                                              : std::vector<std::string>(channels.size());
  if (std::set<std::string>(names.begin(), names.end()).size() < names.size()) {
    throw std::invalid_argument("Each source of the graph needs a name of its own.");
  }
  return names;
}

Graph as_graph(const Rcpp::List& graph, const std::vector<std::string>& sources) {
  Graph result;
  result.channels = field<std::vector<int>>(graph, "channels");
  result.summed = field<bool>(graph, "summed");
  result.outputs = field<int>(graph, "outputs");
  const auto gate = field<Rcpp::List>(graph, "gate");
  result.gate = {field<float>(gate, "temperature"), field<float>(gate, "mean_penalty"),
                 field<float>(gate, "entropy_penalty")};
  const auto blocks = field<Rcpp::List>(graph, "blocks");
  std::vector<std::string> names;
  for (R_xlen_t i = 0; i < blocks.size(); ++i) {
    result.blocks.push_back(as_block(blocks[i], names, sources));
    names.push_back(result.blocks.back().name);
  }
  validate(result);
  return result;
}

std::vector<bool> as_presence(const Rcpp::List& source) {
  if (!source.containsElementNamed("present")) {
    return {};
  }
  const auto present = field<Rcpp::LogicalVector>(source, "present");
  if (present.size() == 0 || std::count(present.begin(), present.end(), NA_LOGICAL) > 0) {
    throw std::invalid_argument("A source must say of each sample whether it is present.");
  }
  return Rcpp::as<std::vector<bool>>(present);
}

Source as_source(const Rcpp::List& source, int samples, int features, int channels) {
  const std::vector<int> sample = as_indices(field<SEXP>(source, "sample"));
  const std::vector<int> feature = as_indices(field<SEXP>(source, "feature"));
  const std::vector<int> channel = as_indices(field<SEXP>(source, "channel"));
  const auto value = field<std::vector<float>>(source, "value");
  std::vector<Eigen::Triplet<float>> triplets(value.size());
  for (std::size_t i = 0; i < value.size(); ++i) {
    check_measurement({sample.at(i), feature.at(i), channel.at(i), value[i]}, samples, features, channels);
    triplets[i] = {sample[i], feature[i] * channels + channel[i], value[i]};
  }
  // This orders them, and sums those of one place.
  SampleRows rows(samples, features * channels);
  rows.setFromTriplets(triplets.begin(), triplets.end());
  triplets = std::vector<Eigen::Triplet<float>>();
  std::vector<Measurement> measurements;
  measurements.reserve(rows.nonZeros());
  for (int row = 0; row < samples; ++row) {
    for (SampleRows::InnerIterator it(rows, row); it; ++it) {
      measurements.push_back({row, it.index() / channels, it.index() % channels, it.value()});
    }
  }
  return {samples, features, channels, measurements, as_presence(source)};
}

}  // namespace

std::vector<int> as_indices(SEXP from_one) {
  auto indices = Rcpp::as<std::vector<int>>(from_one);
  for (int& index : indices) {
    index = std::max(index, 0) - 1;  // NA is the lowest int.
  }
  return indices;
}

std::shared_ptr<const Problem> as_problem(const Rcpp::List& graph, const Rcpp::List& inputs) {
  const std::vector<std::string> names = source_names(graph);
  Graph blocks = as_graph(graph, names);
  const int samples = std::max(field<int>(inputs, "samples"), 0);
  const bool lone = blocks.sources() == 1 && !inputs.containsElementNamed("sources");
  std::vector<Source> sources;
  for (int s = 0; s < blocks.sources(); ++s) {
    const auto values = lone ? inputs : field<Rcpp::List>(field<Rcpp::List>(inputs, "sources"), names[s].c_str());
    sources.push_back(as_source(values, samples, blocks.features(s), blocks.channels[s]));
  }
  return std::make_shared<const Problem>(std::move(blocks), Inputs(std::move(sources)));
}

TrainingSettings as_settings(const Rcpp::List& settings) {
  TrainingSettings result;
  result.epochs = field<int>(settings, "epochs");
  result.patience = static_cast<int>(std::min<double>(field<double>(settings, "patience"), result.epochs));
  result.batch_size = field<int>(settings, "batch_size");
  result.rate = field<double>(settings, "learning_rate");
  result.min_rate = field<double>(settings, "min_rate");
  result.rate_factor = field<double>(settings, "rate_factor");
  result.rate_period = field<int>(settings, "rate_period");
  result.rate_on_plateau = field<bool>(settings, "rate_on_plateau");
  result.follow_loss = field<bool>(settings, "follow_loss");
  result.tempered = field<bool>(settings, "tempered");
  result.averaging = field<float>(settings, "averaging");
  return result;
}

std::shared_ptr<const Loss> as_loss(const Rcpp::List& replicate, const Problem& problem, Link link) {
  const Graph& graph = problem.network.graph();
  if (field<Rcpp::NumericVector>(replicate, "labels").size() != problem.inputs.samples()) {
    throw std::invalid_argument("There must be a label for each sample.");
  }
  if (link == Link::hazard) {
    return std::make_shared<CoxLoss>(field<std::vector<double>>(replicate, "labels"),
                                     field<std::vector<int>>(replicate, "events"));
  }
  if (link == Link::identity) {
    return std::make_shared<SquaredLoss>(field<std::vector<double>>(replicate, "labels"));
  }
  auto labels = field<std::vector<int>>(replicate, "labels");
  if (link == Link::softmax) {
    return std::make_shared<MulticlassLoss>(std::move(labels), graph.outputs);
  }
  return std::make_shared<BinaryLoss>(std::move(labels), as_indices(field<SEXP>(replicate, "train")),
                                      graph.head_weights(), !graph.summed);
}

Link as_link(const Rcpp::List& graph) {
  const auto link =
      static_cast<Link>(position(field<std::string>(graph, "link"), {"logistic", "softmax", "identity", "hazard"}));
  if ((link == Link::softmax) != (field<int>(graph, "outputs") > 1) ||
      (link != Link::logistic && !field<bool>(graph, "summed"))) {
    throw std::invalid_argument("The graph's outputs do not fit its link.");
  }
  return link;
}

std::shared_ptr<const Readout> make_readout(Link link, int output) {
  if (link == Link::logistic) {
    return std::make_shared<MeanProbability>();
  }
  if (link == Link::softmax) {
    return std::make_shared<Softmax>(output);
  }
  return std::make_shared<Linear>();
}

std::vector<float> as_parameters(const Rcpp::List& tensors, const Network& network) {
  std::vector<float> parameters(network.size());
  for (const Tensor& tensor : network.tensors()) {
    const auto values = field<Rcpp::NumericVector>(tensors, tensor.name.c_str());
    if (static_cast<std::size_t>(values.size()) != tensor.size ||
        !std::all_of(values.begin(), values.end(), [](double value) { return std::isfinite(value); })) {
      throw std::invalid_argument("The weights '" + tensor.name + "' are not finite, or do not fit the graph.");
    }
    std::copy(values.begin(), values.end(), parameters.data() + tensor.offset);
  }
  return parameters;
}

Rcpp::List wrap_parameters(const std::vector<float>& parameters, const Network& network) {
  Rcpp::List tensors;
  for (const Tensor& tensor : network.tensors()) {
    const float* first = parameters.data() + tensor.offset;
    tensors.push_back(Rcpp::NumericVector(first, first + tensor.size), tensor.name);
  }
  return tensors;
}

Rcpp::List wrap_places(const AttributionLayout& layout, const Graph& graph) {
  Rcpp::List blocks;
  for (int index = 0; index < static_cast<int>(graph.blocks.size()); ++index) {
    Rcpp::List parts;
    const auto add_part = [&parts](const char* name, Span span) {
      Rcpp::IntegerVector places(span.size);
      std::iota(places.begin(), places.end(), span.offset + 1);
      parts.push_back(places, name);
    };
    const BlockSpans& spans = layout.spans(index);
    add_part("units", spans.units);
    add_part("channels", spans.channels);
    add_part("cues", spans.cues);
    add_part("altered", spans.altered);
    add_part("entering", spans.entering);
    add_part("edges", spans.edges);
    add_part("direct", spans.direct);
    blocks.push_back(parts, graph.blocks[index].name);
  }
  return blocks;
}

Rcpp::List wrap_trained(const Trained& trained, const Network& network) {
  Rcpp::List history;
  const auto add_column = [&](const char* name, double EpochRecord::*member) {
    Rcpp::NumericVector column(trained.history.size());
    std::transform(trained.history.begin(), trained.history.end(), column.begin(),
                   [member](const EpochRecord& epoch) { return epoch.*member; });
    history.push_back(column, name);
  };
  add_column("train_loss", &EpochRecord::train_loss);
  add_column("validation_loss", &EpochRecord::validation_loss);
  add_column("validation_auprc", &EpochRecord::validation_score);
  add_column("learning_rate", &EpochRecord::rate);
  return Rcpp::List::create(Rcpp::Named("weights") = wrap_parameters(trained.parameters, network),
                            Rcpp::Named("best_epoch") = trained.best_epoch, Rcpp::Named("history") = history);
}

}  // namespace tfgatenet
