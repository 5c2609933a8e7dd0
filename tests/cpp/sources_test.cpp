#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "core/propagator.h"
#include "reference.h"
#include "tested_backends.h"

namespace tfgatenet {
namespace {

const StopFlag kGoOn{false};

// Of each row, by the dense reference.
std::vector<double> probabilities(const Problem& problem, const Example& example, const std::vector<int>& rows) {
  const ReferencePass pass = reference_pass(problem, {example.parameters.begin(), example.parameters.end()},
                                            {rows.data(), static_cast<int>(rows.size())});
  std::vector<double> means(rows.size());
  for (const std::vector<double>& head : pass.logits) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      means[i] += 1 / (1 + std::exp(-head[i])) / static_cast<double>(pass.logits.size());
    }
  }
  return means;
}

std::vector<int> count_to(std::size_t end) {
  std::vector<int> numbers(end);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

// The places in the parameters of the source's blocks.
std::vector<std::size_t> parameters_of(const Network& network, int source) {
  std::vector<std::size_t> places;
  for (const Block& block : network.graph().blocks) {
    for (const Tensor& tensor : network.tensors()) {
      const bool own = block.inputs.empty() && block.source == source && tensor.name.rfind(block.name + ".", 0) == 0;
      for (std::size_t i = 0; own && i < tensor.size; ++i) {
        places.push_back(tensor.offset + i);
      }
    }
  }
  return places;
}

class SeveralSources : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(Engines, SeveralSources, testing::Values("sources", "summed_sources"),
                         [](const testing::TestParamInfo<std::string>& info) { return info.param; });

TEST_P(SeveralSources, ASourceThatIsLackedGivesNothingAndLearnsNothing) {
  const Example example(GetParam(), 150, 1);
  for (int source = 0; source < example.problem->inputs.sources(); ++source) {
    std::vector<int> rows;
    std::copy_if(example.rows.begin(), example.rows.end(), std::back_inserter(rows),
                 [&](int row) { return !example.problem->inputs.source(source).has(row); });
    ASSERT_GT(rows.size(), kTileSamples);
    const std::vector<std::size_t> places = parameters_of(example.problem->network, source);
    ASSERT_FALSE(places.empty());
    Example moved = example;
    for (const std::size_t at : places) {
      moved.parameters[at] += 1;
    }
    for (const Backend& kind : tested_backends()) {
      const std::unique_ptr<Engine> engine = example.engine(kind);
      EXPECT_EQ(mean_probabilities(engine->logits(rows, kGoOn)),
                mean_probabilities(moved.engine(kind)->logits(rows, kGoOn)));
      const std::vector<float> gradient =
          engine->gradient({rows.data(), static_cast<int>(rows.size()), true, 3}, *example.loss);
      EXPECT_TRUE(std::all_of(places.begin(), places.end(), [&](std::size_t at) { return gradient[at] == 0; }))
          << kind.name << ", source " << source;
    }
  }
}

TEST_P(SeveralSources, AttributionsAddUpWithNothingFromASourceThatIsLacked) {
  const Example example(GetParam(), 90, 2);
  const Problem& problem = *example.problem;
  const Graph& graph = problem.network.graph();
  const std::vector<int> rows(example.rows.begin(), example.rows.begin() + 50);
  const AttributionPlan plan{{graph, true}, {example.rows.begin() + 50, example.rows.end()}, example.readout};
  const std::vector<double> want = probabilities(problem, example, rows);
  for (const Backend& kind : tested_backends()) {
    const Propagator propagator(example.problem, kind.make_engine, rows, plan);
    std::vector<double> got(rows.size() * plan.layout.size());
    propagator.by_sample({example.parameters}, count_to(plan.layout.size()), 0, 1, got.data(), kGoOn);
    const std::vector<double> baselines = propagator.baselines({example.parameters}, kGoOn);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const std::vector<bool> sources = problem.inputs.sources_of(rows[i]);
      double sum = baselines[i];
      for (int index = 0; index < static_cast<int>(graph.blocks.size()); ++index) {
        const BlockSpans& spans = plan.layout.spans(index);
        const bool is_input = graph.blocks[index].inputs.empty();
        for (std::size_t at = spans.units.offset; is_input && at < spans.direct.offset + spans.direct.size; ++at) {
          ASSERT_TRUE(sources[graph.blocks[index].source] || got[at * rows.size() + i] == 0) << kind.name;
          sum += at < spans.units.offset + spans.units.size ? got[at * rows.size() + i] : 0;
        }
      }
      ASSERT_NEAR(sum, want[i], 2e-6) << kind.name << ", sample " << i;
    }
  }
}

TEST_P(SeveralSources, ASampleIsExplainedAlikeAloneAndInCompany) {
  const Example example(GetParam(), 30, 3);
  const AttributionPlan plan{{example.problem->network.graph(), false}, {0, 1, 2, 3, 10}, example.readout};
  const std::vector<int> places = count_to(plan.layout.size());
  const auto explain = [&](const std::vector<int>& rows) {
    std::vector<double> result(rows.size() * places.size());
    Propagator(example.problem, cpu_backends()[0].make_engine, rows, plan)
        .by_sample({example.parameters}, places, 0, 1, result.data(), kGoOn);
    return result;
  };
  const std::vector<double> together = explain(example.rows);
  for (int i = 0; i < 30; ++i) {
    const std::vector<double> alone = explain({example.rows[i]});
    for (const int at : places) {
      ASSERT_EQ(alone[at], together[30 * at + i]);
    }
  }
}

TEST(Sources, DamageToTheGraphIsRefused) {
  const std::vector<std::function<void(Graph&)>> damages{
      [](Graph& g) { g.channels.clear(); },
      [](Graph& g) { g.channels.pop_back(); },
      [](Graph& g) { g.channels.push_back(1); },
      [](Graph& g) { g.channels[3] = 0; },
      [](Graph& g) { g.channels[2] = 2; },
      [](Graph& g) { g.blocks[1].source = 0; },
      [](Graph& g) { g.blocks[1].source = -1; },
      [](Graph& g) { g.blocks[1].first_feature = 1; },
      [](Graph& g) { g.blocks[2].activation = Activation::sigmoid; },
      [](Graph& g) { g.blocks.back().first_feature = -1; },
      [](Graph& g) { g.blocks[7].first_feature -= 1; },
  };
  for (std::size_t i = 0; i < damages.size(); ++i) {
    Graph graph = random_graph("sources", 1);
    damages[i](graph);
    EXPECT_THROW(validate(graph), std::invalid_argument) << "damage " << i;
  }
}

TEST(Sources, ShareAGroupOnlyInOneShape) {
  const auto replicate = [](const Example& example) { return Replicate{example.problem, example.loss, {}, {}, 1, {}}; };
  const Example example("sources", 20, 1);
  Graph graph = example.problem->network.graph();
  graph.blocks[3].edges.from.pop_back();
  graph.blocks[3].edges.to.pop_back();
  Example fewer_edges = example;
  fewer_edges.problem = std::make_shared<Problem>(graph, example.problem->inputs);
  EXPECT_TRUE(can_share_group(replicate(example), replicate(Example("sources", 30, 1).variant(1)), true));
  EXPECT_FALSE(can_share_group(replicate(example), replicate(fewer_edges), true));
}

TEST(Sources, InputsThatDoNotFitAreRefused) {
  EXPECT_THROW(Source(2, 1, 1, {{1, 0, 0, 1}}, {true, false}), std::invalid_argument);
  EXPECT_THROW(Source(2, 1, 1, {}, {true}), std::invalid_argument);
  EXPECT_THROW(Inputs({Source(2, 1, 1, {}), Source(3, 1, 1, {})}), std::invalid_argument);
  const Example example("sources", 5, 1);
  EXPECT_THROW(Problem(example.problem->network.graph(), Inputs(example.problem->inputs.source(0))),
               std::invalid_argument);
}

}  // namespace
}  // namespace tfgatenet
