#include "matrix/cells.h"

#include <algorithm>
#include <stdexcept>

namespace tfgatenet::matrix {

void nonzero_cells(Dense x, const std::vector<int>& rows, const std::vector<int>& columns, const MakeRoom& make_room) {
  if (static_cast<int>(rows.size()) != x.rows || static_cast<int>(columns.size()) != x.columns) {
    throw std::invalid_argument("Every row and column needs a number.");
  }
  std::size_t size = 0;
  for (int k = 0; k < x.columns; ++k) {
    size += columns[k] == 0 ? 0 : std::count_if(x.column(k), x.column(k + 1), [](double value) { return value != 0; });
  }
  CellWriter result = make_room(size);
  for (int k = 0; k < x.columns; ++k) {
    const int column = columns[k];
    if (column == 0) {
      continue;
    }
    const double* cell = x.column(k);
    for (const int row : rows) {
      if (*cell != 0) {
        result.add(row, column, *cell);
      }
      ++cell;
    }
  }
}

void renumber_cells(Cells cells, const std::vector<int>& rows, const std::vector<int>& columns,
                    const MakeRoom& make_room) {
  const auto row = [&](std::size_t k) { return rows.at(cells.row[k] - std::size_t{1}); };
  const auto column = [&](std::size_t k) { return columns.at(cells.column[k] - std::size_t{1}); };
  std::size_t size = 0;
  for (std::size_t k = 0; k < cells.size; ++k) {
    size += row(k) != 0 && column(k) != 0 ? 1 : 0;
  }
  CellWriter result = make_room(size);
  for (std::size_t k = 0; k < cells.size; ++k) {
    if (row(k) != 0 && column(k) != 0) {
      result.add(row(k), column(k), cells.value[k]);
    }
  }
}

}  // namespace tfgatenet::matrix
