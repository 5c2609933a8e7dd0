#pragma once

#include "core/unit_maths.h"

namespace tfgatenet::cuda {

// Four neighbouring floats, which a GPU moves in one instruction: a number type for core/unit_maths.h.
struct alignas(16) Quad {
  static constexpr int kSize = 4;

  float part[kSize];

  Quad() = default;
  TFGATENET_INLINE Quad(float all) : part{all, all, all, all} {}
  TFGATENET_INLINE Quad(float a, float b, float c, float d) : part{a, b, c, d} {}

  template <class Get>
  TFGATENET_INLINE static Quad of(const Get& get) {
    return {get(0), get(1), get(2), get(3)};
  }
  TFGATENET_INLINE static Quad& at(float* first) { return *reinterpret_cast<Quad*>(first); }

  TFGATENET_INLINE float operator[](int i) const { return part[i]; }
  TFGATENET_INLINE float total() const { return (part[0] + part[1]) + (part[2] + part[3]); }
};

TFGATENET_INLINE Quad operator+(Quad a, Quad b) {
  return Quad::of([&](int i) { return a[i] + b[i]; });
}
TFGATENET_INLINE Quad operator-(Quad a, Quad b) {
  return Quad::of([&](int i) { return a[i] - b[i]; });
}
TFGATENET_INLINE Quad operator*(Quad a, Quad b) {
  return Quad::of([&](int i) { return a[i] * b[i]; });
}
TFGATENET_INLINE Quad operator/(Quad a, Quad b) {
  return Quad::of([&](int i) { return a[i] / b[i]; });
}
TFGATENET_INLINE void operator+=(Quad& a, Quad b) { a = a + b; }

TFGATENET_INLINE Quad clamp(Quad x, float limit) {
  return Quad::of([&](int i) { return unit::clamp(x[i], limit); });
}
TFGATENET_INLINE Quad square_root(Quad x) {
  return Quad::of([&](int i) { return unit::square_root(x[i]); });
}
TFGATENET_INLINE Quad where_positive(Quad test, Quad x) {
  return Quad::of([&](int i) { return unit::where_positive(test[i], x[i]); });
}
TFGATENET_INLINE Quad power_of_two(Quad rounded) {
  return Quad::of([&](int i) { return unit::power_of_two(rounded[i]); });
}

TFGATENET_INLINE Quad activate(Activation activation, Quad x) {
  unit::with_activation(activation, [&](auto kind) { x = unit::activate<decltype(kind)::value>(x); });
  return x;
}

TFGATENET_INLINE Quad activate_backward(Activation activation, Quad output, Quad gradient) {
  unit::with_activation(
      activation, [&](auto kind) { gradient = unit::activate_backward<decltype(kind)::value>(output, gradient); });
  return gradient;
}

}  // namespace tfgatenet::cuda
