#pragma once

// Reads what export-problem.R writes: a graph with its cohort. A line is a name and its numbers.

#include <fstream>
#include <iterator>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/group.h"

namespace tfgatenet {

class ProblemFile {
 public:
  explicit ProblemFile(const std::string& path) {
    std::ifstream file(path);
    for (std::string line, name; std::getline(file, line);) {
      std::istringstream words(line);
      words >> name;
      lines_[name] = {std::istream_iterator<double>(words), {}};
    }
    if (lines_.count("end") == 0) {
      throw std::runtime_error(path + " is missing or cut short. `make gpu-problem` writes it.");
    }
  }

  Replicate replicate() const {
    const Graph network = graph();
    Replicate result;
    result.problem = std::make_shared<Problem>(network, inputs(network));
    result.train = integers("train");
    result.validation = integers("validation");
    result.loss = std::make_shared<BinaryLoss>(integers("labels"), result.train, network.head_weights());
    return result;
  }

 private:
  std::vector<int> integers(const std::string& name) const { return {lines_.at(name).begin(), lines_.at(name).end()}; }
  float number(const std::string& name, int at) const { return static_cast<float>(lines_.at(name).at(at)); }

  Graph graph() const {
    Graph result;
    result.channels = integers("channels");
    result.gate = {number("gate", 0), number("gate", 1), number("gate", 2)};
    result.summed = number("summed", 0) != 0;
    for (const int width : integers("widths")) {
      const int index = static_cast<int>(result.blocks.size());
      Block& block = result.blocks.emplace_back();
      block.name = "block" + std::to_string(index);
      block.kind = static_cast<BlockKind>(integers("kind").at(index));
      block.width = width;
      block.inputs = integers("inputs" + std::to_string(index));
      block.edges = {integers("from" + std::to_string(index)), integers("to" + std::to_string(index))};
      block.gated = number("gated", index) != 0;
      block.biased = number("biased", index) != 0;
      block.activation = static_cast<Activation>(integers("activation").at(index));
      block.shares = integers("shares").at(index);
      block.first_feature = integers("first_feature").at(index) - 1;
      block.dropout = number("dropout", index);
      block.head_weight = number("head_weight", index);
      block.weight_start = number("weight_start", index);
      block.weight_bound = number("weight_bound", index);
      block.bias_bound = number("bias_bound", index);
      block.cue_bound = number("cue_bound", index);
      block.decay = number("decay", index);
      block.head_decay = number("head_decay", index);
      block.head_sparsity = number("head_sparsity", index);
      block.head_pace = number("head_pace", index);
    }
    return result;
  }

  Inputs inputs(const Graph& network) const {
    const std::vector<int> counts = integers("counts");
    const std::vector<int> columns = integers("columns");
    const int channels = network.channels.at(0);
    std::vector<Measurement> measurements;
    for (int sample = 0; sample < static_cast<int>(counts.size()); ++sample) {
      for (int i = 0; i < counts[sample]; ++i) {
        const int at = static_cast<int>(measurements.size());
        const int column = columns.at(at);
        measurements.push_back({sample, column / channels, column % channels, number("values", at)});
      }
    }
    return Inputs(Source(static_cast<int>(counts.size()), network.features(0), channels, measurements));
  }

  std::map<std::string, std::vector<double>> lines_;
};

}  // namespace tfgatenet
