#include <cuda_runtime.h>

#include <stdexcept>
#include <string>

#include "cuda/launch.h"

// It spares each thread a copy of the arguments.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#define TFGATENET_SHARED_ARGUMENT
#else
#define TFGATENET_SHARED_ARGUMENT __grid_constant__
#endif

namespace tfgatenet::cuda {
namespace {

constexpr int kWarp = 32;
constexpr int kTeamsInWarp = kWarp / kLanes;
constexpr int kWarpsInBlock = 2;
constexpr int kLeastBlocks = 12;  // On a multiprocessor. More would leave the backward kernels short of registers.
constexpr int kThreadsInBlock = 128;

struct DeviceTeam {
  int lane;
  unsigned lanes;  // Its bits in the warp.

  template <int count>
  TFGATENET_INLINE void add(float* base, const Term (&terms)[count]) const {
    fold<kLanes / 2>(base, terms, true);
  }

  // Lanes `distance` apart exchange halves of their terms, so that four sums take four shuffles and not twelve.
  template <int distance, int count>
  TFGATENET_INLINE void fold(float* base, const Term (&terms)[count], bool writes) const {
#ifdef __CUDA_ARCH__
    if constexpr (distance == 0) {
      if (writes && terms[0].place >= 0) {
        add_own(base + terms[0].place, terms[0].value);
      }
    } else {
      const bool upper = (lane & distance) != 0;
      Term kept[(count + 1) / 2];
      for (int i = 0; i < (count + 1) / 2; ++i) {
        const Term low = terms[i];
        const Term high = terms[i + count / 2];
        kept[i].place = upper ? high.place : low.place;
        kept[i].value =
            (upper ? high.value : low.value) + __shfl_xor_sync(lanes, upper ? low.value : high.value, distance);
      }
      fold<distance / 2>(base, kept, writes && (count > 1 || !upper));
    }
#endif
  }
};

template <class Body>
__global__ void __launch_bounds__(kWarpsInBlock* kWarp, kLeastBlocks)
    run_teams(const TFGATENET_SHARED_ARGUMENT Body body, Grid grid) {
  const int team_in_warp = static_cast<int>(threadIdx.x / kLanes);
  const int member = static_cast<int>(blockIdx.y) * kTeamsInWarp + team_in_warp;
  const int job = static_cast<int>(blockIdx.x * kWarpsInBlock + threadIdx.y);
  if (member < grid.members && job < grid.jobs) {
    DeviceTeam team{static_cast<int>(threadIdx.x % kLanes), ((1U << kLanes) - 1) << (team_in_warp * kLanes)};
    body(team, member, job);
  }
}

template <class Body>
__global__ void __launch_bounds__(kThreadsInBlock) run_threads(const TFGATENET_SHARED_ARGUMENT Body body, int jobs) {
  const int job = static_cast<int>(blockIdx.x * kThreadsInBlock + threadIdx.x);
  if (job < jobs) {
    body(static_cast<int>(blockIdx.y), job);
  }
}

struct Launch {
  template <class Body>
  void operator()(const Body& body) const {
    const Grid grid = body.grid();
    if (grid.jobs == 0) {
      return;
    }
    if constexpr (kRunsInTeams<Body>) {
      const dim3 blocks(runs_in(grid.jobs, kWarpsInBlock), runs_in(grid.members, kTeamsInWarp));
      run_teams<<<blocks, dim3(kWarp, kWarpsInBlock)>>>(body, grid);
    } else {
      run_threads<<<dim3(runs_in(grid.jobs, kThreadsInBlock), grid.members), kThreadsInBlock>>>(body, grid.jobs);
    }
  }
};

}  // namespace

void launch_on_device(const Kernel& kernel) {
  std::visit(Launch{}, kernel);
  const cudaError_t status = cudaGetLastError();
  if (status != cudaSuccess) {
    throw std::runtime_error(std::string("CUDA error: ") + cudaGetErrorString(status) + ".");
  }
}

}  // namespace tfgatenet::cuda
