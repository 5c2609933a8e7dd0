#include "rows.h"

#include <algorithm>

namespace tfgatenet::text {
namespace {

constexpr auto nowhere = std::string_view::npos;
constexpr std::string_view no_break_space = "\xC2\xA0";

bool is_blank(char byte) { return byte == ' ' || byte == '\t' || byte == '\n'; }

std::string_view trim(std::string_view cell) {
  while (!cell.empty()) {
    if (is_blank(cell.front())) {
      cell.remove_prefix(1);
    } else if (is_blank(cell.back())) {
      cell.remove_suffix(1);
    } else if (cell.substr(0, 2) == no_break_space) {
      cell.remove_prefix(2);
    } else if (cell.size() > 1 && cell.substr(cell.size() - 2) == no_break_space) {
      cell.remove_suffix(2);
    } else {
      break;
    }
  }
  return cell;
}

// Spreadsheets put quotes around a comment's first cell.
bool is_comment(std::string_view line) { return line.substr(0, 1) == "#" || line.substr(0, 2) == "\"#"; }

// A table that was copied from Markdown stands between such lines.
bool is_fence(std::string_view line, char delimiter) {
  return (line.substr(0, 3) == "```" || line.substr(0, 3) == "~~~") && line.find(delimiter) == nowhere;
}

}  // namespace

bool RowReader::next() {
  for (std::string_view line; lines_.next(line);) {
    if (dialect_.comments && is_comment(line)) {
      comments_.emplace_back(line);
    } else if (lines_.number() > dialect_.skip && !is_fence(line, dialect_.delimiter)) {
      first_line_ = lines_.number();
      if (line.find('"') == nowhere) {
        split_plain(line);
      } else {
        split_quoted(line);
      }
      written_width_ = cells_.size();
      while (!cells_.empty() && cells_.back().empty()) {
        cells_.pop_back();
      }
      if (!cells_.empty()) {
        return true;
      }
    }
  }
  return false;
}

void RowReader::split_plain(std::string_view line) {
  // Cells are short and of irregular length, so their ends are found without branching.
  ends_.resize(std::max(ends_.size(), line.size() + 1));
  std::size_t* const ends = ends_.data();
  const char delimiter = dialect_.delimiter;
  std::size_t count = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    ends[count] = at;
    count += static_cast<std::size_t>(line[at] == delimiter);
  }
  ends[count] = line.size();
  cells_.resize(count + 1);
  std::size_t begin = 0;
  for (std::size_t k = 0; k <= count; ++k) {
    cells_[k] = std::string_view(line.data() + begin, ends[k] - begin);
    begin = ends[k] + 1;
  }
  if (line.find(' ') != nowhere || line.find(no_break_space[0]) != nowhere ||
      (delimiter != '\t' && line.find('\t') != nowhere)) {
    std::transform(cells_.begin(), cells_.end(), cells_.begin(), trim);
  }
}

void RowReader::split_quoted(std::string_view line) {
  unquoted_.clear();
  ends_.clear();
  for (bool more = true; more;) {
    if (dialect_.delimiter != '\t') {
      take_quoted(line);
    }
    const std::size_t end = line.find(dialect_.delimiter);
    if (dialect_.delimiter == '\t') {
      take_wrapped(trim(line.substr(0, end)));
    } else {
      unquoted_ += line.substr(0, end);
    }
    ends_.push_back(unquoted_.size());
    more = end != nowhere;
    line.remove_prefix(more ? end + 1 : 0);
  }
  cells_.clear();
  std::size_t begin = 0;
  for (const std::size_t end : ends_) {
    cells_.push_back(trim(std::string_view(unquoted_).substr(begin, end - begin)));
    begin = end;
  }
}

// In a tab file only quotes around a whole cell have a meaning.
void RowReader::take_wrapped(std::string_view cell) {
  if (cell.size() < 2 || cell.front() != '"' || cell.back() != '"') {
    unquoted_ += cell;
    return;
  }
  cell = cell.substr(1, cell.size() - 2);
  for (std::size_t at = cell.find("\"\""); at != nowhere; at = cell.find("\"\"")) {
    unquoted_ += cell.substr(0, at + 1);
    cell.remove_prefix(at + 2);
  }
  unquoted_ += cell;
}

// Consumes the quoted text that `line` starts with, if any, reading on over line ends (RFC 4180).
void RowReader::take_quoted(std::string_view& line) {
  const std::size_t start = line.find_first_not_of(' ');
  if (start == nowhere || line[start] != '"') {
    return;
  }
  line.remove_prefix(start + 1);
  while (true) {
    const std::size_t quote = line.find('"');
    unquoted_ += line.substr(0, quote);
    if (quote == nowhere) {
      unquoted_ += '\n';
      check_row_size(unquoted_.size());
      if (!lines_.next(line)) {
        unclosed_ = true;
        line = {};
        return;
      }
    } else if (line.substr(quote, 2) == "\"\"") {
      unquoted_ += '"';
      line.remove_prefix(quote + 2);
    } else {
      line.remove_prefix(quote + 1);
      return;
    }
  }
}

}  // namespace tfgatenet::text
