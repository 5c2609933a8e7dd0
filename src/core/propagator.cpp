#include "core/propagator.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace tfgatenet {

Propagator::Propagator(std::shared_ptr<const Problem> problem, EngineFactory make_engine, std::vector<int> rows,
                       AttributionPlan plan)
    : problem_(std::move(problem)),
      make_engine_(std::move(make_engine)),
      rows_(std::move(rows)),
      plan_(std::move(plan)) {
  if (!problem_->inputs.has_rows(rows_) || !problem_->inputs.has_rows(plan_.references)) {
    throw std::invalid_argument("Samples and references each need rows of the inputs.");
  }
}

std::vector<float> Propagator::attribute_tile(Engine& engine, int first, const StopFlag& stop) const {
  const std::vector<int> rows(rows_.begin() + first, rows_.begin() + std::min(first + kTileSamples, samples()));
  std::vector<float> attributions = engine.attribute(rows, plan_, stop);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    add_derived_parts(problem_->network.graph(), layout(), attributions.data() + i * layout().size());
  }
  return attributions;
}

void Propagator::by_sample(const std::vector<std::vector<float>>& replicates, const std::vector<int>& places, int part,
                           int parts, double* result, const StopFlag& stop) const {
  const std::size_t size = layout().size();
  if (std::any_of(places.begin(), places.end(), [=](int at) { return at < 0 || at >= static_cast<double>(size); })) {
    throw std::invalid_argument("The network has no such attribution.");
  }
  const std::unique_ptr<Engine> engine = make_engine_(*problem_);
  const double share = 1 / static_cast<double>(replicates.size());
  for (const std::vector<float>& parameters : replicates) {
    engine->set_parameters(parameters);
    for (int first = part * kTileSamples; first < samples() && !stop; first += parts * kTileSamples) {
      const std::vector<float> attributions = attribute_tile(*engine, first, stop);
      const std::size_t count = attributions.size() / size;
      for (std::size_t column = 0; column < places.size(); ++column) {
        for (std::size_t i = 0; i < count; ++i) {
          result[column * rows_.size() + first + i] += share * attributions[i * size + places[column]];
        }
      }
    }
  }
}

void Propagator::summarise(const std::vector<float>& parameters, double* mean, double* magnitude,
                           const StopFlag& stop) const {
  const std::unique_ptr<Engine> engine = make_engine_(*problem_);
  engine->set_parameters(parameters);
  const std::size_t size = layout().size();
  const double share = 1.0 / samples();
  for (int first = 0; first < samples() && !stop; first += kTileSamples) {
    const std::vector<float> attributions = attribute_tile(*engine, first, stop);
    for (std::size_t start = 0; start < attributions.size(); start += size) {
      for (std::size_t at = 0; at < size; ++at) {
        mean[at] += share * attributions[start + at];
        magnitude[at] += share * std::abs(attributions[start + at]);
      }
    }
  }
}

}  // namespace tfgatenet
