#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "matrix/dense.h"

namespace tfgatenet::matrix {

// The cells of a sparse matrix in another's memory. Rows and columns count from 1.
struct Cells {
  const int* row;
  const int* column;
  const double* value;
  std::size_t size;
};

// Memory that cells are written to, one after another.
struct CellWriter {
  int* row;
  int* column;
  double* value;

  void add(int at_row, int at_column, double cell) {
    *row++ = at_row;
    *column++ = at_column;
    *value++ = cell;
  }
};

// Called once with the number of cells, so that a large result is written where it stays.
using MakeRoom = std::function<CellWriter(std::size_t)>;

// The cells that are not 0, missing ones included, with their rows and columns numbered as `rows` and `columns` say.
// Columns numbered 0 are left out.
void nonzero_cells(Dense x, const std::vector<int>& rows, const std::vector<int>& columns, const MakeRoom& make_room);

// Numbers the cells likewise. Rows numbered 0 are left out too. Throws for a cell that has no number.
void renumber_cells(Cells cells, const std::vector<int>& rows, const std::vector<int>& columns,
                    const MakeRoom& make_room);

}  // namespace tfgatenet::matrix
