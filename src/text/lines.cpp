#include "lines.h"

#include <cstring>
#include <stdexcept>

namespace tfgatenet::text {
namespace {

constexpr std::size_t max_row_bytes = 100'000'000;
constexpr int max_lines = 500'000'000;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

}  // namespace

void check_row_size(std::size_t bytes) {
  if (bytes > max_row_bytes) {
    throw std::runtime_error("has a row past the limit of 100 MB");
  }
}

LineReader::LineReader(const std::string& path, double max_bytes, unsigned chunk_bytes)
    : file_(gzopen(path.c_str(), "rb"), gzclose),
      chunk_bytes_(chunk_bytes),
      buffer_(chunk_bytes),
      bytes_left_(max_bytes) {
  if (!file_) {
    throw std::runtime_error("cannot be opened");
  }
}

bool LineReader::next(std::string_view& line) {
  std::size_t length = std::string_view::npos;
  for (std::size_t searched = 0; length == std::string_view::npos;) {
    length = std::string_view(buffer_.data() + begin_, end_ - begin_).find('\n', searched);
    searched = end_ - begin_;
    if (length == std::string_view::npos && !refill()) {
      if (searched == 0) {
        return false;
      }
      length = searched;
      terminated_ = false;
    }
  }
  line = std::string_view(buffer_.data() + begin_, length);
  begin_ += terminated_ ? length + 1 : length;
  // Files that were pasted together have a mark at the start of each part.
  if (line.substr(0, byte_order_mark.size()) == byte_order_mark) {
    line.remove_prefix(byte_order_mark.size());
  }
  if (++number_ > max_lines) {
    throw std::runtime_error("is past the limit of 500 million lines");
  }
  return true;
}

bool LineReader::refill() {
  if (begin_ > 0) {
    std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
    end_ -= begin_;
    begin_ = 0;
  }
  check_row_size(end_);
  if (buffer_.size() <= end_ + chunk_bytes_) {
    buffer_.resize(end_ + chunk_bytes_ + 1);
  }
  char* const chunk = buffer_.data() + end_;
  const int size = gzread(file_.get(), chunk, chunk_bytes_);
  // What a CR means depends on the next byte.
  if (size > 0) {
    chunk[size] = chunk[size - 1] == '\r' ? peek() : '\0';
  }
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status != Z_OK) {
    throw std::runtime_error(status == Z_BUF_ERROR ? "is cut off: its compressed data end too soon"
                                                   : "is damaged: its bytes cannot be read or unpacked");
  }
  bytes_left_ -= size;
  if (bytes_left_ < 0) {
    throw std::runtime_error("unpacks to more than the size limit");
  }
  end_ += normalise(chunk, static_cast<std::size_t>(size));
  return size > 0;
}

// The next byte, or NUL at the end of the file.
char LineReader::peek() {
  const int byte = gzgetc(file_.get());
  return byte < 0 ? '\0' : static_cast<char>(gzungetc(byte, file_.get()));
}

// Turns every line end into LF, and NUL into the substitute. Returns the new size. A CR may look at chunk[size].
std::size_t LineReader::normalise(char* chunk, std::size_t size) {
  const std::string_view bytes(chunk, size);
  has_line_feeds_ = has_line_feeds_ || bytes.find('\n') != std::string_view::npos;
  if (bytes.find('\r') == std::string_view::npos && bytes.find('\0') == std::string_view::npos) {
    return size;
  }
  std::size_t kept = 0;
  for (std::size_t at = 0; at < size; ++at) {
    const char following = chunk[at + 1];
    if (chunk[at] != '\r') {
      chunk[kept++] = chunk[at] == '\0' ? substitute : chunk[at];
    } else if (following != '\n' && !(following == '\t' && has_line_feeds_)) {
      // Columns appended to a CRLF file leave a CR before a tab, which ends no line.
      chunk[kept++] = '\n';
    }
  }
  return kept;
}

}  // namespace tfgatenet::text
