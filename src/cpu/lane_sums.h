#pragma once

// A parameter's gradient is a sum over samples, that is, across lanes. Taken one at a time such sums cost more than
// the products that they add up, so kernels set vectors aside and reduce a square of them at once.

#include "cpu/shuffle.h"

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

// Lane i of the result is the sum of the lanes of vectors[i].
template <int step = 1>
TFGATENET_INLINE Vec merge(const Vec* vectors) {
  if constexpr (step == kLanes) {
    return *vectors;
  } else {
    const Vec a = merge<2 * step>(vectors);
    const Vec b = merge<2 * step>(vectors + step);
    return alternate<step, false, false>(a, b) + alternate<step, true, true>(a, b);
  }
}

class LaneSums {
 public:
  explicit LaneSums(int capacity) : storage_(static_cast<std::size_t>(capacity + kLanes) * kLanes) {}

  Vec* vectors() { return reinterpret_cast<Vec*>(storage_.data()); }

  // Adds the sum of the lanes of each of `count` vectors, from number `first`, to sums[0] onwards. It works in whole
  // vectors, so it adds 0 to as many as kLanes - 1 floats past the last sum. They must exist.
  void add_to(float* sums, int count, int first = 0) {
    const Vec* from = vectors() + first;
    for (int i = 0; i < count; i += kLanes) {
      const Vec merged = merge(from + i);
      store_vec(sums + i, load_vec(sums + i) + (lane_indices() < static_cast<unsigned>(count - i) ? merged : Vec{}));
    }
  }

 private:
  Floats storage_;
};

}  // namespace tfgatenet::TFGATENET_ISA
