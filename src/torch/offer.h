#pragma once

#include <string>
#include <vector>

#include "core/group.h"
#include "parity/parity.h"

namespace tfgatenet {

// What the LibTorch library can run on this machine.
struct Offer {
  // "torch"; "cuda" if it can run; and "cuda_on_host", which runs the kernels' code on the processor, for tests.
  std::vector<Backend> backends;
  std::string version;       // Of LibTorch.
  std::string why_not_cuda;  // Or "".

  // Only this library holds src/parity, for which an installation with one engine has no use.
  decltype(&tfgatenet::reason_to_refuse) reason_to_refuse = nullptr;
  decltype(&tfgatenet::compare_trained) compare_trained = nullptr;
};

}  // namespace tfgatenet

// The library's one entry. The package finds it by name, so that it loads whether or not LibTorch still does.
extern "C" __attribute__((visibility("default"))) void tfgatenet_offer(tfgatenet::Offer* offer);
