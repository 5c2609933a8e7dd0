#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "number.h"
#include "rows.h"

namespace tfgatenet::text {

// Cells as codes, from 1, into their distinct values in order of appearance.
class CodedText {
 public:
  void add(std::string_view cell);
  [[nodiscard]] const std::vector<int>& codes() const { return codes_; }
  [[nodiscard]] const std::deque<std::string>& values() const { return values_; }

 private:
  std::vector<int> codes_;
  std::deque<std::string> values_;
  std::unordered_map<std::string_view, int> index_;
  std::vector<std::string_view> views_;  // of `values_`, whose strings never move
};

// Which columns to keep, counted from 0, and how. A column may be in several lists.
struct Selection {
  std::size_t width = 0;
  std::vector<std::size_t> text;
  std::vector<std::size_t> numbers;
  std::vector<std::size_t> sparse;
  std::vector<int> background;  // whole numbers from -9 to 9 that the sparse columns leave out
};

// Cells by their row and their position in the selection's list, both from 1.
struct Cells {
  std::vector<int> row;
  std::vector<int> column;
  CodedText text;
};

// Some whole rows, one after another. One growing matrix would be copied again and again.
struct NumberBlock {
  std::vector<double> value;
  std::vector<Shape> shape;
};

// Writes the blocks to two matrices of `rows` by `columns`, column after column, with `missing` for no number.
void write_by_column(const std::vector<NumberBlock>& blocks, std::size_t rows, std::size_t columns, double missing,
                     double* values, std::uint8_t* shapes);

struct Table {
  std::vector<int> line;
  std::deque<CodedText> text;
  std::vector<NumberBlock> numbers;
  Cells words;  // of the number columns: the cells that are neither numbers nor empty
  Cells sparse;
};

// Sparse columns hold a few codes, so reading stops early once they show more distinct values than this.
constexpr std::size_t max_sparse_values = 1000;

// Pads short rows, and throws for long ones and for a file that is cut off. Calls `poll` now and then.
Table read_table(RowReader& rows, const Selection& selection, const std::function<void()>& poll);

}  // namespace tfgatenet::text
