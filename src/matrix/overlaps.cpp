#include "matrix/overlaps.h"

#include <algorithm>
#include <cstddef>

namespace tfgatenet {
namespace {

bool can_matter(const Sets& sets, int set) { return sets.least.at(set) <= static_cast<int>(sets.items[set].size()); }

// For each item, the sets that have it.
std::vector<std::vector<int>> carriers_in(const Sets& sets, std::size_t items) {
  std::vector<std::vector<int>> carriers(items);
  for (int set = 0; set < static_cast<int>(sets.items.size()); ++set) {
    for (std::size_t k = 0; can_matter(sets, set) && k < sets.items[set].size(); ++k) {
      carriers.at(sets.items[set][k]).push_back(set);
    }
  }
  return carriers;
}

Overlap measure(Overlap pair, const std::vector<int>& items, const std::vector<int>& is_shared,
                const std::vector<double>& weights) {
  for (const int item : items) {
    pair.shared += is_shared[item];
    pair.weight += is_shared[item] != 0 ? weights[item] : 0;
  }
  return pair;
}

}  // namespace

std::vector<Overlap> overlapping_sets(const Sets& first, const Sets& second, const std::vector<double>& weights,
                                      const std::function<void()>& poll) {
  const std::vector<std::vector<int>> carriers = carriers_in(first, weights.size());
  std::vector<Overlap> found;
  std::vector<int> shared(first.items.size());
  std::vector<int> own;
  std::vector<int> is_own(weights.size());
  for (int set = 0; set < static_cast<int>(second.items.size()); ++set) {
    if (set % 256 == 0) {
      poll();
    }
    if (!can_matter(second, set)) {
      continue;
    }
    own = second.items[set];
    for (const int item : own) {
      is_own.at(item) = 1;
    }
    // The commonest items cost the most to count. A set that shares enough still shares a few of the others.
    std::sort(own.begin(), own.end(), [&](int a, int b) { return carriers[a].size() < carriers[b].size(); });
    const int few = std::clamp(second.least[set], 1, 4);
    own.resize(own.size() - std::max(second.least[set] - few, 0));
    std::fill(shared.begin(), shared.end(), 0);
    for (const int item : own) {
      for (const int other : carriers[item]) {
        if (++shared[other] == few) {
          const Overlap pair = measure({other, set, 0, 0}, first.items[other], is_own, weights);
          if (pair.shared >= std::max(first.least[other], second.least[set])) {
            found.push_back(pair);
          }
        }
      }
    }
    for (const int item : second.items[set]) {
      is_own[item] = 0;
    }
  }
  return found;
}

}  // namespace tfgatenet
