// Hands libFuzzer's inputs to all of src/text; see tools/fuzz.sh. The first bytes of an input say how to read the rest.
// Beside the sanitizers' findings, it stops at a result that breaks what the headers promise.

#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "text/table.h"

namespace tfgatenet::text {
namespace {

constexpr double kNoLimit = 1e9;
constexpr unsigned kLargeChunk = 1U << 13U;  // More than an input, and quick to allocate.

void require(bool holds, const char* promise) {
  if (!holds) {
    std::fprintf(stderr, "Broken: %s\n", promise);
    std::abort();
  }
}

// A file in memory, plain or gzipped.
class File {
 public:
  File(std::string_view bytes, bool gzipped) {
    if (gzipped) {
      gzFile packed = gzdopen(dup(descriptor_), "wb1");
      gzwrite(packed, bytes.data(), static_cast<unsigned>(bytes.size()));
      require(gzclose(packed) == Z_OK, "the file is written");
    } else {
      require(write(descriptor_, bytes.data(), bytes.size()) == static_cast<ssize_t>(bytes.size()), "it is written");
    }
  }
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() { close(descriptor_); }

  [[nodiscard]] std::string path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

 private:
  int descriptor_ = memfd_create("text", 0);
};

// Nothing, if the file is refused. Any other kind of exception is a finding.
template <class Read>
auto unless_refused(const Read& read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

std::vector<std::string> lines_of(const File& file, unsigned chunk_bytes) {
  LineReader lines(file.path(), kNoLimit, chunk_bytes);
  std::vector<std::string> found;
  for (std::string_view line; lines.next(line);) {
    require(line.find_first_of(std::string_view("\r\n\0", 3)) == std::string_view::npos, "no line end in a line");
    found.emplace_back(line);
  }
  return found;
}

void check_lines(std::string_view bytes, const File& file, unsigned small_chunk, bool also_gzipped) {
  const auto lines = unless_refused([&] { return lines_of(file, kLargeChunk); });
  const auto in_pieces = unless_refused([&] { return lines_of(file, small_chunk); });
  if (bytes.substr(0, 2) == "\x1F\x8B") {
    return;
  }
  require(lines.has_value(), "a small plain file has lines");
  // What a CR before a tab means depends on whether an LF has been read yet.
  require(bytes.find("\r\t") < bytes.find('\n') || in_pieces == lines, "lines do not depend on the chunks");
  require(!also_gzipped || lines_of(File(bytes, true), kLargeChunk) == lines, "gzip changes no line");
}

void check_number(std::string_view cell) {
  const Number number = parse_number(cell);
  require(std::isfinite(number.value), "a number is finite");
  const std::string plain(cell);
  char* end = nullptr;
  const double want = std::strtod(plain.c_str(), &end);
  const bool in_range = std::isnormal(want) && cell.size() < 64;
  if (in_range && cell.find_first_not_of("0123456789.eE+-") == std::string_view::npos && *end == '\0') {
    require(number.shape != Shape::none && number.value == want, "a number in C's form has C's value");
  }
}

using Rows = std::vector<std::vector<std::string>>;

// Padded to `width`, as a table has them.
Rows rows_of(LineReader lines, Dialect dialect, std::size_t width) {
  RowReader rows(lines, dialect);
  Rows found;
  for (int last_line = 0; rows.next(); last_line = rows.last_line()) {
    require(rows.first_line() > last_line && rows.last_line() >= rows.first_line(), "rows follow each other");
    require(!rows.cells().back().empty() && rows.cells().size() <= rows.written_width(), "a row ends in content");
    std::for_each(rows.cells().begin(), rows.cells().end(), check_number);
    found.emplace_back(rows.cells().begin(), rows.cells().end()).resize(width);
  }
  return found;
}

const std::string& text_at(const CodedText& text, std::size_t at) { return text.values().at(text.codes().at(at) - 1); }

void check_cells(const Cells& cells, const std::vector<std::size_t>& columns, const Rows& rows) {
  for (std::size_t k = 0; k < cells.row.size(); ++k) {
    require(text_at(cells.text, k) == rows.at(cells.row[k] - 1).at(columns.at(cells.column.at(k) - 1)),
            "a listed cell is the file's");
  }
}

void check_table(const Table& table, const Selection& selection, const Rows& rows) {
  const std::size_t height = table.line.size();
  require(height == rows.size() || table.sparse.text.values().size() > max_sparse_values, "every row is read");
  std::vector<double> values(height * selection.numbers.size());
  std::vector<std::uint8_t> shapes(values.size());
  write_by_column(table.numbers, height, selection.numbers.size(), 0, values.data(), shapes.data());
  std::size_t listed = 0;
  for (std::size_t row = 0; row < height; ++row) {
    for (std::size_t k = 0; k < selection.text.size(); ++k) {
      require(text_at(table.text[k], row) == rows[row][selection.text[k]], "text is the file's");
    }
    for (std::size_t k = 0; k < selection.numbers.size(); ++k) {
      require(values[k * height + row] == parse_number(rows[row][selection.numbers[k]]).value,
              "numbers are the file's");
    }
    for (std::size_t k = 0; k < selection.sparse.size(); ++k) {
      const Cells& sparse = table.sparse;
      if (listed < sparse.row.size() && sparse.row[listed] - 1U == row && sparse.column[listed] - 1U == k) {
        ++listed;
        continue;
      }
      const Number number = parse_number(rows[row][selection.sparse[k]]);
      const bool too_long = rows[row][selection.sparse[k]].size() > 63;
      require(too_long || (number.shape != Shape::none &&
                           std::count(selection.background.begin(), selection.background.end(), number.value) > 0),
              "only the background is left out");
    }
  }
  check_cells(table.words, selection.numbers, rows);
  check_cells(table.sparse, selection.sparse, rows);
}

std::vector<std::size_t> columns_in(unsigned bits, std::size_t width) {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < width; ++column) {
    if (((bits >> (column % 8)) & 1U) != 0) {
      columns.push_back(column);
    }
  }
  return columns;
}

constexpr std::size_t kSettings = 8;

void check(const std::uint8_t* settings, std::string_view bytes) {
  const File file(bytes, false);
  check_lines(bytes, file, 1 + settings[0] % 64, settings[0] == 255);
  check_number(bytes);

  const Dialect dialect{"\t,;|"[settings[1] % 4], settings[1] / 4 % 2 == 1, settings[1] / 8 % 4};
  const std::size_t width = settings[2] % 16;
  const Selection selection{width,
                            columns_in(settings[3], width),
                            columns_in(settings[4], width),
                            columns_in(settings[5], width),
                            {0, settings[6] % 19 - 9}};
  const auto open = [&] { return LineReader(file.path(), settings[7] == 255 ? 100 : kNoLimit, kLargeChunk); };
  const std::optional<Rows> rows = unless_refused([&] { return rows_of(open(), dialect, width); });
  unless_refused([&] {
    LineReader lines = open();
    RowReader reader(lines, dialect);
    const Table table = read_table(reader, selection, [] {});
    if (rows) {
      check_table(table, selection, *rows);
    }
    return true;
  });
}

}  // namespace
}  // namespace tfgatenet::text

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using tfgatenet::text::kSettings;
  if (size >= kSettings) {
    tfgatenet::text::check(data, {reinterpret_cast<const char*>(data) + kSettings, size - kSettings});
  }
  return 0;
}
