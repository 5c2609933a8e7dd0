#pragma once

#include <cstdint>
#include <vector>

namespace tfgatenet {

// Swaps the ends of random pairs of distinct edges (Maslov and Sneppen 2002), so that every node keeps its degrees.
// Nodes are numbered from 1. An `undirected` graph gains no loop.
void rewire(std::vector<int>& from, std::vector<int>& to, bool undirected, std::uint64_t seed);

}  // namespace tfgatenet
