#pragma once

#include <cmath>
#include <cstddef>
#include <stdexcept>
#include <vector>

namespace tfgatenet {

// One value that is not 0.
struct Measurement {
  int sample = 0;
  int feature = 0;
  int channel = 0;
  float value = 0;
};

// Throws unless the measurement is finite, and lies within a source of this shape.
inline void check_measurement(const Measurement& m, int samples, int features, int channels) {
  if (m.sample < 0 || m.sample >= samples || m.feature < 0 || m.feature >= features || m.channel < 0 ||
      m.channel >= channels) {
    throw std::invalid_argument("An input lies outside the samples, features or channels.");
  }
  if (!std::isfinite(m.value)) {
    throw std::invalid_argument("An input is not finite as a 32-bit number.");
  }
}

// Samples by features by channels, sparse. A cell is a sample's feature that has a value in some channel.
class Source {
 public:
  struct Entry {
    int cell;    // Counted from the sample's first cell.
    int column;  // feature * channels + channel
    float value;
  };

  struct Sample {
    const int* features;  // Of its cells, ascending.
    int cell_count;
    const Entry* entries;
    int entry_count;
  };

  struct Range {
    const Entry* begin;
    const Entry* end;
  };

  // `present` says which samples have this source; without it, all do. Throws unless the measurements are of those
  // samples, in range, finite, and strictly ordered by sample, feature and channel.
  Source(int samples, int features, int channels, const std::vector<Measurement>& measurements,
         std::vector<bool> present = {});

  int samples() const { return static_cast<int>(cell_start_.size()) - 1; }
  int features() const { return features_; }
  int channels() const { return channels_; }
  std::size_t cells() const { return cell_feature_.size(); }

  bool has_gaps() const { return !present_.empty(); }
  bool has(int row) const { return present_.empty() || present_[row]; }

  Sample sample(int row) const {
    return {cell_feature_.data() + cell_start_[row], cell_start_[row + 1] - cell_start_[row],
            entries_.data() + entry_start_[row], entry_start_[row + 1] - entry_start_[row]};
  }

  // Without the few features from number `features` on.
  Sample sample_below(int row, int features) const;

  // A sample's entries in the columns from `first` up to `end`.
  Range columns(int row, int first, int end) const;

  // The same values with the cells of the features that are not `kept`, or lie past its end, left out.
  Source only(const std::vector<bool>& kept) const;

  // The samples `rows`, of which all or none then have this source.
  Source select(const std::vector<int>& rows, bool present) const;

 private:
  int features_;
  int channels_;
  std::vector<bool> present_;  // Empty if every sample has it.
  std::vector<int> cell_start_{0};
  std::vector<int> cell_feature_;
  std::vector<int> entry_start_{0};
  std::vector<Entry> entries_;
};

}  // namespace tfgatenet
