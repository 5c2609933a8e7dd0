#include "core/engine.h"

#include <stdexcept>
#include <utility>

namespace tfgatenet {

Problem::Problem(Graph graph, Inputs values) : network(std::move(graph)), inputs(std::move(values)) {
  const Graph& shape = network.graph();
  bool fit = inputs.sources() == shape.sources();
  for (int s = 0; fit && s < shape.sources(); ++s) {
    fit = inputs.source(s).features() == shape.features(s) && inputs.source(s).channels() == shape.channels[s];
  }
  if (!fit) {
    throw std::invalid_argument("The inputs do not have the sources, features and channels of the graph.");
  }
}

}  // namespace tfgatenet
