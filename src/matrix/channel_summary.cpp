#include "matrix/channel_summary.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <stdexcept>

namespace tfgatenet::matrix {
namespace {

struct Cell {
  double value;
  int sample;
};

using CellIterator = std::vector<Cell>::iterator;

// The measured cells that are not 0 of the samples that have a group, feature after feature.
class CellsByFeature {
 public:
  CellsByFeature(Cells channel, const std::vector<int>& group, int features) : start_(features + 1) {
    const auto counts = [&](std::size_t k) {
      return group[channel.row[k] - 1] > 0 && std::isfinite(channel.value[k]) && channel.value[k] != 0;
    };
    const auto samples = static_cast<int>(group.size());
    for (std::size_t k = 0; k < channel.size; ++k) {
      if (channel.row[k] < 1 || channel.row[k] > samples || channel.column[k] < 1 || channel.column[k] > features) {
        throw std::invalid_argument("A cell lies outside the samples or features.");
      }
      start_[channel.column[k]] += counts(k) ? 1 : 0;
    }
    std::partial_sum(start_.begin(), start_.end(), start_.begin());
    cells_.resize(start_.back());
    std::vector<std::ptrdiff_t> next = start_;
    for (std::size_t k = 0; k < channel.size; ++k) {
      if (counts(k)) {
        cells_[next[channel.column[k] - 1]++] = {channel.value[k], channel.row[k] - 1};
      }
    }
  }

  CellIterator begin(int feature) { return cells_.begin() + start_[feature]; }
  CellIterator end(int feature) { return begin(feature + 1); }

 private:
  std::vector<std::ptrdiff_t> start_;
  std::vector<Cell> cells_;
};

bool by_value(const Cell& a, const Cell& b) { return a.value < b.value; }

}  // namespace

ChannelSummary summarise_channel(Cells channel, const std::vector<int>& group, int groups, int features) {
  if (features < 0 || groups < 0 || std::any_of(group.begin(), group.end(), [groups](int g) { return g > groups; })) {
    throw std::invalid_argument("A group is out of range.");
  }
  CellsByFeature cells(channel, group, features);
  const auto samples = static_cast<double>(std::count_if(group.begin(), group.end(), [](int g) { return g > 0; }));
  const auto height = static_cast<std::size_t>(features);
  ChannelSummary summary{std::vector<double>(height * groups), std::vector<int>(group.size()),
                         std::vector<double>(group.size()), std::vector<double>(group.size())};
  for (int feature = 0; feature < features; ++feature) {
    const auto first = cells.begin(feature);
    const auto last = cells.end(feature);
    if (!std::is_sorted(first, last, by_value)) {
      std::sort(first, last, by_value);
    }
    const auto found = static_cast<double>(last - first);
    const auto negative = static_cast<double>(std::lower_bound(first, last, Cell{0, 0}, by_value) - first);
    for (auto cell = first; cell != last;) {
      const auto tie_end = std::find_if(cell, last, [&](const Cell& other) { return by_value(*cell, other); });
      const double middle = static_cast<double>((cell - first) + (tie_end - first)) / 2;
      const double above_zero = middle - negative + std::copysign((samples - found) / 2, cell->value);
      for (; cell != tie_end; ++cell) {
        summary.rank_sum[(group[cell->sample] - 1) * height + feature] += above_zero / samples;
        summary.count[cell->sample] += 1;
        summary.total[cell->sample] += cell->value;
        summary.distance[cell->sample] += std::abs(middle / found - 0.5);
      }
    }
  }
  return summary;
}

}  // namespace tfgatenet::matrix
