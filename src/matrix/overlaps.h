#pragma once

#include <functional>
#include <vector>

namespace tfgatenet {

// Sets of distinct items, which count from 0. Each has the `least` number of them that another must share to matter.
struct Sets {
  std::vector<std::vector<int>> items;
  std::vector<int> least;
};

struct Overlap {
  int first;
  int second;
  int shared;
  double weight;  // Of the shared items.
};

// The pairs of a set of `first` and one of `second` that matter to both. `weights` has a value for every item.
// `poll` is called now and then, and may throw.
std::vector<Overlap> overlapping_sets(const Sets& first, const Sets& second, const std::vector<double>& weights,
                                      const std::function<void()>& poll);

}  // namespace tfgatenet
