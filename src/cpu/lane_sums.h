#pragma once

// A parameter's gradient is a sum over samples, that is, across lanes. Taken one at a time such sums cost more than
// the products that they add up, so kernels set vectors aside and reduce a square of them at once.

#include "cpu/tile.h"

namespace tfgatenet::TFGATENET_ISA {

// A vector whose lanes add up to those of the tile.
TFGATENET_INLINE Vec fold(const Tile& x) {
  Vec sum = x.part[0];
  TFGATENET_UNROLL
  for (int i = 1; i < kParts; ++i) {
    sum += x.part[i];
  }
  return sum;
}

TFGATENET_INLINE float total(const Tile& x) {
  Vec sum = fold(x);
  float quarter[4] = {};
  TFGATENET_UNROLL
  for (int lane = 0; lane < kLanes; ++lane) {
    quarter[lane % 4] = lane < 4 ? sum[lane] : quarter[lane % 4] + sum[lane];
  }
  return (quarter[0] + quarter[2]) + (quarter[1] + quarter[3]);
}

// Where `lane` of one of the two addends of a merge comes from, in the two vectors laid end to end. Merges of up to
// four vectors stay within groups of four lanes, where shuffles are cheap; later ones move whole groups.
constexpr int merge_source(int lane, int count, int addend) {
  if (count <= 4) {
    return lane / 4 * 4 + lane % 2 * 2 + addend + (lane % 4 >= 2 ? kLanes : 0);
  }
  return (lane / 4 * 2 + addend) * 4 + lane % 4;
}

template <int count, int addend, std::size_t... lane>
TFGATENET_INLINE Vec merge_addend(const Vec& a, const Vec& b, std::index_sequence<lane...> /*lanes*/) {
#ifdef __clang__
  return __builtin_shufflevector(a, b, merge_source(lane, count, addend)...);
#else
  return __builtin_shuffle(a, b, Words{merge_source(lane, count, addend)...});
#endif
}

// With count == kLanes, lane i of the result is the sum of the lanes of vectors[i].
template <int count>
TFGATENET_INLINE Vec merge(const Vec* vectors) {
  if constexpr (count == 1) {
    return *vectors;
  } else {
    const Vec a = merge<count / 2>(vectors);
    const Vec b = merge<count / 2>(vectors + count / 2);
    constexpr auto lanes = std::make_index_sequence<kLanes>();
    return merge_addend<count, 0>(a, b, lanes) + merge_addend<count, 1>(a, b, lanes);
  }
}

class LaneSums {
 public:
  explicit LaneSums(int capacity) : storage_(static_cast<std::size_t>(capacity + kLanes) * kLanes) {}

  Vec* vectors() { return reinterpret_cast<Vec*>(storage_.data()); }

  // Adds the sum of the lanes of each of the first `count` vectors to sums[0] onwards.
  void add_to(float* sums, int count) {
    const Vec* from = vectors();
    int i = 0;
    for (; i + kLanes <= count; i += kLanes) {
      store_vec(sums + i, load_vec(sums + i) + merge<kLanes>(from + i));
    }
    if (i < count) {
      const Vec rest = merge<kLanes>(from + i);
      for (int lane = 0; lane < count - i; ++lane) {
        sums[i + lane] += rest[lane];
      }
    }
  }

 private:
  Floats storage_;
};

}  // namespace tfgatenet::TFGATENET_ISA
