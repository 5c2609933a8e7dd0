#include <cuda_runtime.h>

#include <stdexcept>
#include <string>

#include "cuda/launch.h"

namespace tfgatenet::cuda {
namespace {

constexpr int kWarpsInBlock = 4;
constexpr unsigned kAllLanes = ~0U;

struct DeviceWarp {
  int lane;

  __host__ __device__ __forceinline__ void add(float* place, float value) const {
#ifdef __CUDA_ARCH__
    // Most genes are altered in no sample of a batch.
    if (__any_sync(kAllLanes, value != 0) == 0) {
      return;
    }
    for (int distance = kTileSamples / 2; distance > 0; distance /= 2) {
      value += __shfl_down_sync(kAllLanes, value, distance);
    }
    // No other thread adds here. Unlike +=, an atomic does not keep the warp waiting for the old value.
    if (lane == 0) {
      atomicAdd(place, value);
    }
#endif
  }
};

template <class Body>
__global__ void __launch_bounds__(kWarpsInBlock* kTileSamples) run(const __grid_constant__ Body body, int jobs) {
  const int job = static_cast<int>(blockIdx.x * kWarpsInBlock + threadIdx.x / kTileSamples);
  if (job < jobs) {
    DeviceWarp warp{static_cast<int>(threadIdx.x % kTileSamples)};
    body(warp, job);
  }
}

struct Launch {
  template <class Body>
  void operator()(const Body& body) const {
    const int jobs = body.jobs();
    if (jobs > 0) {
      run<<<runs_in(jobs, kWarpsInBlock), kWarpsInBlock * kTileSamples>>>(body, jobs);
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
