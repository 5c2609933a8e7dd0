#include "core/engine.h"

#include <stdexcept>
#include <utility>

namespace tfgatenet {

Problem::Problem(Graph graph, Inputs values) : network(std::move(graph)), inputs(std::move(values)) {
  if (inputs.features() != network.graph().features() || inputs.channels() != network.graph().channels) {
    throw std::invalid_argument("The inputs do not have the features and channels of the graph.");
  }
}

}  // namespace tfgatenet
