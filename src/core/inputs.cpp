#include "core/inputs.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <stdexcept>

namespace tfgatenet {

void check_measurement(const Measurement& m, int samples, int features, int channels) {
  if (m.sample < 0 || m.sample >= samples || m.feature < 0 || m.feature >= features || m.channel < 0 ||
      m.channel >= channels) {
    throw std::invalid_argument("An input lies outside the samples, features or channels.");
  }
  if (!std::isfinite(m.value)) {
    throw std::invalid_argument("An input is not finite as a 32-bit number.");
  }
}

Inputs::Inputs(int samples, int features, int channels, const std::vector<Measurement>& measurements)
    : features_(features), channels_(channels) {
  if (samples < 1 || measurements.size() > INT_MAX) {
    throw std::invalid_argument("The inputs are empty, or hold more than 2^31 values.");
  }
  entries_.reserve(measurements.size());
  auto m = measurements.begin();
  for (int row = 0; row < samples; ++row) {
    for (int cell = -1, column = -1; m != measurements.end() && m->sample == row; ++m) {
      check_measurement(*m, samples, features, channels);
      if (m->feature * channels + m->channel <= column) {
        break;
      }
      column = m->feature * channels + m->channel;
      if (cell < 0 || m->feature != cell_feature_.back()) {
        cell_feature_.push_back(m->feature);
        ++cell;
      }
      entries_.push_back({cell, column, m->value});
    }
    cell_start_.push_back(static_cast<int>(cell_feature_.size()));
    entry_start_.push_back(static_cast<int>(entries_.size()));
  }
  if (m != measurements.end()) {
    throw std::invalid_argument("An input is out of order, or lies outside the samples.");
  }
}

bool Inputs::has_rows(const std::vector<int>& rows) const {
  return !rows.empty() &&
         std::all_of(rows.begin(), rows.end(), [this](int row) { return row >= 0 && row < samples(); });
}

Inputs::Range Inputs::columns(int row, int first, int end) const {
  const Sample x = sample(row);
  const auto from = [&x](int column) {
    return std::partition_point(x.entries, x.entries + x.entry_count,
                                [=](const Entry& e) { return e.column < column; });
  };
  return {from(first), from(end)};
}

Inputs::Sample Inputs::sample_below(int row, int features) const {
  Sample x = sample(row);
  for (; x.entry_count > 0 && x.entries[x.entry_count - 1].column >= features * channels_; --x.entry_count) {
    x.cell_count = x.entries[x.entry_count - 1].cell;
  }
  return x;
}

Inputs Inputs::only(const std::vector<bool>& kept) const {
  std::vector<Measurement> measurements;
  for (int row = 0; row < samples(); ++row) {
    const Sample x = sample(row);
    for (int e = 0; e < x.entry_count; ++e) {
      const int feature = x.features[x.entries[e].cell];
      if (feature < static_cast<int>(kept.size()) && kept[feature]) {
        measurements.push_back({row, feature, x.entries[e].column % channels_, x.entries[e].value});
      }
    }
  }
  return {samples(), features_, channels_, measurements};
}

}  // namespace tfgatenet
