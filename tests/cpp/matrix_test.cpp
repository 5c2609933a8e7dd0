#include <gtest/gtest.h>

#include <climits>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "core/random.h"
#include "matrix/channel_summary.h"

namespace tfgatenet::matrix {
namespace {

using Ints = std::vector<int>;
using Doubles = std::vector<double>;

// With room for exactly as many cells as were announced, so that the sanitizers see one too many.
struct OwnedCells {
  Ints row;
  Ints column;
  Doubles value;

  MakeRoom room() {
    return [this](std::size_t size) {
      *this = {Ints(size), Ints(size), Doubles(size)};
      return CellWriter{row.data(), column.data(), value.data()};
    };
  }
  [[nodiscard]] Cells view() const { return {row.data(), column.data(), value.data(), value.size()}; }
};

const Doubles kValues{4, 0, NAN, 1, 0, NAN, NAN, 7, NAN, 2, 5, NAN};
const Dense kThreeByFour{kValues.data(), 3, 4};

TEST(DenseMatrix, CountsAndMediansPassOverMissingValues) {
  EXPECT_EQ(count_numbers(kThreeByFour), (Ints{2, 2, 1, 2}));
  EXPECT_EQ(row_medians(kThreeByFour, -1), (Doubles{2, 2.5, -1}));
}

TEST(DenseMatrix, ColumnsBecomeRows) {
  Doubles values(3 * 150);
  std::iota(values.begin(), values.end(), 0);
  Ints columns(130);
  std::iota(columns.rbegin(), columns.rend(), 21);
  Doubles result(3 * 130);
  columns_as_rows({values.data(), 3, 150}, columns, result.data());
  for (int at = 0; at < 3 * 130; ++at) {
    ASSERT_EQ(result[at], 3 * (149 - at % 130) + at / 130);
  }
  EXPECT_THROW(columns_as_rows(kThreeByFour, {0}, result.data()), std::invalid_argument);
  EXPECT_THROW(columns_as_rows(kThreeByFour, {5}, result.data()), std::invalid_argument);
}

TEST(MatrixCells, ZerosAndUnnumberedColumnsAreLeftOut) {
  OwnedCells cells;
  nonzero_cells(kThreeByFour, {3, 1, 2}, {9, 0, 0, 8}, cells.room());
  EXPECT_EQ(cells.row, (Ints{3, 2, 3, 1, 2}));
  EXPECT_EQ(cells.column, (Ints{9, 9, 8, 8, 8}));
  EXPECT_TRUE(cells.value[0] == 4 && std::isnan(cells.value[1]) && cells.value[3] == 5);
  EXPECT_THROW(nonzero_cells(kThreeByFour, {1, 2}, {1, 2, 3, 4}, cells.room()), std::invalid_argument);
}

TEST(MatrixCells, RenumberingDropsRowsAndColumnsOfZero) {
  const OwnedCells before{{1, 2, 3, 3}, {1, 1, 1, 2}, {10, 20, 30, 40}};
  OwnedCells after;
  renumber_cells(before.view(), {2, 0, 1}, {5, 0}, after.room());
  EXPECT_EQ(after.row, (Ints{2, 1}));
  EXPECT_EQ(after.column, (Ints{5, 5}));
  EXPECT_EQ(after.value, (Doubles{10, 30}));
  for (const int row : {0, 2, INT_MIN}) {
    EXPECT_THROW(renumber_cells(OwnedCells{{row}, {1}, {1}}.view(), {1}, {1}, after.room()), std::out_of_range);
  }
}

TEST(ChannelSummary, RankSumsFollowTheirDefinition) {
  constexpr int kSamples = 40;
  constexpr int kFeatures = 6;
  Random random(1, Stream::resampling);
  Doubles values(kSamples * kFeatures);
  std::generate(values.begin(), values.end(), [&] { return random.below(5) - 2; });
  Ints group(kSamples);
  std::generate(group.begin(), group.end(), [&] { return random.below(3); });
  Ints numbers(kSamples);
  std::iota(numbers.begin(), numbers.end(), 1);
  const Dense x{values.data(), kSamples, kFeatures};
  OwnedCells cells;
  nonzero_cells(x, numbers, {1, 2, 3, 4, 5, 6}, cells.room());
  const ChannelSummary got = summarise_channel(cells.view(), group, 2, kFeatures);

  const double kept = kSamples - std::count(group.begin(), group.end(), 0);
  Doubles want(2 * kFeatures);
  for (int feature = 0; feature < kFeatures; ++feature) {
    const double* column = x.column(feature);
    const auto mid_rank = [&](double value) {
      double rank = 0;
      for (int i = 0; i < kSamples; ++i) {
        rank += group[i] == 0 || column[i] > value ? 0 : (column[i] < value ? 1 : 0.5);
      }
      return rank;
    };
    for (int i = 0; i < kSamples; ++i) {
      if (group[i] > 0) {
        want[(group[i] - 1) * kFeatures + feature] += (mid_rank(column[i]) - mid_rank(0)) / kept;
      }
    }
  }
  for (std::size_t at = 0; at < want.size(); ++at) {
    EXPECT_NEAR(got.rank_sum[at], want[at], 1e-12);
  }
}

TEST(ChannelSummary, SamplesCountTheirMeasuredCells) {
  const OwnedCells cells{{1, 2, 3, 1, 2}, {1, 1, 1, 2, 2}, {5, 1, 9, 2, NAN}};
  const ChannelSummary got = summarise_channel(cells.view(), {1, 1, 0}, 1, 2);
  EXPECT_EQ(got.count, (Ints{2, 1, 0}));
  EXPECT_EQ(got.total, (Doubles{7, 1, 0}));
  EXPECT_EQ(got.distance, (Doubles{0.25, 0.25, 0}));
  EXPECT_THROW(summarise_channel(cells.view(), {1, 1}, 1, 2), std::invalid_argument);
  EXPECT_THROW(summarise_channel(cells.view(), {1, 1, 1}, 1, 1), std::invalid_argument);
  EXPECT_THROW(summarise_channel(cells.view(), {1, 1, 2}, 1, 2), std::invalid_argument);
}

}  // namespace
}  // namespace tfgatenet::matrix
