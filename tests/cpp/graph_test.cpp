#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "tested_backends.h"

namespace tfgatenet {
namespace {

TEST(Graph, DamageIsRefused) {
  const std::vector<std::function<void(Graph&)>> damages{
      [](Graph& g) { g.blocks.clear(); },
      [](Graph& g) { g.gate.temperature = 0; },
      [](Graph& g) { g.blocks[1].width = 1; },
      [](Graph& g) { g.blocks[1].inputs = {2}; },
      [](Graph& g) { g.blocks[1].inputs.clear(); },
      [](Graph& g) { g.blocks[1].edges.to.pop_back(); },
      [](Graph& g) { g.blocks[1].edges.from.back() = 0; },
      [](Graph& g) { g.blocks[0].edges.to.back() = 1000; },
      [](Graph& g) { g.blocks[2].shares = 1; },
      [](Graph& g) { g.blocks[2].dropout = 1; },
      [](Graph& g) { g.blocks[2].kind = BlockKind::blend; },
      [](Graph& g) { g.blocks[0].inputs = {0}; },
      [](Graph& g) { g.blocks[2].kind = BlockKind::dense, g.blocks[2].gated = false; },
  };
  for (std::size_t i = 0; i < damages.size(); ++i) {
    Graph graph = random_graph("gated", 1);
    damages[i](graph);
    EXPECT_THROW(validate(graph), std::invalid_argument) << "damage " << i;
  }
}

TEST(Inputs, BadValuesAreRefused) {
  EXPECT_THROW(Source(2, 2, 1, {{2, 0, 0, 1}}), std::invalid_argument);
  EXPECT_THROW(Source(2, 2, 1, {{0, 0, 1, 1}}), std::invalid_argument);
  EXPECT_THROW(Source(2, 2, 1, {{0, 0, 0, INFINITY}}), std::invalid_argument);
  EXPECT_THROW(Problem(random_graph("gated", 1), Inputs(Source(2, 2, 1, {}))), std::invalid_argument);
}

TEST(Network, WeightsStartWhereTheGraphSays) {
  const Network network(random_graph("gated", 1));
  const std::vector<float> parameters = network.initial_parameters(1);
  EXPECT_EQ(parameters[network.slots(0).tf_scale], 0.1F);
  EXPECT_EQ(parameters[network.slots(1).gate_scale], 1);
  EXPECT_EQ(parameters[network.slots(1).bias], 0);
  const float* weights = parameters.data() + network.slots(1).weight;
  const auto range = std::minmax_element(weights, weights + network.graph().blocks[1].edges.size());
  EXPECT_NEAR(*range.first, -0.475, 0.025);
  EXPECT_NEAR(*range.second, 0.475, 0.025);
}

}  // namespace
}  // namespace tfgatenet
