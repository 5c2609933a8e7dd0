#include "cuda/host_team.h"
#include "cuda/launch.h"

namespace tfgatenet::cuda {

void launch_on_host(const Kernel& kernel) {
  std::visit([](const auto& body) { HostTeam::run(body); }, kernel);
}

}  // namespace tfgatenet::cuda
