#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "reference.h"
#include "tested_backends.h"

namespace tfgatenet {
namespace {

const StopFlag kGoOn{false};

std::vector<double> widen(const std::vector<float>& values) { return {values.begin(), values.end()}; }

double largest(const std::vector<float>& values, const Tensor& tensor) {
  const float* first = values.data() + tensor.offset;
  return std::abs(*std::max_element(first, first + tensor.size, [](float a, float b) { return a * a < b * b; }));
}

class EachGraph : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(Engines, EachGraph, testing::ValuesIn(graph_names()),
                         [](const testing::TestParamInfo<std::string>& info) { return info.param; });

TEST_P(EachGraph, LogitsMatchTheReference) {
  for (int seed = 1; seed <= 5; ++seed) {
    const Example example(GetParam(), 15 * seed, seed);
    const ReferencePass want =
        reference_pass(*example.problem, widen(example.parameters), {example.rows.data(), 15 * seed});
    for (const Backend& kind : tested_backends()) {
      const HeadValues got = example.engine(kind)->logits(example.rows, kGoOn);
      for (int head = 0; head < got.heads(); ++head) {
        for (int i = 0; i < got.samples(); ++i) {
          ASSERT_NEAR(got.head(head)[i], want.logits[head][i], 1e-5) << kind.name << ", head " << head;
        }
      }
    }
  }
}

TEST_P(EachGraph, GradientsMatchFiniteDifferences) {
  constexpr double kStep = 1e-6;
  for (const int size : {5, 32, 71}) {
    const Example example(GetParam(), 80, size);
    const Batch batch{example.rows.data(), size, true, 99};
    const std::vector<float> got = example.engine(cpu_backends().front())->gradient(batch, *example.loss);
    const auto loss_at = [&](std::size_t index, double change) {
      std::vector<double> moved = widen(example.parameters);
      moved[index] += change;
      return reference_loss(*example.problem, moved, batch, example.labels);
    };
    for (const Tensor& tensor : example.problem->network.tensors()) {
      // Both ends of each tensor, and about ten values between.
      const auto stride = static_cast<std::ptrdiff_t>(tensor.size / 10) | 1;
      for (auto i = static_cast<std::ptrdiff_t>(tensor.size) - 1; i > -stride; i -= stride) {
        const std::size_t index = tensor.offset + std::max<std::ptrdiff_t>(i, 0);
        const double want = (loss_at(index, kStep) - loss_at(index, -kStep)) / (2 * kStep);
        ASSERT_NEAR(got[index], want, 1e-6 + 1e-4 * largest(got, tensor)) << tensor.name << ", batch of " << size;
      }
    }
  }
}

TEST_P(EachGraph, InstructionSetsAgreeOnEveryGradient) {
  for (const int size : {7, 31, 33, 64, 75}) {
    const Example example(GetParam(), 80, size);
    const Batch batch{example.rows.data(), size, true, 7};
    const std::vector<float> want = example.engine(cpu_backends().back())->gradient(batch, *example.loss);
    for (const Backend& kind : tested_backends()) {
      const std::vector<float> got = example.engine(kind)->gradient(batch, *example.loss);
      for (const Tensor& tensor : example.problem->network.tensors()) {
        const double tolerance = 1e-6 + 1e-4 * largest(want, tensor);
        for (std::size_t i = tensor.offset; i < tensor.offset + tensor.size; ++i) {
          ASSERT_NEAR(got[i], want[i], tolerance) << kind.name << ", " << tensor.name << ", size " << size;
        }
      }
    }
  }
}

TEST_P(EachGraph, EarlierBatchesLeaveNoTrace) {
  const Example example(GetParam(), 80, 1);
  const Batch small{example.rows.data(), 9, true, 3};
  const std::unique_ptr<Engine> used = example.engine(cpu_backends().front());
  used->gradient({example.rows.data(), 80, true, 4}, *example.loss);
  used->logits(example.rows, kGoOn);
  EXPECT_EQ(used->gradient(small, *example.loss),
            example.engine(cpu_backends().front())->gradient(small, *example.loss));
}

TEST_P(EachGraph, ASampleIsPredictedAlikeAloneAndInCompany) {
  const Example example(GetParam(), 40, 2);
  const std::unique_ptr<Engine> engine = example.engine(cpu_backends().front());
  const std::vector<double> together = mean_probabilities(engine->logits(example.rows, kGoOn));
  for (int i = 0; i < 40; ++i) {
    EXPECT_EQ(mean_probabilities(engine->logits({example.rows[i]}, kGoOn))[0], together[i]);
  }
}

TEST(Adam, FollowsItsDefinition) {
  Example example("gated", 40, 1);
  Graph graph = example.problem->network.graph();
  for (Block& block : graph.blocks) {
    block.decay = 0.1F;
    block.head_decay = 0.3F;
  }
  example.problem = std::make_shared<Problem>(graph, example.problem->inputs);
  const Batch batch{example.rows.data(), 40, true, 1};
  for (const Backend& kind : tested_backends()) {
    const std::unique_ptr<Engine> engine = example.engine(kind);
    std::vector<double> first(example.parameters.size());
    std::vector<double> second(example.parameters.size());
    for (int step = 1; step <= 3; ++step) {
      const std::vector<float> before = engine->parameters();
      const std::vector<float> gradient = engine->gradient(batch, *example.loss);
      engine->train({{batch}, 0.01F}, *example.loss, kGoOn);
      const std::vector<float> after = engine->parameters();
      for (const Tensor& tensor : example.problem->network.tensors()) {
        const double decay = tensor.name.find("head") == std::string::npos ? 0.1F : 0.3F;
        for (std::size_t i = tensor.offset; i < tensor.offset + tensor.size; ++i) {
          const double g = gradient[i] + decay * before[i];
          first[i] = 0.9 * first[i] + 0.1 * g;
          second[i] = 0.999 * second[i] + 0.001 * g * g;
          const double root = std::sqrt(second[i] / (1 - std::pow(0.999, step)));
          ASSERT_NEAR(after[i], before[i] - 0.01 * first[i] / (1 - std::pow(0.9, step)) / (root + 1e-8), 1e-6);
        }
      }
    }
  }
}

TEST(Normalise, RunningStatisticsApproachThoseOfTheBatch) {
  Graph graph;
  graph.blocks.resize(2);
  graph.blocks[0].kind = BlockKind::features;
  graph.blocks[1].kind = BlockKind::normalise;
  graph.blocks[1].inputs = {0};
  graph.blocks[1].head_weight = 1;
  graph.blocks[0].width = graph.blocks[1].width = 1;
  const Problem problem(graph, Inputs(Source(3, 1, 1, {{0, 0, 0, 2}, {1, 0, 0, 4}, {2, 0, 0, 9}})));
  const std::vector<int> rows{0, 1, 2};
  const std::unique_ptr<Engine> engine = cpu_backends().front().make_engine(problem);
  engine->set_parameters(problem.network.initial_parameters(1));
  engine->train({{{rows.data(), 3, true, 0}}, 0.01F}, BinaryLoss({0, 0, 1}, rows, {1}), kGoOn);
  EXPECT_FLOAT_EQ(engine->parameters()[problem.network.slots(1).mean], 0.1 * 5);
  EXPECT_FLOAT_EQ(engine->parameters()[problem.network.slots(1).variance], 0.9 + 0.1 * 13);
}

}  // namespace
}  // namespace tfgatenet
