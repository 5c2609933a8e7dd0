#pragma once

#include <cstddef>
#include <vector>

namespace tfgatenet {

// One value that is not 0.
struct Measurement {
  int sample = 0;
  int feature = 0;
  int channel = 0;
  float value = 0;
};

// Throws unless the measurement is finite, and lies within inputs of this shape.
void check_measurement(const Measurement& measurement, int samples, int features, int channels);

// Samples by features by channels, sparse. A cell is a sample's feature that has a value in some channel.
class Inputs {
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

  // Throws unless the measurements are in range, finite, and strictly ordered by sample, feature and channel.
  Inputs(int samples, int features, int channels, const std::vector<Measurement>& measurements);

  int samples() const { return static_cast<int>(cell_start_.size()) - 1; }
  int features() const { return features_; }
  int channels() const { return channels_; }
  std::size_t cells() const { return cell_feature_.size(); }

  // Whether there are any `rows`, and all are samples.
  bool has_rows(const std::vector<int>& rows) const;

  Sample sample(int row) const {
    return {cell_feature_.data() + cell_start_[row], cell_start_[row + 1] - cell_start_[row],
            entries_.data() + entry_start_[row], entry_start_[row + 1] - entry_start_[row]};
  }

  // Without the few features from number `features` on.
  Sample sample_below(int row, int features) const;

  // A sample's entries in the columns from `first` up to `end`.
  Range columns(int row, int first, int end) const;

  // The same inputs with the cells of the features that are not `kept`, or lie past its end, left out.
  Inputs only(const std::vector<bool>& kept) const;

 private:
  int features_;
  int channels_;
  std::vector<int> cell_start_{0};
  std::vector<int> cell_feature_;
  std::vector<int> entry_start_{0};
  std::vector<Entry> entries_;
};

}  // namespace tfgatenet
