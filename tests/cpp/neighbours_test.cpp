#include "matrix/neighbours.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "core/random.h"

namespace tfgatenet {
namespace {

TEST(Neighbours, AreThoseOfAFullSort) {
  constexpr int kCount = 70;
  constexpr int kWanted = 4;
  Random random(1, Stream::resampling);
  std::vector<double> values(std::size_t{2} * kCount);
  std::generate(values.begin(), values.end(), [&] { return random.symmetric(); });
  const Points points{values.data(), kCount, 2};
  const std::vector<Neighbour> found = nearest_neighbours(points, points, kWanted, [] {});
  for (int a = 0; a < kCount; ++a) {
    std::vector<std::pair<double, int>> all(kCount);
    for (int b = 0; b < kCount; ++b) {
      all[b] = {std::hypot(points.at(a)[0] - points.at(b)[0], points.at(a)[1] - points.at(b)[1]), b};
    }
    std::sort(all.begin(), all.end());
    for (int k = 0; k < kWanted; ++k) {
      EXPECT_EQ(found[a * kWanted + k].point, all[k + 1].second);
      EXPECT_NEAR(found[a * kWanted + k].distance, all[k + 1].first, 1e-12);
    }
  }
  EXPECT_THROW(nearest_neighbours(points, points, kCount, [] {}), std::invalid_argument);
}

}  // namespace
}  // namespace tfgatenet
