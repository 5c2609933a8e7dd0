#include "matrix/neighbours.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "core/random.h"
#include "matrix/overlaps.h"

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

TEST(Overlaps, MustMatterToBothSets) {
  const Sets first{{{0, 1, 2}, {1, 2, 3}, {2}}, {2, 3, 1}};
  const Sets second{{{1, 2}, {0, 3}}, {2, 3}};
  const std::vector<Overlap> found = overlapping_sets(first, second, {1, 10, 100, 1000}, [] {});
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(std::make_tuple(found[0].first, found[0].second, found[0].shared, found[0].weight),
            std::make_tuple(0, 0, 2, 110.0));
}

}  // namespace
}  // namespace tfgatenet
