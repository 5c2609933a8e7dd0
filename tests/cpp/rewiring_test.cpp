#include "core/rewiring.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <stdexcept>
#include <utility>

#include "core/graph.h"
#include "core/random.h"

namespace tfgatenet {
namespace {

using Pairs = std::set<std::pair<int, int>>;

// Each from a lower node to a higher one.
Edges random_edges(int nodes, int one_in, int seed) {
  Random random(seed, Stream::resampling);
  Edges edges;
  for (int from = 1; from <= nodes; ++from) {
    for (int to = from + 1; to <= nodes; ++to) {
      if (random.below(one_in) == 0) {
        edges.from.push_back(from);
        edges.to.push_back(to);
      }
    }
  }
  return edges;
}

Pairs pairs_of(const Edges& edges, bool undirected) {
  Pairs pairs;
  for (int e = 0; e < edges.size(); ++e) {
    const bool turn = undirected && edges.from[e] > edges.to[e];
    pairs.emplace(turn ? edges.to[e] : edges.from[e], turn ? edges.from[e] : edges.to[e]);
  }
  return pairs;
}

std::multiset<int> ends_of(const std::vector<int>& some, const std::vector<int>& more = {}) {
  std::multiset<int> ends(some.begin(), some.end());
  ends.insert(more.begin(), more.end());
  return ends;
}

TEST(Rewiring, KeepsDegreesAndRepeatsNoEdge) {
  for (int seed = 1; seed <= 12; ++seed) {
    const Edges before = random_edges(5 * seed, 1 + seed % 4, seed);
    Edges after = before;
    rewire(after.from, after.to, false, seed);
    EXPECT_EQ(after.from, before.from);
    EXPECT_EQ(ends_of(after.to), ends_of(before.to));
    EXPECT_EQ(pairs_of(after, false).size(), before.from.size());
  }
}

TEST(Rewiring, AnUndirectedGraphGainsNoLoop) {
  for (int seed = 1; seed <= 12; ++seed) {
    const Edges before = random_edges(5 * seed, 1 + seed % 4, seed);
    Edges after = before;
    rewire(after.from, after.to, true, seed);
    EXPECT_EQ(ends_of(after.from, after.to), ends_of(before.from, before.to));
    EXPECT_EQ(pairs_of(after, true).size(), before.from.size());
    for (int e = 0; e < after.size(); ++e) {
      ASSERT_NE(after.from[e], after.to[e]);
    }
  }
}

TEST(Rewiring, MovesMostEdgesAsTheSeedSays) {
  const Edges before = random_edges(100, 20, 1);
  const auto rewired = [&](int seed) {
    Edges edges = before;
    rewire(edges.from, edges.to, false, seed);
    return pairs_of(edges, false);
  };
  const Pairs first = rewired(1);
  const Pairs old = pairs_of(before, false);
  EXPECT_LT(std::count_if(old.begin(), old.end(), [&](const auto& edge) { return first.count(edge) > 0; }),
            before.size() / 5);
  EXPECT_EQ(first, rewired(1));
  EXPECT_NE(first, rewired(2));
}

TEST(Rewiring, TakesNoEdgesAndRefusesHalfAnEdge) {
  std::vector<int> from;
  std::vector<int> to;
  rewire(from, to, true, 1);
  EXPECT_TRUE(from.empty());
  from.push_back(1);
  EXPECT_THROW(rewire(from, to, true, 1), std::invalid_argument);
}

}  // namespace
}  // namespace tfgatenet
