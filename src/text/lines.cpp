#include "lines.h"

#include <cstring>
#include <stdexcept>

namespace tfgatenet::text {
namespace {

constexpr unsigned chunk_bytes = 1U << 18U;
constexpr std::size_t max_row_bytes = 100'000'000;
constexpr int max_lines = 500'000'000;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

}  // namespace

void check_row_size(std::size_t bytes) {
  if (bytes > max_row_bytes) {
    throw std::runtime_error("has a row past the limit of 100 MB");
  }
}

LineReader::LineReader(const std::string& path, double max_bytes)
    : file_(gzopen(path.c_str(), "rb"), gzclose), buffer_(chunk_bytes), bytes_left_(max_bytes) {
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
  if (buffer_.size() < end_ + chunk_bytes) {
    buffer_.resize(end_ + chunk_bytes);
  }
  const int size = gzread(file_.get(), buffer_.data() + end_, chunk_bytes);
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
  end_ += normalise(buffer_.data() + end_, static_cast<std::size_t>(size));
  return size > 0;
}

// Turns every line end into LF, and NUL into the substitute. Returns the new size.
std::size_t LineReader::normalise(char* chunk, std::size_t size) {
  const std::string_view bytes(chunk, size);
  if (!after_return_ && bytes.find('\r') == std::string_view::npos && bytes.find('\0') == std::string_view::npos) {
    return size;
  }
  std::size_t kept = 0;
  bool after_return = after_return_;
  for (const char byte : bytes) {
    if (byte == '\r') {
      chunk[kept++] = '\n';
    } else if (byte != '\n' || !after_return) {
      chunk[kept++] = byte == '\0' ? substitute : byte;
    }
    after_return = byte == '\r';
  }
  after_return_ = after_return;
  return kept;
}

}  // namespace tfgatenet::text
