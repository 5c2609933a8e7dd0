#pragma once

// Random networks with random inputs.

#include <memory>
#include <string>
#include <vector>

#include "core/group.h"

namespace tfgatenet {

// Between them, these graphs hold every kind of block in every form. Those named after a kind hold one such block.
std::vector<std::string> graph_names();

// Graphs for the other outcomes, with every kind of penalty.
std::vector<std::string> outcome_names();

Graph random_graph(const std::string& name, int seed);

struct Example {
  Example(const std::string& name, int samples, int seed);
  Example(std::shared_ptr<const Problem> problem, std::shared_ptr<const Loss> loss, int seed);

  std::shared_ptr<const Problem> problem;
  std::vector<float> parameters;  // Away from their starting values, so that no gradient vanishes by symmetry.
  std::vector<int> rows;          // Shuffled.
  std::vector<int> labels;        // 1 where one of the first three features is high.
  std::shared_ptr<const Loss> loss;
  std::shared_ptr<const Readout> readout = std::make_shared<MeanProbability>();

  std::unique_ptr<Engine> engine(const Backend& kind) const;

  // The same shapes with both ends of every edge moved on by `shift` steps, and with more weight decay.
  Example variant(int shift) const;

 private:
  void draw(int seed, Random& random);
};

}  // namespace tfgatenet
