#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/random.h"

namespace tfgatenet {

// Samples travel side by side in tiles of this many: a few vectors on a CPU, a warp on a GPU.
constexpr int kTileSamples = 32;

constexpr std::uint64_t tile_dropout_key(std::uint64_t batch_key, int block, int tile) {
  return derive(derive(batch_key, block), tile);
}

struct Batch {
  const int* rows = nullptr;
  int size = 0;
  bool training = false;  // With dropout, and with the batch's own statistics.
  std::uint64_t key = 0;  // Decides the dropout.

  int tiles() const { return (size + kTileSamples - 1) / kTileSamples; }
  int samples_in(int tile) const { return std::min(kTileSamples, size - tile * kTileSamples); }
  int row(int tile, int lane) const { return rows[tile * kTileSamples + lane]; }
  std::uint64_t dropout_key(int block, int tile) const { return tile_dropout_key(key, block, tile); }
};

// The probability of keeping a unit, in the 65536ths that unit::Dropout takes.
inline std::uint32_t keep_threshold(float dropout) {
  return static_cast<std::uint32_t>(std::clamp(std::lround((1 - dropout) * 65536), 1L, 65535L));
}

}  // namespace tfgatenet
