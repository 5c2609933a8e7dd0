// The LibTorch engine is one translation unit, because LibTorch's headers take long to compile.

#include "torch/offer.h"

#include <ATen/Parallel.h>
#include <torch/version.h>

#include <mutex>

#include "torch/torch_engine.h"
#include "torch/torch_group.h"

namespace tfgatenet::libtorch {
namespace {

// A GPU is filled by many replicates. On a processor, more only take memory and leave threads idle.
constexpr int kGroupOnGpu = 256;
constexpr int kGroupOnCpu = 4;

// Threads are the core's to hand out.
void use_one_thread() {
  static std::once_flag once;
  std::call_once(once, [] { at::set_num_threads(1); });
}

Backend backend_on(const char* name, const Device& device) {
  const auto make_engine = [device](const Problem& problem) {
    use_one_thread();
    return guarded([&] { return std::make_unique<TorchEngine>(device, problem); });
  };
  const auto make_group = [device](const std::vector<const Replicate*>& replicates, int threads) {
    use_one_thread();
    return guarded([&] { return std::make_unique<TorchGroup>(device, replicates, threads); });
  };
  return {
      name,        make_engine, make_group, device.place.is_cuda() ? kGroupOnGpu : kGroupOnCpu, device.place.is_cuda(),
      device.fused};
}

void offer_cuda(Offer& offer) {
#ifdef TFGATENET_CUDA
  if (at::hasCUDA()) {
    offer.backends.push_back(backend_on("cuda", {{at::kCUDA, 0}, cuda::launch_on_device, true}));
  } else {
    offer.why_not_cuda =
        at::detail::getCUDAHooks().isBuilt() ? "LibTorch finds no GPU" : "this LibTorch is built without CUDA";
  }
#else
  offer.why_not_cuda = "built without nvcc";
#endif
}

}  // namespace
}  // namespace tfgatenet::libtorch

void tfgatenet_offer(tfgatenet::Offer* offer) {
  using namespace tfgatenet;
  offer->version = TORCH_VERSION;
  offer->reason_to_refuse = reason_to_refuse;
  offer->compare_trained = compare_trained;
  offer->backends = {libtorch::backend_on("torch", {at::kCPU, cuda::launch_on_host, false}),
                     libtorch::backend_on("cuda_on_host", {at::kCPU, cuda::launch_on_host, true})};
  libtorch::offer_cuda(*offer);
}
