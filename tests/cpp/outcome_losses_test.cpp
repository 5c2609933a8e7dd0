#include "core/outcome_losses.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "reference.h"
#include "tested_backends.h"

namespace tfgatenet {
namespace {

HeadValues random_logits(int heads, int samples, int seed) {
  Random random(seed, Stream::resampling);
  HeadValues logits;
  logits.reset(heads, samples);
  for (int k = 0; k < heads; ++k) {
    std::generate_n(logits.head(k), samples, [&] { return 3 * random.symmetric(); });
  }
  return logits;
}

void expect_finite_differences(const Loss& loss, int heads) {
  constexpr float kStep = 1.0F / 128;
  const std::vector<int> rows{5, 0, 3, 1, 4, 2};
  HeadValues logits = random_logits(heads, 6, 1);
  HeadValues gradient;
  HeadValues unused;
  loss.evaluate(rows.data(), logits, gradient);
  for (int k = 0; k < heads; ++k) {
    for (int i = 0; i < 6; ++i) {
      logits.head(k)[i] += kStep;
      const double above = loss.evaluate(rows.data(), logits, unused);
      logits.head(k)[i] -= 2 * kStep;
      EXPECT_NEAR(gradient.head(k)[i], (above - loss.evaluate(rows.data(), logits, unused)) / (2 * kStep), 2e-5);
      logits.head(k)[i] += kStep;
    }
  }
}

TEST(OutcomeLosses, GradientsMatchFiniteDifferences) {
  expect_finite_differences(MulticlassLoss({0, 2, 1, 1, 2, 0}, 3), 3);
  expect_finite_differences(SquaredLoss({0.5, -1, 2, 0, 1, 1}), 1);
  expect_finite_differences(CoxLoss({2, 2, 2, 1, 5, 2}, {1, 1, 0, 1, 0, 1}), 1);
}

TEST(OutcomeLosses, CoxSharesTiedDeathsByEfronsRule) {
  const std::vector<int> rows{0, 1, 2};
  HeadValues logits;
  HeadValues gradient;
  logits.reset(1, 3);
  EXPECT_NEAR(CoxLoss({1, 1, 2}, {1, 1, 0}).evaluate(rows.data(), logits, gradient), std::log(3.0 * 2) / 3, 1e-12);
  EXPECT_EQ(CoxLoss({1, 1, 2}, {0, 0, 0}).evaluate(rows.data(), logits, gradient), 0);
}

TEST(Softmax, SlopesAddUpToTheDifferenceInProbability) {
  const HeadValues samples = random_logits(4, 1, 1);
  const HeadValues references = random_logits(4, 20, 2);
  for (int output = 0; output < 4; ++output) {
    const Softmax readout(output);
    HeadValues slopes;
    readout.rescale(samples, 0, references, slopes);
    for (int i = 0; i < 20; ++i) {
      double sum = 0;
      for (int k = 0; k < 4; ++k) {
        sum += slopes.head(k)[i] * (samples.head(k)[0] - references.head(k)[i]);
      }
      EXPECT_NEAR(sum, readout.values(samples)[0] - readout.values(references)[i], 1e-6);
    }
  }
}

TEST(SeveralOutputs, GradientsMatchFiniteDifferences) {
  const Example example("summed_genes", 40, 3);
  Graph graph = example.problem->network.graph();
  graph.outputs = 3;
  const Problem problem(graph, example.problem->inputs);
  std::vector<float> parameters = problem.network.initial_parameters(1);
  Random random(1, Stream::epochs);
  for (const Tensor& tensor : problem.network.tensors()) {
    std::for_each_n(&parameters[tensor.offset], tensor.size, [&](float& value) { value += 0.3F * random.symmetric(); });
  }
  std::vector<int> labels(40);
  std::generate(labels.begin(), labels.end(), [&] { return random.below(3); });
  const Batch batch{example.rows.data(), 40, true, 5};
  const auto loss_at = [&](std::size_t index, double change) {
    std::vector<double> moved(parameters.begin(), parameters.end());
    moved[index] += change;
    const ReferencePass pass = reference_pass(problem, moved, batch);
    double loss = pass.penalty;
    for (int i = 0; i < 40; ++i) {
      const double sum = std::exp(pass.logits[0][i]) + std::exp(pass.logits[1][i]) + std::exp(pass.logits[2][i]);
      loss += (std::log(sum) - pass.logits[labels[batch.rows[i]]][i]) / 40;
    }
    return loss;
  };
  const std::unique_ptr<Engine> engine = cpu_backends().front().make_engine(problem);
  engine->set_parameters(parameters);
  const std::vector<float> got = engine->gradient(batch, MulticlassLoss(labels, 3));
  for (const Tensor& tensor : problem.network.tensors()) {
    for (std::size_t i = tensor.offset; i < tensor.offset + tensor.size; i += 1 + tensor.size / 8) {
      ASSERT_NEAR(got[i], (loss_at(i, 1e-6) - loss_at(i, -1e-6)) / 2e-6, 1e-5) << tensor.name;
    }
  }
}

TEST(SeveralOutputs, AttributionsAddUpToEachProbability) {
  const Example example("multiclass", 50, 2);
  const Graph& graph = example.problem->network.graph();
  ASSERT_TRUE(graph.blocks[0].has_head());
  const StopFlag go_on{false};
  const ReferencePass pass = reference_pass(*example.problem, {example.parameters.begin(), example.parameters.end()},
                                            {example.rows.data(), 50});
  for (int k = 0; k < graph.outputs; ++k) {
    std::vector<double> want(50);
    for (int i = 0; i < 50; ++i) {
      want[i] = std::exp(pass.logits[k][i]) /
                (std::exp(pass.logits[0][i]) + std::exp(pass.logits[1][i]) + std::exp(pass.logits[2][i]));
    }
    const AttributionPlan plan{
        {graph, false}, {example.rows.begin() + 10, example.rows.end()}, std::make_shared<Softmax>(k)};
    const double baseline = std::accumulate(want.begin() + 10, want.end(), 0.0) / 40;
    for (const Backend& kind : tested_backends()) {
      for (int i = 0; i < 10; ++i) {
        const std::vector<float> got = example.engine(kind)->attribute({example.rows[i]}, plan, go_on);
        double sum = baseline;
        for (const Span span : {plan.layout.spans(0).channels, plan.layout.spans(5).units}) {
          sum += std::accumulate(&got[span.offset], &got[span.offset] + span.size, 0.0);
        }
        ASSERT_NEAR(sum, want[i], 2e-6) << kind.name;
      }
    }
  }
}

}  // namespace
}  // namespace tfgatenet
