#include "matrix/dense.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace tfgatenet::matrix {

std::vector<int> count_numbers(Dense x) {
  std::vector<int> counts(x.columns);
  for (int k = 0; k < x.columns; ++k) {
    counts[k] = static_cast<int>(std::count_if(x.column(k), x.column(k + 1), [](double v) { return !std::isnan(v); }));
  }
  return counts;
}

std::vector<double> row_medians(Dense x, double missing) {
  std::vector<double> medians(x.rows, missing);
  std::vector<double> known;
  for (int row = 0; row < x.rows; ++row) {
    known.clear();
    for (int k = 0; k < x.columns; ++k) {
      if (!std::isnan(x.column(k)[row])) {
        known.push_back(x.column(k)[row]);
      }
    }
    if (!known.empty()) {
      const auto upper = known.begin() + static_cast<std::ptrdiff_t>(known.size() / 2);
      std::nth_element(known.begin(), upper, known.end());
      medians[row] = known.size() % 2 == 1 ? *upper : (*std::max_element(known.begin(), upper) + *upper) / 2;
    }
  }
  return medians;
}

// A block at a time, so that both matrices stay in the cache.
void columns_as_rows(Dense x, const std::vector<int>& columns, double* result) {
  if (std::any_of(columns.begin(), columns.end(), [&x](int column) { return column < 1 || column > x.columns; })) {
    throw std::invalid_argument("A column is out of range.");
  }
  constexpr std::size_t kBlock = 64;
  const std::size_t count = columns.size();
  for (std::size_t first = 0; first < count; first += kBlock) {
    const std::size_t end = std::min(count, first + kBlock);
    for (int row = 0; row < x.rows; ++row) {
      for (std::size_t k = first; k < end; ++k) {
        result[row * count + k] = x.column(columns[k] - 1)[row];
      }
    }
  }
}

}  // namespace tfgatenet::matrix
