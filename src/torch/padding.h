#pragma once

// Networks that differ in their features or edges train in the layout of one that has room for all. The parameters
// that a network does not use start at 0 and have no gradient, so they change nothing.

#include <algorithm>

#include "core/group.h"

namespace tfgatenet::libtorch {

// Only the number of its edges has a meaning.
inline Network network_for_all(const std::vector<const Problem*>& problems) {
  const auto features = [](const Problem* it) { return it->network.graph().blocks[0].width; };
  Graph graph = std::ranges::max(problems, {}, features)->network.graph();
  for (const Problem* problem : problems) {
    for (std::size_t index = 0; index < graph.blocks.size(); ++index) {
      const Edges& edges = problem->network.graph().blocks[index].edges;
      if (edges.size() > graph.blocks[index].edges.size()) {
        graph.blocks[index].edges = edges;
      }
    }
  }
  return Network(std::move(graph));
}

// The parameters of one network in the layout of another. Each tensor, and each output of a head, is cut or filled up.
inline std::vector<float> relaid(std::vector<float> parameters, const Network& from, const Network& to) {
  if (std::ranges::equal(from.tensors(), to.tensors(), {}, &Tensor::size, &Tensor::size)) {
    return parameters;
  }
  std::vector<float> moved(to.size());
  for (std::size_t t = 0; t < to.tensors().size(); ++t) {
    const Tensor& source = from.tensors()[t];
    const Tensor& target = to.tensors()[t];
    const std::size_t rows = target.of_head ? to.graph().outputs : 1;
    for (std::size_t row = 0; row < rows; ++row) {
      std::copy_n(parameters.data() + source.offset + source.size / rows * row,
                  std::min(source.size, target.size) / rows, moved.data() + target.offset + target.size / rows * row);
    }
  }
  return moved;
}

}  // namespace tfgatenet::libtorch
