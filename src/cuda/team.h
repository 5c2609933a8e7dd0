#pragma once

// How a kernel is run. It is a struct of arguments with a grid(): the same number of jobs for each member.
//
// With operator()(member, job), a job is one thread. With operator()(team, member, job), it is a team of 8 lanes, each
// with a Quad of a tile's samples. The four teams of a warp do the same job for four members, so that they keep in step
// however unequal the jobs are.
//
// Lanes meet only in team.add(base, terms), which takes 1, 2 or 4 terms and adds each one's sum over the lanes to its
// place. All lanes must make the same such calls, and only one job may add to a place, so that every sum has a fixed
// order. launch_on_host() checks both.

#include <cstdint>
#include <type_traits>

#include "core/batch.h"
#include "cuda/quad.h"

namespace tfgatenet::cuda {

using Index = std::int64_t;

constexpr int kLanes = kTileSamples / Quad::kSize;

struct Grid {
  int members;
  int jobs;
};

template <class Body>
constexpr bool kRunsInTeams = !std::is_invocable_v<Body, int, int>;

// A lane's share of the sum at base[place]. A place of -1 is no term.
struct Term {
  int place = -1;
  float value = 0;

  Term() = default;
  TFGATENET_INLINE Term(std::size_t place, Quad values) : place(static_cast<int>(place)), value(values.total()) {}
};

// Adds to a place that is this thread's alone. Unlike +=, an atomic does not keep it waiting for the old value.
TFGATENET_INLINE void add_own(float* place, float value) {
#ifdef __CUDA_ARCH__
  atomicAdd(place, value);
#else
  *place += value;
#endif
}

TFGATENET_INLINE int runs_in(int units, int run) { return (units + run - 1) / run; }

// Covers `first` up to `end` by calls of use(at, size), where size is a constant: `most`, then its halves. A thread
// waits for memory once for each group whose loads it can issue together.
template <int most, class Use>
TFGATENET_INLINE void in_groups(int first, int end, const Use& use) {
  for (; first + most <= end; first += most) {
    use(first, std::integral_constant<int, most>());
  }
  if constexpr (most > 1) {
    in_groups<most / 2>(first, end, use);
  }
}

// The sum of get(i), in order.
template <int most = 8, class Get>
TFGATENET_INLINE auto sum_over(int first, int end, const Get& get) {
  std::decay_t<decltype(get(0))> sum = 0;
  in_groups<most>(first, end, [&](int at, auto size) {
    decltype(sum) got[decltype(size)::value];
    for (int i = 0; i < size; ++i) {
      got[i] = get(at + i);
    }
    for (int i = 0; i < size; ++i) {
      sum += got[i];
    }
  });
  return sum;
}

}  // namespace tfgatenet::cuda
