#pragma once

// Moving values between lanes.

#include "cpu/tile.h"

namespace tfgatenet::TFGATENET_ISA {

// Where `lane` of alternate() comes from, in its two vectors laid end to end.
constexpr int alternate_source(int lane, int step, bool swap_a, bool swap_b) {
  return (lane & step) == 0 ? lane + (swap_a ? step : 0) : kLanes + lane - (swap_b ? step : 0);
}

template <int step, bool swap_a, bool swap_b, std::size_t... lane>
TFGATENET_INLINE Vec alternate(const Vec& a, const Vec& b, std::index_sequence<lane...> /*lanes*/) {
#ifdef __clang__
  return __builtin_shufflevector(a, b, alternate_source(lane, step, swap_a, swap_b)...);
#else
  return __builtin_shuffle(a, b, Words{alternate_source(lane, step, swap_a, swap_b)...});
#endif
}

// Groups of `step` lanes from `a` and `b` in turn. Either may first have each pair of its groups swapped.
template <int step, bool swap_a, bool swap_b>
TFGATENET_INLINE Vec alternate(const Vec& a, const Vec& b) {
  return alternate<step, swap_a, swap_b>(a, b, std::make_index_sequence<kLanes>());
}

template <int step = 1>
TFGATENET_INLINE void transpose_vectors(Vec* square) {
  if constexpr (step < kLanes) {
    TFGATENET_UNROLL
    for (int i = 0; i < kLanes; ++i) {
      if ((i & step) == 0) {
        const Vec first = alternate<step, false, true>(square[i], square[i + step]);
        square[i + step] = alternate<step, true, false>(square[i], square[i + step]);
        square[i] = first;
      }
    }
    transpose_vectors<2 * step>(square);
  }
}

// Sets lane j of to[i] to lane i of the tile from(j), for a square of kTileSamples tiles.
template <class From>
TFGATENET_INLINE void transpose(const From& from, Tile* to) {
  for (int row = 0; row < kParts; ++row) {
    for (int column = 0; column < kParts; ++column) {
      Vec square[kLanes];
      TFGATENET_UNROLL
      for (int i = 0; i < kLanes; ++i) {
        square[i] = from(row * kLanes + i).part[column];
      }
      transpose_vectors(square);
      TFGATENET_UNROLL
      for (int i = 0; i < kLanes; ++i) {
        to[column * kLanes + i].part[row] = square[i];
      }
    }
  }
}

}  // namespace tfgatenet::TFGATENET_ISA
