#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "lines.h"

namespace tfgatenet::text {

struct Dialect {
  char delimiter = '\t';
  bool comments = false;  // a line that starts with # is no row
  int skip = 0;           // nor are this many lines at the top
};

// Streams the rows that have content, as trimmed and unquoted cells.
class RowReader {
 public:
  RowReader(LineReader& lines, Dialect dialect) : lines_(lines), dialect_(dialect) {}

  bool next();
  // Without the empty cells at the row's end. Valid until the next call of next().
  [[nodiscard]] const std::vector<std::string_view>& cells() const { return cells_; }
  // The number of cells as written, empty ones included.
  [[nodiscard]] std::size_t written_width() const { return written_width_; }
  [[nodiscard]] int first_line() const { return first_line_; }
  [[nodiscard]] int last_line() const { return lines_.number(); }
  [[nodiscard]] bool terminated() const { return lines_.terminated(); }
  // Whether the file ended inside a quoted cell.
  [[nodiscard]] bool unclosed() const { return unclosed_; }
  [[nodiscard]] const std::vector<std::string>& comments() const { return comments_; }

 private:
  void split_plain(std::string_view line);
  void split_quoted(std::string_view line);
  void take_wrapped(std::string_view cell);
  void take_quoted(std::string_view& line);

  LineReader& lines_;
  Dialect dialect_;
  std::vector<std::string_view> cells_;
  std::vector<std::string> comments_;
  std::string unquoted_;
  std::vector<std::size_t> ends_;
  std::size_t written_width_ = 0;
  int first_line_ = 0;
  bool unclosed_ = false;
};

}  // namespace tfgatenet::text
