#pragma once

// The maths of one unit, forward and backward, for any number type T: a CPU engine's tile of samples, or one float.
// T supplies arithmetic, clamp(), square_root(), where_positive() and power_of_two().

#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "core/graph.h"
#include "core/random.h"

#ifdef __CUDACC__
#define TFGATENET_INLINE __host__ __device__ __forceinline__
#else
#define TFGATENET_INLINE inline __attribute__((always_inline))
#endif

namespace tfgatenet::unit {

// What T supplies, for one float. A NaN stays a NaN in clamp(), so that it reaches the loss.
TFGATENET_INLINE float clamp(float x, float limit) { return x > limit ? limit : (x < -limit ? -limit : x); }
TFGATENET_INLINE float square_root(float x) { return sqrtf(x); }
TFGATENET_INLINE float where_positive(float test, float x) { return test > 0 ? x : 0; }

TFGATENET_INLINE float power_of_two(float rounded) {
  std::uint32_t bits = 0;
  memcpy(&bits, &rounded, sizeof bits);
  bits <<= 23U;
  memcpy(&rounded, &bits, sizeof bits);
  return rounded;
}

// Adding this rounds a small float to an integer n, and leaves n + 127 in its low bits, where power_of_two() finds it.
constexpr float kRounder = 0x1.8p23F + 127;
constexpr float kLog2E = 1.44269504F;

// A minimax rational fit, with a relative error of 1.5e-7 before rounding. Its denominator is scaled to start with an
// addition, since multipliers are the scarcer units.
template <class T>
TFGATENET_INLINE T tanh(const T& value) {
  constexpr double kScale = 1 / 2.45918719e-07;
  constexpr float kAbove[] = {1.14283491e-05 * kScale, 0.00295101684 * kScale, 0.129256565 * kScale,
                              0.999999854 * kScale};
  constexpr float kBelow[] = {0.000238668192 * kScale, 0.0238155256 * kScale, 0.46258872 * kScale, kScale};
  const T x = clamp(value, 8);
  const T z = x * x;
  const T above = ((z * kAbove[0] + kAbove[1]) * z + kAbove[2]) * z + kAbove[3];
  const T below = (((z + kBelow[0]) * z + kBelow[1]) * z + kBelow[2]) * z + kBelow[3];
  return above * x / below;
}

// Through exp(-x) = 2^n * 2^r, which unlike tanh keeps a nearly closed gate accurate. 2^r is a minimax ratio
// (even + odd) / (even - odd) with an error of 4.4e-7, whose division merges with the sigmoid's own.
template <class T>
TFGATENET_INLINE T sigmoid(const T& value) {
  const T x = clamp(value, 40);
  const T rounded = x * -kLog2E + kRounder;
  const T r = x * -kLog2E - (rounded - kRounder);
  const T even = r * r + 25.0391273F;
  const T odd = r * 8.67784595F;
  const T below = even - odd;
  return below / (power_of_two(rounded) * (even + odd) + below);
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

// Calls `use` with the activation as a compile-time constant.
template <class Use>
TFGATENET_INLINE void with_activation(Activation kind, const Use& use) {
  switch (kind) {
    case Activation::identity:
      return use(std::integral_constant<Activation, Activation::identity>());
    case Activation::tanh:
      return use(std::integral_constant<Activation, Activation::tanh>());
    case Activation::relu:
      return use(std::integral_constant<Activation, Activation::relu>());
    case Activation::sigmoid:
      return use(std::integral_constant<Activation, Activation::sigmoid>());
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

template <class T>
TFGATENET_INLINE T magnitude(const T& x) {
  return where_positive(x, x) * 2.0F - x;
}

// DeepLIFT's rescale rule: the slope (f(a) - f(b)) / (a - b) of an activation f. That quotient is all rounding error
// where a is near b, so it is rewritten by identities that subtract no outputs and tend to the derivative.
template <Activation kind, class T>
TFGATENET_INLINE T rescale(const T& a, const T& b, const T& of_a, const T& of_b) {
  constexpr float kTiny = 1e-15F;
  if constexpr (kind == Activation::tanh) {
    const T gap = magnitude(a - b) + kTiny;
    return (1.0F - of_a * of_b) * tanh(gap) / gap;
  } else if constexpr (kind == Activation::sigmoid) {
    const T gap = magnitude(a - b) + kTiny;
    return (of_a * (1.0F - of_b) + of_b * (1.0F - of_a)) * tanh(gap * 0.5F) / gap;
  } else {
    static_assert(kind == Activation::relu);
    return (of_a + of_b) / (magnitude(a) + magnitude(b) + kTiny);
  }
}

// A product changes by exactly each factor's change times the other's midpoint.
template <class T>
TFGATENET_INLINE T midpoint(const T& a, const T& b) {
  return (a + b) * 0.5F;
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

// The constants of a step, with its bias corrections folded in.
struct AdamStep {
  float rate = 0;
  float epsilon = 1;
  float pull = 0;  // Of an L1 penalty of 1.
};

// Steps count from 1.
AdamStep adam_step(float rate, int step);

// `rate` and `epsilon` come from an AdamStep. The decay is L2, added to the gradient.
template <class T>
TFGATENET_INLINE void adam(T& value, T& first, T& second, const T& gradient, float decay, float rate, float epsilon) {
  const T g = value * decay + gradient;
  const T mean = first * kAdamFirstDecay + g * (1 - kAdamFirstDecay);
  const T square = second * kAdamSecondDecay + g * g * (1 - kAdamSecondDecay);
  first = mean;
  second = square;
  value = value - mean / (square_root(square) + epsilon) * rate;
}

// A factored weight and its two factors. Only the optimiser knows of them, so every other pass is unchanged.
template <class T>
struct Factors {
  T& product;
  T& factor;
  T& first;
  T& second;
  T& strength;
  T& strength_first;
  T& strength_second;
};

template <class T>
TFGATENET_INLINE void adam(const Factors<T>& of, const T& gradient, float decay, float rate, float epsilon) {
  const T at_factor = gradient * of.strength;
  const T at_strength = gradient * of.factor;
  adam(of.factor, of.first, of.second, at_factor, decay, rate, epsilon);
  adam(of.strength, of.strength_first, of.strength_second, at_strength, 0.0F, rate, epsilon);
  of.product = of.factor * of.strength;
}

// The step of an L1 penalty, after adam(): it pulls a value towards 0 by `pull` at Adam's scale, and never past it.
template <class T>
TFGATENET_INLINE T shrink(const T& value, const T& second, float pull, float epsilon) {
  const T step = pull / (square_root(second) + epsilon);
  return where_positive(value - step, value - step) + where_positive(0.0F - value - step, value + step);
}

// Dropout for 32 samples at once. It is a hash of the unit's index, so engines agree whatever their vector width.
class Dropout {
 public:
  // The probability of keeping a unit is `keep` / 65536.
  TFGATENET_INLINE Dropout(std::uint64_t key, std::uint32_t keep) : keep_(keep) {
    while (first_digit_ < kDigits && ((keep >> first_digit_) & 1U) == 0) {
      ++first_digit_;
    }
    for (int digit = 0; digit < kDigits; ++digit) {
      salts_[digit] = static_cast<std::uint32_t>(derive(key, digit));
    }
  }

  // A bit for each sample, 1 for "keep". W holds 32-bit words.
  template <class W>
  TFGATENET_INLINE W bits(const W& index) const {
    const W spread = index * 0x9E3779B1U;
    W bits = index & 0U;
    // Folding in fair bits by OR or AND, along the binary digits of the probability, yields just that probability.
    for (int digit = first_digit_; digit < kDigits; ++digit) {
      W fair = (spread ^ (spread >> 16U) ^ salts_[digit]) * 0x85EBCA6BU;
      fair = (fair ^ (fair >> 13U)) * 0xC2B2AE35U;
      fair = fair ^ (fair >> 16U);
      bits = ((keep_ >> digit) & 1U) != 0 ? (bits | fair) : (bits & fair);
    }
    return bits;
  }

 private:
  static constexpr int kDigits = 16;

  std::uint32_t keep_;
  int first_digit_ = 0;
  std::uint32_t salts_[kDigits] = {};
};

}  // namespace tfgatenet::unit
