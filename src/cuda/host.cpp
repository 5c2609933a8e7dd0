#include "cuda/host_warp.h"
#include "cuda/launch.h"

namespace tfgatenet::cuda {

void launch_on_host(const Kernel& kernel) {
  std::visit([](const auto& body) { HostWarp::run(body); }, kernel);
}

}  // namespace tfgatenet::cuda
