#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "core/propagator.h"
#include "reference.h"
#include "tested_backends.h"

namespace tfgatenet {
namespace {

const StopFlag kGoOn{false};

AttributionPlan plan_for(const Problem& problem, std::vector<int> references, bool with_edges = true) {
  return {{problem.network.graph(), with_edges}, std::move(references), std::make_shared<MeanProbability>()};
}

double sum_of(const float* attributions, Span span) {
  return std::accumulate(attributions + span.offset, attributions + span.offset + span.size, 0.0);
}

Span inputs_of(const AttributionLayout& layout, int block = 0) {
  return layout.spans(block).channels.size > 0 ? layout.spans(block).channels : layout.spans(block).units;
}

double sum_of_inputs(const float* attributions, const Graph& graph, const AttributionLayout& layout) {
  double sum = 0;
  for (int index = 0; index < static_cast<int>(graph.blocks.size()); ++index) {
    sum += graph.blocks[index].inputs.empty() ? sum_of(attributions, inputs_of(layout, index)) : 0;
  }
  return sum;
}

// Engines explain only among samples with the same sources. sources_test.cpp has the others.
Example with_every_source(const std::string& name, int samples, int seed) {
  Example example(name, samples, seed);
  const Inputs& inputs = example.problem->inputs;
  std::vector<int> rows(samples);
  std::iota(rows.begin(), rows.end(), 0);
  example.problem = std::make_shared<Problem>(example.problem->network.graph(),
                                              inputs.select(rows, std::vector<bool>(inputs.sources(), true)));
  return example;
}

// By the dense reference, in double precision.
double mean_probability(const Problem& problem, const std::vector<float>& parameters, const std::vector<int>& rows) {
  const ReferencePass pass =
      reference_pass(problem, {parameters.begin(), parameters.end()}, {rows.data(), static_cast<int>(rows.size())});
  double sum = 0;
  for (const std::vector<double>& head : pass.logits) {
    for (const double logit : head) {
      sum += 1 / (1 + std::exp(-logit));
    }
  }
  return sum / static_cast<double>(pass.logits.size() * rows.size());
}

class Attribution : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(Engines, Attribution, testing::ValuesIn(graph_names()),
                         [](const testing::TestParamInfo<std::string>& info) { return info.param; });

TEST_P(Attribution, InputsAddUpToThePrediction) {
  for (int seed = 1; seed <= 6; ++seed) {
    Example example = with_every_source(GetParam(), 80, seed);
    // The later seeds saturate most units.
    for (const Tensor& tensor : example.problem->network.tensors()) {
      for (std::size_t i = 0; tensor.trained && seed > 4 && i < tensor.size; ++i) {
        example.parameters[tensor.offset + i] *= 4;
      }
    }
    const std::vector<int> rows(example.rows.begin(), example.rows.begin() + 35);
    const AttributionPlan plan = plan_for(*example.problem, {example.rows.end() - 13 * seed, example.rows.end()});
    const double baseline = mean_probability(*example.problem, example.parameters, plan.references);
    for (const Backend& kind : tested_backends()) {
      const std::vector<float> got = example.engine(kind)->attribute(rows, plan, kGoOn);
      for (std::size_t i = 0; i < rows.size(); ++i) {
        ASSERT_NEAR(
            baseline + sum_of_inputs(&got[i * plan.layout.size()], example.problem->network.graph(), plan.layout),
            mean_probability(*example.problem, example.parameters, {rows[i]}), 2e-5)
            << kind.name << ", seed " << seed;
      }
    }
  }
}

TEST_P(Attribution, WhatEntersAUnitLeavesIt) {
  const Example example = with_every_source(GetParam(), 50, 3);
  const Graph& graph = example.problem->network.graph();
  const AttributionPlan plan = plan_for(*example.problem, {example.rows.begin() + 1, example.rows.end()});
  std::vector<float> got = example.engine(cpu_backends().front())->attribute({example.rows[0]}, plan, kGoOn);
  add_derived_parts(graph, plan.layout, got.data());
  const double whole = sum_of(got.data(), inputs_of(plan.layout));
  EXPECT_NEAR(sum_of(got.data(), plan.layout.spans(0).units), whole, 1e-6);
  EXPECT_NEAR(sum_of(got.data(), plan.layout.spans(0).cues), sum_of(got.data(), plan.layout.spans(0).edges), 1e-6);
  EXPECT_NEAR(sum_of(got.data(), plan.layout.spans(0).altered), graph.blocks[0].edges.size() > 0 ? whole : 0, 1e-6);
  double entering = 0;
  for (int index = 1; index < static_cast<int>(graph.blocks.size()); ++index) {
    const Block& block = graph.blocks[index];
    const BlockSpans& spans = plan.layout.spans(index);
    entering += sum_of(got.data(), spans.entering);
    std::vector<double> inflow(block.width);
    for (int e = 0; e < block.edges.size(); ++e) {
      inflow[block.edges.to[e]] += got[spans.edges.offset + e];
    }
    for (int u = 0; block.kind == BlockKind::masked && u < block.width; ++u) {
      ASSERT_NEAR(inflow[u], got[spans.units.offset + u], 1e-6) << block.name;
    }
  }
  if (!graph.blocks[0].has_head() && graph.blocks[0].kind == BlockKind::features) {
    EXPECT_NEAR(entering, whole, 1e-6);
  }
  if (!graph.blocks[0].has_head()) {
    EXPECT_NEAR(sum_of(got.data(), plan.layout.spans(0).direct), 0, 1e-6);
  }
}

// Sample 1 is sample 0 with one value moved a little, where a plain quotient of differences would be noise.
TEST_P(Attribution, ANearTwinGetsTheDerivative) {
  Example example(GetParam(), 3, 2);
  const Graph graph = example.problem->network.graph();
  const Inputs& inputs = example.problem->inputs;
  const Source::Sample x = inputs.source(0).sample(0);
  const Source::Entry moved = x.entries[0];
  const int channels = graph.channels[0];
  std::vector<Measurement> values;
  for (int e = 0; e < 2 * x.entry_count; ++e) {
    const Source::Entry entry = x.entries[e % x.entry_count];
    values.push_back({e / x.entry_count, entry.column / channels, entry.column % channels, entry.value});
  }
  values[x.entry_count].value += 0x1p-12F;
  std::vector<Source> sources{Source(2, graph.features(0), channels, values)};
  for (int other = 1; other < inputs.sources(); ++other) {
    sources.push_back(inputs.source(other).select({0, 0}, true));
  }
  example.problem = std::make_shared<Problem>(graph, Inputs(sources));
  const AttributionPlan plan = plan_for(*example.problem, {0});
  const std::vector<float> got = example.engine(cpu_backends().front())->attribute({1, 0}, plan, kGoOn);
  const double want = mean_probability(*example.problem, example.parameters, {1}) -
                      mean_probability(*example.problem, example.parameters, {0});
  EXPECT_NEAR(got[inputs_of(plan.layout).offset + moved.column], want, 1e-3 * std::abs(want));
  // The direct blocks of the graphs with several sources sum two channels of a feature, which cancel only to rounding.
  for (std::size_t at = plan.layout.size(); at < got.size(); ++at) {
    ASSERT_NEAR(got[at], 0, graph.sources() > 1 ? 1e-8 : 0);
  }
}

TEST_P(Attribution, ThePropagatorDoesNotDependOnItsParts) {
  const Example example(GetParam(), 70, 4);
  const Propagator propagator(example.problem, cpu_backends().front().make_engine, example.rows,
                              plan_for(*example.problem, {1, 2, 3}));
  std::vector<int> places(propagator.layout().size());
  std::iota(places.begin(), places.end(), 0);
  std::vector<double> whole(70 * places.size());
  std::vector<double> pieced(whole.size());
  propagator.by_sample({example.parameters}, places, 0, 1, whole.data(), kGoOn);
  for (const int part : {1, 0}) {
    propagator.by_sample({example.parameters}, places, part, 2, pieced.data(), kGoOn);
  }
  EXPECT_EQ(whole, pieced);

  std::vector<double> mean(places.size());
  std::vector<double> magnitude(places.size());
  propagator.summarise(example.parameters, mean.data(), magnitude.data(), kGoOn);
  for (const int at : places) {
    const double* column = &whole[70 * at];
    ASSERT_NEAR(mean[at], std::accumulate(column, column + 70, 0.0) / 70, 1e-12);
    ASSERT_GE(magnitude[at], std::abs(mean[at]));
  }
}

TEST_P(Attribution, LeavesTrainingAsItWas) {
  const Example example = with_every_source(GetParam(), 40, 5);
  const Batch batch{example.rows.data(), 40, true, 3};
  const std::unique_ptr<Engine> used = example.engine(cpu_backends().front());
  used->attribute(example.rows, plan_for(*example.problem, {0, 1}), kGoOn);
  EXPECT_EQ(used->gradient(batch, *example.loss),
            example.engine(cpu_backends().front())->gradient(batch, *example.loss));
}

TEST(UnitValues, GiveTheHeadItsLogitAndRefuseWhatIsNotKept) {
  const Example example("gated", 40, 1);
  const std::unique_ptr<Engine> engine = example.engine(cpu_backends().front());
  const std::vector<float> root = engine->unit_values(example.rows, 3, UnitValue::activation, kGoOn);
  const std::vector<float> gates = engine->unit_values(example.rows, 3, UnitValue::gate, kGoOn);
  const HeadValues logits = engine->logits(example.rows, kGoOn);
  const Slots& slots = example.problem->network.slots(3);
  for (int i = 0; i < 40; ++i) {
    EXPECT_NEAR(root[i] * example.parameters[slots.head_weight] + example.parameters[slots.head_bias],
                logits.head(3)[i], 1e-6);
    EXPECT_TRUE(gates[i] > 0 && gates[i] < 1);
  }
  EXPECT_THROW(engine->unit_values(example.rows, 0, UnitValue::activation, kGoOn), std::invalid_argument);
}

}  // namespace
}  // namespace tfgatenet
