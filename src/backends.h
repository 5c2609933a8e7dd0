#pragma once

#include <string>

#include "torch/offer.h"

namespace tfgatenet {

// By the name of an instruction set, or of a backend that the LibTorch library has offered. Throws for any other.
Backend backend_named(const std::string& name);

// Throws unless R has loaded the LibTorch library.
const Offer& libtorch_offer();

}  // namespace tfgatenet
