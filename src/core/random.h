#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace tfgatenet {

enum class Stream : std::uint64_t { initial_weights = 1, epochs = 2, resampling = 3, rewiring = 4 };

constexpr std::uint64_t kGoldenGamma = 0x9E3779B97F4A7C15ULL;

// The `index`th output of SplitMix64 started at `key`: a new key that is unrelated to its siblings.
constexpr std::uint64_t derive(std::uint64_t key, std::uint64_t index) {
  std::uint64_t z = key + (index + 1) * kGoldenGamma;
  z = (z ^ (z >> 30U)) * 0xBF58476D1CE4E5B9ULL;
  z = (z ^ (z >> 27U)) * 0x94D049BB133111EBULL;
  return z ^ (z >> 31U);
}

// The standard distributions differ between compilers, so the few that are needed are spelled out.
class Random {
 public:
  Random(std::uint64_t seed, Stream stream) : key_(derive(seed, static_cast<std::uint64_t>(stream))) {}

  std::uint64_t next() { return derive(key_, drawn_++); }

  // Uniform in [-1, 1).
  float symmetric() { return static_cast<float>(next() >> 40U) * 0x1p-23F - 1; }

  // Uniform in [0, n).
  int below(int n) { return static_cast<int>(((next() >> 32U) * static_cast<std::uint64_t>(n)) >> 32U); }

  void shuffle(std::vector<int>& values) {
    for (int i = static_cast<int>(values.size()); i > 1; --i) {
      std::swap(values[i - 1], values[below(i)]);
    }
  }

 private:
  std::uint64_t key_;
  std::uint64_t drawn_ = 0;
};

}  // namespace tfgatenet
