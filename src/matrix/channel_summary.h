#pragma once

#include <vector>

#include "matrix/cells.h"

namespace tfgatenet::matrix {

// What an audit asks of a channel. A value that is not finite counts as 0.
struct ChannelSummary {
  // Features by groups, column after column: the sum of the samples' mid-ranks less that of 0, as a share of the
  // samples.
  std::vector<double> rank_sum;

  // For each sample: its cells that are not 0, their sum, and the sum of their distances from their features' medians,
  // in quantiles.
  std::vector<int> count;
  std::vector<double> total;
  std::vector<double> distance;
};

// The cells' rows are samples. `group` is each sample's group, from 1 to `groups`, or 0 to leave it out.
// Throws for a cell or a group that is out of range.
ChannelSummary summarise_channel(Cells channel, const std::vector<int>& group, int groups, int features);

}  // namespace tfgatenet::matrix
