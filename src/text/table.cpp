#include "table.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <stdexcept>

namespace tfgatenet::text {
namespace {

constexpr std::size_t max_kept_cells = 1'000'000'000;
constexpr std::size_t numbers_per_block = 1U << 17U;
constexpr std::size_t cells_between_polls = 1U << 22U;

std::string_view cell_at(const std::vector<std::string_view>& cells, std::size_t column) {
  return column < cells.size() ? cells[column] : std::string_view();
}

void add_cell(Cells& cells, std::size_t row, std::size_t position, std::string_view text) {
  cells.row.push_back(static_cast<int>(row));
  cells.column.push_back(static_cast<int>(position + 1));
  cells.text.add(text);
}

// Recognises the background values as 1, -1, 1.0 or -1,00 without converting them.
class Background {
 public:
  explicit Background(const std::vector<int>& values) {
    for (const int value : values) {
      digits_.at(value < 0 ? 1 : 0).at('0' + static_cast<std::size_t>(std::abs(value))) = true;
    }
  }

  [[nodiscard]] bool holds(std::string_view cell) const {
    if (cell.empty()) {
      return false;
    }
    const auto sign = static_cast<std::size_t>(cell[0] == '-');
    if (cell.size() != sign + 1 && !(cell.size() > sign + 2 && is_zero_fraction(cell.substr(sign + 1)))) {
      return false;
    }
    return digits_[sign][static_cast<unsigned char>(cell[sign])];
  }

 private:
  static bool is_zero_fraction(std::string_view text) {
    return (text[0] == '.' || text[0] == ',') && text.find_first_not_of('0', 1) == std::string_view::npos;
  }

  std::array<std::array<bool, 256>, 2> digits_{};
};

void add_row(Table& table, const std::vector<std::string_view>& cells, const Selection& selection,
             const Background& background) {
  const std::size_t row = table.line.size();
  for (std::size_t k = 0; k < selection.text.size(); ++k) {
    table.text[k].add(cell_at(cells, selection.text[k]));
  }
  const std::size_t width = selection.numbers.size();
  if (width > 0 && (table.numbers.empty() || table.numbers.back().value.size() + width > numbers_per_block)) {
    table.numbers.emplace_back();
    table.numbers.back().value.reserve(std::max(width, numbers_per_block));
    table.numbers.back().shape.reserve(std::max(width, numbers_per_block));
  }
  for (std::size_t k = 0; k < width; ++k) {
    const std::string_view cell = cell_at(cells, selection.numbers[k]);
    const Number number = parse_number(cell);
    table.numbers.back().value.push_back(number.value);
    table.numbers.back().shape.push_back(number.shape);
    if (number.shape == Shape::none && !cell.empty()) {
      add_cell(table.words, row, k, cell);
    }
  }
  for (std::size_t k = 0; k < selection.sparse.size(); ++k) {
    const std::string_view cell = cell_at(cells, selection.sparse[k]);
    if (!background.holds(cell)) {
      add_cell(table.sparse, row, k, cell);
    }
  }
}

void check_row(const RowReader& rows, std::size_t width, bool others_full) {
  const auto line = [&rows] { return std::to_string(rows.first_line()); };
  if (rows.unclosed()) {
    throw std::runtime_error("is cut off, or a quote that opens in the row at line " + line() + " is never closed");
  }
  if (rows.cells().size() > width) {
    throw std::runtime_error("has " + std::to_string(rows.cells().size()) + " cells on line " + line() +
                             ", beyond its header's " + std::to_string(width) + " columns");
  }
  if (others_full && !rows.terminated() && rows.written_width() < width) {
    throw std::runtime_error("is cut off: line " + line() +
                             " stops short of the header's columns. If the row is whole, add a line break after it");
  }
}

}  // namespace

void CodedText::add(std::string_view cell) {
  // A sorted table repeats a value, or goes through its values in the same order again.
  const std::size_t last = codes_.empty() ? 0 : static_cast<std::size_t>(codes_.back());
  for (std::size_t code = std::max<std::size_t>(last, 1); code <= std::min(last + 1, views_.size()); ++code) {
    if (views_[code - 1] == cell) {
      codes_.push_back(static_cast<int>(code));
      return;
    }
  }
  auto entry = index_.find(cell);
  if (entry == index_.end()) {
    views_.emplace_back(values_.emplace_back(cell));
    entry = index_.emplace(views_.back(), static_cast<int>(views_.size())).first;
  }
  codes_.push_back(entry->second);
}

void write_by_column(const std::vector<NumberBlock>& blocks, std::size_t rows, std::size_t columns, double missing,
                     double* values, std::uint8_t* shapes) {
  std::size_t top = 0;
  for (const NumberBlock& block : blocks) {
    for (std::size_t column = 0; column < columns; ++column) {
      for (std::size_t from = column, to = column * rows + top; from < block.value.size(); from += columns, ++to) {
        values[to] = block.shape[from] == Shape::none ? missing : block.value[from];
        shapes[to] = static_cast<std::uint8_t>(block.shape[from]);
      }
    }
    top += block.value.size() / std::max<std::size_t>(columns, 1);
  }
}

Table read_table(RowReader& rows, const Selection& selection, const std::function<void()>& poll) {
  Table table;
  table.text.resize(selection.text.size());
  const Background background(selection.background);
  bool all_full = true;
  std::size_t unpolled = 0;
  while (table.sparse.text.values().size() <= max_sparse_values && rows.next()) {
    check_row(rows, selection.width, all_full && !table.line.empty());
    all_full = all_full && rows.written_width() >= selection.width;
    table.line.push_back(rows.first_line());
    add_row(table, rows.cells(), selection, background);
    if (table.line.size() * (table.text.size() + selection.numbers.size()) + table.sparse.row.size() > max_kept_cells) {
      throw std::runtime_error("is past the limit of a billion values");
    }
    unpolled += selection.width;
    if (unpolled > cells_between_polls) {
      unpolled = 0;
      poll();
    }
  }
  return table;
}

}  // namespace tfgatenet::text
