#include <Rcpp.h>

#include <cstdint>
#include <stdexcept>
#include <unordered_set>
#include <utility>
#include <vector>

#include "core/random.h"

// Swaps the ends of random pairs of distinct edges (Maslov and Sneppen 2002), so that every node keeps its degrees.
// Nodes are numbered from 1. An `undirected` graph gains no loop. Returns the new `from` and `to`.
// [[Rcpp::export(rng = false)]]
Rcpp::List swap_edges(std::vector<int> from, std::vector<int> to, bool undirected, int seed) {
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
  std::unordered_set<std::uint64_t> present(2 * from.size());
  for (int i = 0; i < count; ++i) {
    present.insert(key(from[i], to[i]));
  }
  tfgatenet::Random random(seed, tfgatenet::Stream::rewiring);
  for (std::int64_t tries = 0; tries < kTriesPerEdge * count; ++tries) {
    const int i = random.below(count);
    const int j = random.below(count);
    if (undirected && random.below(2) == 1) {
      std::swap(from[j], to[j]);
    }
    const bool loop = undirected && (from[i] == to[j] || from[j] == to[i]);
    if (loop || present.count(key(from[i], to[j])) > 0 || present.count(key(from[j], to[i])) > 0) {
      continue;
    }
    present.erase(key(from[i], to[i]));
    present.erase(key(from[j], to[j]));
    std::swap(to[i], to[j]);
    present.insert(key(from[i], to[i]));
    present.insert(key(from[j], to[j]));
  }
  return Rcpp::List::create(Rcpp::Named("from") = from, Rcpp::Named("to") = to);
}
