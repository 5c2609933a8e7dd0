#pragma once

// Passes over a cohort's matrices that R would make with copies.

#include <cstddef>
#include <vector>

namespace tfgatenet::matrix {

// Another's memory, column after column. NaN stands for a missing value.
struct Dense {
  const double* values;
  int rows;
  int columns;

  [[nodiscard]] const double* column(int index) const { return values + static_cast<std::ptrdiff_t>(index) * rows; }
};

// How many cells of each column are not missing.
std::vector<int> count_numbers(Dense x);

// The median of each row's cells that are not missing, or else `missing`.
std::vector<double> row_medians(Dense x, double missing);

// Writes the transpose of some `columns`, counted from 1, to `result`. Throws for a column that is not there.
void columns_as_rows(Dense x, const std::vector<int>& columns, double* result);

}  // namespace tfgatenet::matrix
