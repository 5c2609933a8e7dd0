#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace tfgatenet {

// Points one after another, each with all of its coordinates.
struct Points {
  const double* values = nullptr;
  int count = 0;
  int dimensions = 0;

  const double* at(int point) const { return values + static_cast<std::size_t>(point) * dimensions; }
};

struct Neighbour {
  double distance;
  int point;
};

// For each point its `wanted` nearest others, nearest first, one point after another. Memory is linear in the points.
// They are picked in `sketch`, which has the same points in perhaps fewer dimensions, and measured in `points`.
// `poll` is called now and then, and may throw.
std::vector<Neighbour> nearest_neighbours(const Points& points, const Points& sketch, int wanted,
                                          const std::function<void()>& poll);

}  // namespace tfgatenet
