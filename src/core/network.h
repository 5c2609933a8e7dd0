#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "core/block_kinds.h"
#include "core/graph.h"

namespace tfgatenet {

// Tensors start at multiples of this many floats, with zeros between, so that whole vectors may run over their ends.
constexpr std::size_t kTensorAlignment = 32;

// A named run of the flat parameter array.
struct Tensor {
  std::string name;  // "<block>.<role>"
  std::size_t offset = 0;
  std::size_t size = 0;
  float start = 0;  // Values start uniform within start +- bound.
  float bound = 0;
  float decay = 0;
  bool factored = false;  // See Block::factored.
  float sparsity = 0;
  float pace = 1;
  bool of_head = false;
  bool trained = true;
};

// A valid graph, and the layout of its parameters that all engines share.
class Network {
 public:
  explicit Network(Graph graph);

  const Graph& graph() const { return graph_; }
  const std::vector<Tensor>& tensors() const { return tensors_; }
  const Slots& slots(int block) const { return slots_[block]; }
  std::size_t size() const { return size_; }

  std::vector<float> initial_parameters(std::uint64_t seed) const;

 private:
  Slots lay_out(const Block& block);

  Graph graph_;
  std::vector<Tensor> tensors_;
  std::vector<Slots> slots_;
  std::size_t size_ = 0;
};

}  // namespace tfgatenet
