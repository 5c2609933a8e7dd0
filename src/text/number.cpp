#include "number.h"

#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <string>

namespace tfgatenet::text {
namespace {

constexpr std::size_t max_length = 63;

bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

// Digits, and the marks between them: spaces and apostrophes can only group thousands.
struct Mantissa {
  std::size_t length = 0;
  std::size_t last_mark_at = 0;
  int marks = 0;
  char first_mark = 0;
  char last_mark = 0;
  bool grouped = true;     // every mark but the last could group thousands
  bool ends_group = true;  // and so could the last
};

Mantissa survey(std::string_view cell) {
  Mantissa found;
  std::size_t digits = 0;
  for (const char byte : cell) {
    if (is_digit(byte)) {
      ++digits;
    } else if (byte == '.' || byte == ',' || byte == ' ' || byte == '\'') {
      if (found.marks++ == 0) {
        found.first_mark = byte;
        found.grouped = digits >= 1 && digits <= 3 && cell[0] != '0';
      } else {
        found.grouped = found.grouped && digits == 3 && found.last_mark == found.first_mark;
      }
      found.last_mark = byte;
      found.last_mark_at = found.length;
      digits = 0;
    } else {
      break;
    }
    ++found.length;
  }
  found.ends_group = found.grouped && digits == 3 && found.length == cell.size();
  return found;
}

Shape lone_mark_shape(char mark, bool could_group) {
  if (could_group) {
    return mark == '.' ? Shape::point_or_group : Shape::comma_or_group;
  }
  return mark == '.' ? Shape::point : Shape::comma;
}

Shape shape_of(const Mantissa& found) {
  const bool point = found.last_mark == '.';
  if (!point && found.last_mark != ',') {
    return found.marks == 0 || (found.ends_group && found.first_mark == found.last_mark) ? Shape::whole : Shape::none;
  }
  if (found.marks == 1) {
    return lone_mark_shape(found.last_mark, found.ends_group);
  }
  const bool all_groups = found.first_mark == found.last_mark;
  if (!(all_groups ? found.ends_group : found.grouped)) {
    return Shape::none;
  }
  return point != all_groups ? Shape::point_settled : Shape::comma_settled;
}

// `text` is followed by NUL.
std::optional<double> convert(std::string_view text) {
  double value = 0;
#ifdef __cpp_lib_to_chars
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool valid = error == std::errc();
#else
  char* end = nullptr;
  value = std::strtod(text.data(), &end);
  const bool valid = std::isfinite(value) && text.find_first_of("xX") == std::string_view::npos;
#endif
  return valid && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

// Most cells are up to 15 digits around at most one mark. Such digits and a power of ten are both exact as doubles, so
// one division gives the correctly rounded value. Any other cell has no shape.
inline Number parse_short(std::string_view cell) {
  static constexpr std::array<double, 15> powers{1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                                 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
  if (cell.size() > powers.size()) {
    return {};
  }
  // The mark moves from cell to cell, so the loop must not branch on it.
  std::uint64_t digits = 0;
  std::size_t marks = 0;
  std::size_t mark = 0;
  for (std::size_t at = 0; at < cell.size(); ++at) {
    const auto digit = static_cast<unsigned char>(cell[at] - '0');
    const auto is_mark = static_cast<std::size_t>(digit > 9);
    digits += (9 * digits + digit) & (is_mark - 1);
    marks += is_mark;
    mark += at * is_mark;
  }
  const auto whole = static_cast<double>(static_cast<std::int64_t>(digits));
  if (marks == 0) {
    return {whole, cell.empty() ? Shape::none : Shape::whole};
  }
  if (marks > 1 || mark == 0 || (cell[mark] != '.' && cell[mark] != ',')) {
    return {};
  }
  const std::size_t decimals = cell.size() - mark - 1;
  const bool could_group = decimals == 3 && mark <= 3 && cell[0] != '0';
  return {whole / powers[decimals], lone_mark_shape(cell[mark], could_group)};
}

Number parse_spaced(std::string_view cell) {
  constexpr std::string_view minus_sign = "\xE2\x88\x92";
  double sign = 1;
  if (cell.substr(0, minus_sign.size()) == minus_sign) {
    sign = -1;
    cell.remove_prefix(minus_sign.size());
  } else if (!cell.empty() && (cell[0] == '-' || cell[0] == '+')) {
    sign = cell[0] == '-' ? -1 : 1;
    cell.remove_prefix(1);
  }
  if (const Number number = parse_short(cell); number.shape != Shape::none) {
    return {sign * number.value, number.shape};
  }
  const Mantissa found = survey(cell);
  const Shape shape = shape_of(found);
  if (found.length == static_cast<std::size_t>(found.marks) || cell.size() > max_length || shape == Shape::none) {
    return {};
  }
  const bool has_decimals = shape != Shape::whole && (found.marks == 1 || found.first_mark != found.last_mark);
  std::array<char, max_length + 1> plain{};
  std::size_t size = 0;
  for (std::size_t at = 0; at < cell.size(); ++at) {
    if (is_digit(cell[at]) || at >= found.length) {
      plain[size++] = cell[at];
    } else if (has_decimals && at == found.last_mark_at) {
      plain[size++] = '.';
    }
  }
  const std::optional<double> value = convert({plain.data(), size});
  return value ? Number{sign * *value, shape} : Number{};
}

Number parse_unusual(std::string_view cell) {
  const Number number = parse_spaced(cell);
  if (number.shape != Shape::none || cell.size() > max_length) {
    return number;
  }
  // French and Nordic spreadsheets group thousands with no-break spaces.
  std::string spaced(cell);
  for (const std::string_view space : {"\xC2\xA0", "\xE2\x80\xAF"}) {
    for (auto at = spaced.find(space); at != std::string::npos; at = spaced.find(space)) {
      spaced.replace(at, space.size(), " ");
    }
  }
  return spaced.size() < cell.size() ? parse_spaced(spaced) : number;
}

}  // namespace

Number parse_number(std::string_view cell) {
  const Number number = parse_short(cell);
  return number.shape != Shape::none ? number : parse_unusual(cell);
}

}  // namespace tfgatenet::text
