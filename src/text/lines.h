#pragma once

#include <zlib.h>

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace tfgatenet::text {

// Stands for a byte that is not text, here and in R.
constexpr char substitute = '\x1a';

// Streams the lines of a plain or gzipped file, whether they end in LF, CRLF or CR.
// Faults are thrown as std::runtime_error, worded to follow the file's name.
class LineReader {
 public:
  LineReader(const std::string& path, double max_bytes, unsigned chunk_bytes = 1U << 18U);

  // `line` has no line end or byte-order mark, and is valid until the next call.
  bool next(std::string_view& line);
  [[nodiscard]] int number() const { return number_; }
  // Whether the last line had a line end.
  [[nodiscard]] bool terminated() const { return terminated_; }

 private:
  bool refill();
  char peek();
  std::size_t normalise(char* chunk, std::size_t size);

  std::unique_ptr<gzFile_s, decltype(&gzclose)> file_;
  unsigned chunk_bytes_;
  std::vector<char> buffer_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  double bytes_left_;
  int number_ = 0;
  bool terminated_ = true;
  bool has_line_feeds_ = false;
};

// Throws if one line or row has grown past any real one.
void check_row_size(std::size_t bytes);

}  // namespace tfgatenet::text
