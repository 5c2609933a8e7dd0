#pragma once

#include <cstdint>
#include <string_view>

namespace tfgatenet::text {

// What a cell says about the file's decimal mark. R's `number_shapes` lists these in the same order.
enum class Shape : std::uint8_t {
  none,            // no number
  whole,           // 12, 1E5
  point,           // 1.5
  point_or_group,  // 1.234
  point_settled,   // 1,234.5 and 1,234,567
  comma,           // 1,5
  comma_or_group,  // 1,234
  comma_settled,   // 1.234,5 and 1.234.567
};

struct Number {
  double value = 0;  // a mark that could be either is taken as decimal
  Shape shape = Shape::none;
};

Number parse_number(std::string_view cell);

}  // namespace tfgatenet::text
