#include "parity/parity.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "core/propagator.h"
#include "core/trainer.h"

namespace tfgatenet {
namespace {

const StopFlag kGoOn{false};

using Floats = std::vector<float>;

double largest(const Floats& values, Span span) {
  double top = 0;
  for (std::size_t i = span.offset; i < span.offset + span.size; ++i) {
    top = std::max<double>(top, std::abs(values[i]));
  }
  return top;
}

// A part whose terms cancel holds only rounding error, so its scale has a floor of a hundredth of the whole's.
double relative_gap(const Floats& got, const Floats& want, const std::vector<Span>& parts) {
  if (got.size() != want.size()) {
    return INFINITY;
  }
  Floats gaps(want.size());
  std::transform(got.begin(), got.end(), want.begin(), gaps.begin(),
                 [](float a, float b) { return std::isnan(a - b) ? INFINITY : a - b; });
  const double floor = std::max(largest(want, {0, want.size()}) / 100, 1e-30);
  double worst = 0;
  for (const Span part : parts) {
    worst = std::max(worst, largest(gaps, part) / std::max(largest(want, part), floor));
  }
  return worst;
}

double relative_gap(const Floats& got, const Floats& want) { return relative_gap(got, want, {{0, want.size()}}); }

Floats logits_of(Engine& engine, const std::vector<int>& rows) {
  const HeadValues logits = engine.logits(rows, kGoOn);
  Floats flat;
  for (int head = 0; head < logits.heads(); ++head) {
    flat.insert(flat.end(), logits.head(head), logits.head(head) + logits.samples());
  }
  return flat;
}

std::vector<int> first_rows(const Example& example, std::size_t count) {
  return {example.rows.begin(), example.rows.begin() + std::min(count, example.rows.size())};
}

double compare_gradients(const Example& example, Engine& tested, Engine& reference) {
  std::vector<Span> tensors;
  for (const Tensor& tensor : example.problem->network.tensors()) {
    tensors.push_back({tensor.offset, tensor.size});
  }
  const std::vector<int> rows = first_rows(example, 71);
  double worst = 0;
  for (const bool training : {false, true}) {
    const Batch batch{rows.data(), static_cast<int>(rows.size()), training, 7};
    worst = std::max(
        worst, relative_gap(tested.gradient(batch, *example.loss), reference.gradient(batch, *example.loss), tensors));
  }
  return worst;
}

// Row after row.
Floats attributions(const Example& example, const Backend& backend, const std::vector<int>& rows,
                    const AttributionPlan& plan) {
  std::vector<int> places(plan.layout.size());
  std::iota(places.begin(), places.end(), 0);
  std::vector<double> by_place(rows.size() * places.size());
  Propagator(example.problem, backend.make_engine, rows, plan)
      .by_sample({example.parameters}, places, 0, 1, by_place.data(), kGoOn);
  Floats by_row(by_place.size());
  for (std::size_t i = 0; i < by_place.size(); ++i) {
    by_row[i % rows.size() * places.size() + i / rows.size()] = static_cast<float>(by_place[i]);
  }
  return by_row;
}

double compare_attributions(const Example& example, const Backend& tested, const Backend& reference) {
  const Graph& graph = example.problem->network.graph();
  const AttributionPlan plan{{graph, true}, first_rows(example, 35), example.readout};
  const std::vector<int> rows{example.rows.back(), example.rows.front(), example.rows[example.rows.size() / 2]};
  std::vector<Span> parts;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (int block = 0; block < static_cast<int>(graph.blocks.size()); ++block) {
      const BlockSpans& spans = plan.layout.spans(block);
      for (const Span span : {spans.units, spans.channels, spans.cues, spans.entering, spans.edges}) {
        parts.push_back({span.offset + row * plan.layout.size(), span.size});
      }
    }
  }
  return relative_gap(attributions(example, tested, rows, plan), attributions(example, reference, rows, plan), parts);
}

Floats change_by_adam(const Example& example, const Backend& backend, const Floats& gradient) {
  const std::unique_ptr<Engine> engine = example.engine(backend);
  engine->step(gradient, 0.1F);
  engine->step(gradient, 0.05F);
  Floats change = engine->parameters();
  std::transform(change.begin(), change.end(), example.parameters.begin(), change.begin(), std::minus<>());
  return change;
}

// Without the last two features of the first block and their edges, as in a fold that never sees them.
std::shared_ptr<const Problem> narrowed(const Problem& problem) {
  constexpr int kLost = 2;
  Graph graph = problem.network.graph();
  const int width = graph.blocks[0].width - kLost;
  for (Block& block : graph.blocks) {
    const Edges all = std::exchange(block.edges, {});
    const bool on_features = block.inputs.empty() && block.first_feature == 0;
    for (int e = 0; e < all.size(); ++e) {
      const bool from_lost = (on_features || block.inputs == std::vector<int>{0}) && all.from[e] >= width;
      if (!from_lost && !(on_features && all.to[e] >= width)) {
        block.edges.from.push_back(all.from[e]);
        block.edges.to.push_back(all.to[e]);
      }
    }
    block.width = on_features ? width : block.width;
    block.first_feature = std::max(block.first_feature - kLost, 0);
  }
  std::vector<Measurement> values;
  const Source& source = problem.inputs.source(0);
  for (int row = 0; row < source.samples(); ++row) {
    const Source::Sample x = source.sample(row);
    for (int e = 0; e < x.entry_count; ++e) {
      const int feature = x.features[x.entries[e].cell];
      if (feature < width || feature >= width + kLost) {
        values.push_back({row, feature < width ? feature : feature - kLost, x.entries[e].column % source.channels(),
                          x.entries[e].value});
      }
    }
  }
  return std::make_shared<Problem>(graph,
                                   Inputs(Source(source.samples(), graph.features(0), source.channels(), values)));
}

std::vector<Replicate> unlike_replicates(const std::string& graph) {
  // Adam turns a first gradient within rounding error of 0 into a large step either way. These seeds meet none.
  constexpr std::uint64_t kFirstSeed = 4;
  std::vector<Replicate> replicates;
  for (int i = 0; i < 4; ++i) {
    const Example example = Example(graph, 110 + 30 * (i / 2), 1).variant(i / 2);
    const bool narrow = i == 0 && example.problem->inputs.sources() == 1;
    Replicate replicate{
        narrow ? narrowed(*example.problem) : example.problem, example.loss, {}, {}, kFirstSeed + i, {}};
    replicate.validation.assign(example.rows.begin(), example.rows.begin() + 20 + 7 * i);
    replicate.train.assign(example.rows.begin() + 45, example.rows.end());
    replicate.settings.epochs = 2 + i * 3 % 4;
    replicate.settings.batch_size = i == 1 ? 50 : 32;
    replicate.settings.rate = 1e-3 * (1 + i);
    replicate.settings.follow_loss = true;
    replicate.settings.averaging = i == 3 ? 0.5F : 0;
    replicates.push_back(replicate);
  }
  return replicates;
}

// For each replicate its losses, then the logits of its kept weights.
std::vector<Floats> train(const std::vector<Replicate>& replicates, const Backend& backend, const Backend& reference) {
  Trainer trainer(replicates, backend, 1);
  while (!trainer.wait(1)) {
  }
  std::vector<Floats> results;
  for (int i = 0; i < static_cast<int>(replicates.size()); ++i) {
    if (!trainer.succeeded(i)) {
      throw std::runtime_error(trainer.error(i));
    }
    Floats& losses = results.emplace_back();
    for (const EpochRecord& epoch : trainer.result(i).history) {
      losses.insert(losses.end(), {static_cast<float>(epoch.train_loss), static_cast<float>(epoch.validation_loss)});
    }
    const std::unique_ptr<Engine> engine = reference.make_engine(*replicates[i].problem);
    engine->set_parameters(trainer.result(i).parameters);
    Floats& logits = results.emplace_back(logits_of(*engine, replicates[i].validation));
    // Cox's loss is blind to a shift of all logits, so Adam moves the heads' biases by rounding error alone.
    const float origin = replicates[i].loss->kind() == LossKind::cox ? logits[0] : 0;
    std::transform(logits.begin(), logits.end(), logits.begin(), [origin](float logit) { return logit - origin; });
  }
  return results;
}

}  // namespace

double Disagreement::worst() const { return std::max({logits, gradients, attributions, adam}); }

void Disagreement::include(const Disagreement& other) {
  *this = {std::max(logits, other.logits), std::max(gradients, other.gradients),
           std::max(attributions, other.attributions), std::max(adam, other.adam)};
}

Disagreement compare(const Example& example, const Backend& tested, const Backend& reference) {
  const std::unique_ptr<Engine> got = example.engine(tested);
  const std::unique_ptr<Engine> want = example.engine(reference);
  Disagreement found;
  found.logits = relative_gap(logits_of(*got, example.rows), logits_of(*want, example.rows));
  found.attributions = compare_attributions(example, tested, reference);
  found.gradients = compare_gradients(example, *got, *want);
  const std::vector<int> rows = first_rows(example, kTileSamples);
  const Floats gradient = want->gradient({rows.data(), static_cast<int>(rows.size())}, *example.loss);
  found.adam = relative_gap(change_by_adam(example, tested, gradient), change_by_adam(example, reference, gradient));
  return found;
}

Disagreement compare_trained(std::shared_ptr<const Problem> problem, std::shared_ptr<const Loss> loss,
                             std::shared_ptr<const Readout> readout, std::vector<float> parameters,
                             const Backend& tested, const Backend& reference) {
  Example example(std::move(problem), std::move(loss), 1);
  example.parameters = std::move(parameters);
  example.readout = std::move(readout);
  return compare(example, tested, reference);
}

double compare_training(const std::string& graph, const Backend& tested, const Backend& reference) {
  const std::vector<Replicate> replicates = unlike_replicates(graph);
  const std::vector<Floats> got = train(replicates, tested, reference);
  const std::vector<Floats> want = train(replicates, reference, reference);
  double worst = 0;
  for (std::size_t i = 0; i < want.size(); ++i) {
    worst = std::max(worst, relative_gap(got[i], want[i]));
  }
  return worst;
}

std::string reason_to_refuse(const Backend& tested, const Backend& reference) {
  std::ostringstream reason;
  try {
    double worst = compare_training("squared", tested, reference);
    for (const char* graph : {"cox", "attention"}) {
      worst = std::max(worst, compare(Example(graph, 80, 1), tested, reference).worst());
    }
    if (worst > kParityTolerance) {
      reason << "on a small problem it differs from the CPU engine by a relative " << worst;
    }
  } catch (const std::exception& error) {
    reason << "on a small problem it failed with: " << error.what();
  }
  return reason.str();
}

}  // namespace tfgatenet
