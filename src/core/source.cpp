#include "core/source.h"

#include <algorithm>
#include <climits>
#include <stdexcept>
#include <utility>

namespace tfgatenet {

Source::Source(int samples, int features, int channels, const std::vector<Measurement>& measurements,
               std::vector<bool> present)
    : features_(features), channels_(channels), present_(std::move(present)) {
  if (samples < 1 || measurements.size() > INT_MAX) {
    throw std::invalid_argument("The inputs are empty, or hold more than 2^31 values.");
  }
  if (!present_.empty() && static_cast<int>(present_.size()) != samples) {
    throw std::invalid_argument("A source must say of each sample whether it is present.");
  }
  if (std::find(present_.begin(), present_.end(), false) == present_.end()) {
    present_.clear();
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
    if (!has(row) && static_cast<int>(entries_.size()) > entry_start_.back()) {
      throw std::invalid_argument("A sample has values in a source that it lacks.");
    }
    cell_start_.push_back(static_cast<int>(cell_feature_.size()));
    entry_start_.push_back(static_cast<int>(entries_.size()));
  }
  if (m != measurements.end()) {
    throw std::invalid_argument("An input is out of order, or lies outside the samples.");
  }
}

Source::Range Source::columns(int row, int first, int end) const {
  const Sample x = sample(row);
  const auto from = [&x](int column) {
    return std::partition_point(x.entries, x.entries + x.entry_count,
                                [=](const Entry& e) { return e.column < column; });
  };
  return {from(first), from(end)};
}

Source::Sample Source::sample_below(int row, int features) const {
  Sample x = sample(row);
  for (; x.entry_count > 0 && x.entries[x.entry_count - 1].column >= features * channels_; --x.entry_count) {
    x.cell_count = x.entries[x.entry_count - 1].cell;
  }
  return x;
}

Source Source::only(const std::vector<bool>& kept) const {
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
  return {samples(), features_, channels_, measurements, present_};
}

Source Source::select(const std::vector<int>& rows, bool present) const {
  const int count = static_cast<int>(rows.size());
  std::vector<Measurement> measurements;
  for (int i = 0; present && i < count; ++i) {
    const Sample x = sample(rows[i]);
    for (int e = 0; e < x.entry_count; ++e) {
      measurements.push_back({i, x.features[x.entries[e].cell], x.entries[e].column % channels_, x.entries[e].value});
    }
  }
  return {count, features_, channels_, measurements, std::vector<bool>(count, present)};
}

}  // namespace tfgatenet
