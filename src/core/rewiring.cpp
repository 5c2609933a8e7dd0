#include "core/rewiring.h"

#include <cstddef>
#include <stdexcept>
#include <utility>

#include "core/random.h"

namespace tfgatenet {
namespace {

// A set of at most `capacity` keys other than 0, by linear probing. std::unordered_set would allocate at every swap.
class KeySet {
 public:
  explicit KeySet(std::size_t capacity) : slots_(4 * capacity + 1) {}

  [[nodiscard]] bool holds(std::uint64_t key) const { return slots_[find(key)] != 0; }
  void insert(std::uint64_t key) { slots_[find(key)] = key; }

  // The keys behind it are placed again, so that no gap hides them.
  void erase(std::uint64_t key) {
    std::size_t slot = find(key);
    slots_[slot] = 0;
    for (slot = next(slot); slots_[slot] != 0; slot = next(slot)) {
      insert(std::exchange(slots_[slot], 0));
    }
  }

 private:
  [[nodiscard]] std::size_t next(std::size_t slot) const { return slot + 1 == slots_.size() ? 0 : slot + 1; }

  // The key's slot, or the empty one where it belongs.
  [[nodiscard]] std::size_t find(std::uint64_t key) const {
    constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
    std::size_t slot = ((key * kGoldenRatio) >> 32U) * slots_.size() >> 32U;
    while (slots_[slot] != 0 && slots_[slot] != key) {
      slot = next(slot);
    }
    return slot;
  }

  std::vector<std::uint64_t> slots_;
};

}  // namespace

void rewire(std::vector<int>& from, std::vector<int>& to, bool undirected, std::uint64_t seed) {
  constexpr std::int64_t kTriesPerEdge = 10;
  if (from.size() != to.size()) {
    throw std::invalid_argument("Each edge needs two ends.");
  }
  const auto key = [undirected](int a, int b) {
    if (undirected && a > b) {
      std::swap(a, b);
    }
    return static_cast<std::uint64_t>(a) << 32U | static_cast<std::uint32_t>(b);
  };
  const int count = static_cast<int>(from.size());
  KeySet present(from.size());
  for (int i = 0; i < count; ++i) {
    present.insert(key(from[i], to[i]));
  }
  Random random(seed, Stream::rewiring);
  for (std::int64_t tries = 0; tries < kTriesPerEdge * count; ++tries) {
    const int i = random.below(count);
    const int j = random.below(count);
    if (undirected && random.below(2) == 1) {
      std::swap(from[j], to[j]);
    }
    const bool loop = undirected && (from[i] == to[j] || from[j] == to[i]);
    if (loop || present.holds(key(from[i], to[j])) || present.holds(key(from[j], to[i]))) {
      continue;
    }
    present.erase(key(from[i], to[i]));
    present.erase(key(from[j], to[j]));
    std::swap(to[i], to[j]);
    present.insert(key(from[i], to[i]));
    present.insert(key(from[j], to[j]));
  }
}

}  // namespace tfgatenet
