#pragma once

// The maths of one unit, forward and backward, for any number type T: a CPU engine's tile of samples, or one float.
// T supplies arithmetic, clamp(), square_root(), where_positive() and power_of_two().

#include <cstdint>

#include "core/graph.h"
#include "core/random.h"

#define TFGATENET_INLINE inline __attribute__((always_inline))

namespace tfgatenet::unit {

// Adding this rounds a small float to an integer n, and leaves n + 127 in its low bits, where power_of_two() finds it.
constexpr float kRounder = 0x1.8p23F + 127;
constexpr float kLog2E = 1.44269504F;

// 2^x as whole * (1 + rest), which keeps 2^x - 1 accurate near 0.
template <class T>
struct Power {
  T whole;
  T rest;
};

// 2^(scale * x). The polynomial is a minimax fit with a relative error of 4e-7.
template <class T>
TFGATENET_INLINE Power<T> power(const T& x, float scale, float limit) {
  const T bounded = clamp(x, limit);
  const T rounded = bounded * scale + kRounder;
  const T r = bounded * scale - (rounded - kRounder);
  const T rest = ((((r * 0.00133335388F + 0.00966624576F) * r + 0.0555050021F) * r + 0.240223513F) * r + 0.693147144F);
  return {power_of_two(rounded), rest * r};
}

template <class T>
TFGATENET_INLINE T tanh(const T& x) {
  const Power<T> p = power(x, 2 * kLog2E, 10);
  const T expm1 = p.whole * p.rest + (p.whole - 1.0F);
  return expm1 / (expm1 + 2.0F);
}

template <class T>
TFGATENET_INLINE T sigmoid(const T& x) {
  const Power<T> p = power(x, -kLog2E, 40);
  return 1.0F / (p.whole * p.rest + (p.whole + 1.0F));
}

template <Activation kind, class T>
TFGATENET_INLINE T activate(const T& x) {
  if constexpr (kind == Activation::tanh) {
    return tanh(x);
  } else if constexpr (kind == Activation::sigmoid) {
    return sigmoid(x);
  } else if constexpr (kind == Activation::relu) {
    return where_positive(x, x);
  } else {
    return x;
  }
}

// The gradient before an activation, from its output and the gradient after it.
template <Activation kind, class T>
TFGATENET_INLINE T activate_backward(const T& output, const T& gradient) {
  if constexpr (kind == Activation::tanh) {
    return gradient * (1.0F - output * output);
  } else if constexpr (kind == Activation::sigmoid) {
    return gradient * (output - output * output);
  } else if constexpr (kind == Activation::relu) {
    return where_positive(output, gradient);
  } else {
    return gradient;
  }
}

// A gate is sigmoid(logit), where logit = slope * (plain sum of the unit's inputs) + offset.
// This is the gradient at that logit, from the gradient at gate * weighted and from the gate's own penalty, of which
// each sample bears `share`. The entropy of a gate has the derivative -logit with respect to the gate.
template <class T>
TFGATENET_INLINE T gate_backward(const T& gate, const T& logit, const T& weighted, const T& gradient, const T& share,
                                 const GateSettings& settings) {
  const T penalty = share * (settings.mean_penalty - logit * settings.entropy_penalty);
  return activate_backward<Activation::sigmoid>(gate, gradient * weighted + penalty);
}

constexpr float kNormaliseEpsilon = 1e-5F;
constexpr float kNormaliseMomentum = 0.1F;

constexpr float kAdamFirstDecay = 0.9F;
constexpr float kAdamSecondDecay = 0.999F;
constexpr float kAdamEpsilon = 1e-8F;

template <class T>
struct Adam {
  T value;
  T first;
  T second;
};

// `rate` and `epsilon` have this step's bias corrections folded in. The decay is L2, added to the gradient.
template <class T>
TFGATENET_INLINE Adam<T> adam(const T& value, const T& first, const T& second, const T& gradient, float decay,
                              float rate, float epsilon) {
  const T g = value * decay + gradient;
  const T mean = first * kAdamFirstDecay + g * (1 - kAdamFirstDecay);
  const T square = second * kAdamSecondDecay + g * g * (1 - kAdamSecondDecay);
  return {value - mean / (square_root(square) + epsilon) * rate, mean, square};
}

// Dropout for 32 samples at once: each bit of the result is 1, "keep", with the probability `keep` / 65536.
// It is a hash of the unit's index, so engines agree on it whatever their vector width. W holds 32-bit words.
template <class W>
TFGATENET_INLINE W keep_bits(const W& index, std::uint64_t key, std::uint32_t keep) {
  W bits = index ^ index;
  // Folding in fair bits by OR or AND, along the binary digits of the probability, yields exactly that probability.
  for (int digit = __builtin_ctz(keep); digit < 16; ++digit) {
    const std::uint64_t salt = derive(key, digit);
    W fair = (index + static_cast<std::uint32_t>(salt)) * 0x9E3779B1U;
    fair = (fair ^ (fair >> 16U) ^ static_cast<std::uint32_t>(salt >> 32U)) * 0x85EBCA6BU;
    fair = (fair ^ (fair >> 13U)) * 0xC2B2AE35U;
    fair = fair ^ (fair >> 16U);
    bits = ((keep >> digit) & 1U) != 0 ? (bits | fair) : (bits & fair);
  }
  return bits;
}

}  // namespace tfgatenet::unit
