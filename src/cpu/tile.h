#pragma once

// The including file names the namespace (TFGATENET_ISA), the floats in a vector (TFGATENET_LANES) and, on x86, how
// intrinsics are spelled (TFGATENET_X86).

#include "core/unit_maths.h"
#include "cpu/prelude.h"

#define TFGATENET_UNROLL _Pragma("GCC unroll 16")
#define TFGATENET_LAMBDA __attribute__((always_inline))

namespace tfgatenet::TFGATENET_ISA {

constexpr int kLanes = TFGATENET_LANES;
constexpr int kParts = kTileSamples / kLanes;

using Vec = float __attribute__((vector_size(4 * kLanes)));
using Words = std::uint32_t __attribute__((vector_size(4 * kLanes)));

// 32 floats that move together: one unit's values for a tile of samples, or a run of parameters.
struct alignas(64) Tile {
  Vec part[kParts];

  // Left to itself, GCC copies a tile through the stack in small pieces.
  Tile() = default;
  TFGATENET_INLINE Tile(const Tile& other) { *this = other; }
  TFGATENET_INLINE Tile& operator=(const Tile& other) {  // NOLINT(bugprone-unhandled-self-assignment): it is harmless.
    TFGATENET_UNROLL
    for (int i = 0; i < kParts; ++i) {
      part[i] = other.part[i];
    }
    return *this;
  }

  TFGATENET_INLINE float* data() { return reinterpret_cast<float*>(part); }
  TFGATENET_INLINE const float* data() const { return reinterpret_cast<const float*>(part); }
};

// Defines a function whose result has `expression`, in terms of the index `i`, in each part.
#define TFGATENET_BY_PART(signature, expression) \
  TFGATENET_INLINE Tile signature {              \
    Tile result;                                 \
    TFGATENET_UNROLL                             \
    for (int i = 0; i < kParts; ++i) {           \
      result.part[i] = (expression);             \
    }                                            \
    return result;                               \
  }

#define TFGATENET_OPERATOR(op)                                                         \
  TFGATENET_BY_PART(operator op(const Tile& a, const Tile& b), a.part[i] op b.part[i]) \
  TFGATENET_BY_PART(operator op(const Tile& a, float b), a.part[i] op b)               \
  TFGATENET_BY_PART(operator op(float a, const Tile& b), a op b.part[i])

TFGATENET_OPERATOR(+)
TFGATENET_OPERATOR(-)
TFGATENET_OPERATOR(*)
TFGATENET_OPERATOR(/)

TFGATENET_INLINE void operator+=(Tile& a, const Tile& b) { a = a + b; }

TFGATENET_INLINE Vec load_vec(const float* from) {
  Vec result;
  std::memcpy(&result, from, sizeof result);
  return result;
}

TFGATENET_INLINE void store_vec(float* to, const Vec& from) { std::memcpy(to, &from, sizeof from); }

TFGATENET_BY_PART(load(const float* from), load_vec(from + i * kLanes))
TFGATENET_BY_PART(splat(float value), value - Vec{})

TFGATENET_INLINE void store(float* to, const Tile& from) {
  TFGATENET_UNROLL
  for (int i = 0; i < kParts; ++i) {
    store_vec(to + i * kLanes, from.part[i]);
  }
}

TFGATENET_INLINE Words lane_indices() {
  Words indices;
  TFGATENET_UNROLL
  for (int lane = 0; lane < kLanes; ++lane) {
    indices[lane] = lane;
  }
  return indices;
}

// Zero in the lanes whose bit is not set.
#if defined(TFGATENET_X86) && TFGATENET_LANES == 16
TFGATENET_BY_PART(where_set(std::uint32_t bits, const Tile& x), _mm512_maskz_mov_ps(bits >> (i * kLanes), x.part[i]))
#else
TFGATENET_INLINE Words lane_bits(int part) { return (Words{} + 1U) << (lane_indices() + part * kLanes); }
TFGATENET_BY_PART(where_set(std::uint32_t bits, const Tile& x), (lane_bits(i) & bits) == 0 ? Vec{} : x.part[i])
#endif

TFGATENET_BY_PART(where_positive(const Tile& test, const Tile& x), test.part[i] > 0 ? x.part[i] : Vec{})
TFGATENET_BY_PART(power_of_two(const Tile& rounded), (Vec)((Words)rounded.part[i] << 23U))

// In both forms of clamp() a NaN stays a NaN, so that it reaches the loss.
#ifdef TFGATENET_X86
TFGATENET_BY_PART(square_root(const Tile& x), TFGATENET_X86(sqrt, x.part[i]))
TFGATENET_BY_PART(clamp(const Tile& x, float limit),
                  TFGATENET_X86(min, limit - Vec{}, TFGATENET_X86(max, -limit - Vec{}, x.part[i])))
#else
TFGATENET_INLINE Vec square_root(const Vec& x) {
#if defined(__aarch64__) && TFGATENET_LANES == 4
  return vsqrtq_f32(x);
#else
  Vec result;
  for (int lane = 0; lane < kLanes; ++lane) {
    result[lane] = std::sqrt(x[lane]);
  }
  return result;
#endif
}
TFGATENET_BY_PART(square_root(const Tile& x), square_root(x.part[i]))
TFGATENET_BY_PART(clamp(const Tile& x, float limit),
                  x.part[i] > limit ? limit - Vec{} : (x.part[i] < -limit ? -limit - Vec{} : x.part[i]))
#endif

// 1 in the first `count` lanes, and 0 in the rest.
TFGATENET_INLINE Tile first_lanes(int count) { return where_set(~0U >> (kTileSamples - count), splat(1)); }

constexpr std::size_t tiles_for(std::size_t floats) { return (floats + kTileSamples - 1) / kTileSamples; }

// Floats that start as zeros, aligned and padded so that they can also be read as whole tiles.
class Floats {
 public:
  explicit Floats(std::size_t size = 0) : tiles_(tiles_for(size)) {}

  void grow_to(std::size_t size) { tiles_.resize(std::max(tiles_.size(), tiles_for(size))); }

  float* data() { return reinterpret_cast<float*>(tiles_.data()); }
  const float* data() const { return reinterpret_cast<const float*>(tiles_.data()); }
  Tile* tiles() { return reinterpret_cast<Tile*>(tiles_.data()); }
  const Tile* tiles() const { return reinterpret_cast<const Tile*>(tiles_.data()); }

 private:
  // Not Tile itself: std::vector is compiled without this instruction set, and could not inline its copy.
  struct alignas(Tile) Storage {
    float values[kTileSamples];
  };

  std::vector<Storage> tiles_;
};

// A value for each unit and each sample of a batch.
class UnitTiles {
 public:
  explicit UnitTiles(int units) : units_(units) {}

  void grow_to(int tiles) { floats_.grow_to(units_ * tiles * kTileSamples); }

  Tile* operator[](int tile) { return floats_.tiles() + units_ * tile; }
  const Tile* operator[](int tile) const { return floats_.tiles() + units_ * tile; }

 private:
  std::size_t units_;
  Floats floats_;
};

}  // namespace tfgatenet::TFGATENET_ISA
