#include "core/propagator.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "core/group.h"

namespace tfgatenet {

Propagator::Propagator(std::shared_ptr<const Problem> problem, EngineFactory make_engine, const std::vector<int>& rows,
                       const AttributionPlan& plan)
    : problem_(std::move(problem)), make_engine_(std::move(make_engine)), samples_(static_cast<int>(rows.size())) {
  if (!problem_->inputs.has_rows(rows) || !problem_->inputs.has_rows(plan.references)) {
    throw std::invalid_argument("Samples and references each need rows of the inputs.");
  }
  std::map<std::vector<bool>, std::vector<int>> by_sources;
  for (int i = 0; i < samples_; ++i) {
    by_sources[problem_->inputs.sources_of(rows[i])].push_back(i);
  }
  for (const auto& set : by_sources) {
    alike_.push_back({set.second, problem_, picked(rows, set.second), plan});
    alike_.back().match_references();
  }
}

void Propagator::Alike::match_references() {
  const Inputs& inputs = problem->inputs;
  const std::vector<bool> sources = inputs.sources_of(rows[0]);
  std::vector<int>& references = plan.references;
  if (std::all_of(references.begin(), references.end(), [&](int row) { return inputs.sources_of(row) == sources; })) {
    return;
  }
  std::vector<int> all = rows;
  all.insert(all.end(), references.begin(), references.end());
  problem = std::make_shared<const Problem>(problem->network.graph(), inputs.select(all, sources));
  std::iota(rows.begin(), rows.end(), 0);
  std::iota(references.begin(), references.end(), size());
}

std::vector<float> Propagator::Alike::attribute_tile(Engine& engine, int first, const StopFlag& stop) const {
  const std::vector<int> tile(rows.begin() + first, rows.begin() + std::min(first + kTileSamples, size()));
  std::vector<float> attributions = engine.attribute(tile, plan, stop);
  for (std::size_t i = 0; i < tile.size(); ++i) {
    add_derived_parts(problem->network.graph(), plan.layout, attributions.data() + i * plan.layout.size());
  }
  return attributions;
}

void Propagator::by_sample(const std::vector<std::vector<float>>& replicates, const std::vector<int>& places, int part,
                           int parts, double* result, const StopFlag& stop) const {
  const std::size_t size = layout().size();
  if (std::any_of(places.begin(), places.end(), [=](int at) { return at < 0 || at >= static_cast<double>(size); })) {
    throw std::invalid_argument("The network has no such attribution.");
  }
  const double share = 1 / static_cast<double>(replicates.size());
  for (const Alike& alike : alike_) {
    const std::unique_ptr<Engine> engine = make_engine_(*alike.problem);
    for (const std::vector<float>& parameters : replicates) {
      engine->set_parameters(parameters);
      for (int first = part * kTileSamples; first < alike.size() && !stop; first += parts * kTileSamples) {
        const std::vector<float> attributions = alike.attribute_tile(*engine, first, stop);
        const std::size_t count = attributions.size() / size;
        const int* sample = &alike.samples[first];
        for (std::size_t column = 0; column < places.size(); ++column) {
          for (std::size_t i = 0; i < count; ++i) {
            result[column * samples_ + sample[i]] += share * attributions[i * size + places[column]];
          }
        }
      }
    }
  }
}

void Propagator::summarise(const std::vector<float>& parameters, double* mean, double* magnitude,
                           const StopFlag& stop) const {
  const std::size_t size = layout().size();
  const double share = 1.0 / samples();
  for (const Alike& alike : alike_) {
    const std::unique_ptr<Engine> engine = make_engine_(*alike.problem);
    engine->set_parameters(parameters);
    for (int first = 0; first < alike.size() && !stop; first += kTileSamples) {
      const std::vector<float> attributions = alike.attribute_tile(*engine, first, stop);
      for (std::size_t start = 0; start < attributions.size(); start += size) {
        for (std::size_t at = 0; at < size; ++at) {
          mean[at] += share * attributions[start + at];
          magnitude[at] += share * std::abs(attributions[start + at]);
        }
      }
    }
  }
}

std::vector<double> Propagator::baselines(const std::vector<std::vector<float>>& replicates,
                                          const StopFlag& stop) const {
  std::vector<double> result(samples_);
  for (const Alike& alike : alike_) {
    const std::unique_ptr<Engine> engine = make_engine_(*alike.problem);
    double sum = 0;
    for (const std::vector<float>& parameters : replicates) {
      engine->set_parameters(parameters);
      const std::vector<double> values = alike.plan.readout->values(engine->logits(alike.plan.references, stop));
      sum = std::accumulate(values.begin(), values.end(), sum);
    }
    for (const int sample : alike.samples) {
      result[sample] = sum / static_cast<double>(replicates.size() * alike.plan.references.size());
    }
  }
  return result;
}

}  // namespace tfgatenet
