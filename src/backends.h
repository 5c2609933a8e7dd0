#pragma once

#include <string>

#include "core/group.h"

namespace tfgatenet {

// By the name of an instruction set, or of a backend that the LibTorch library has offered. Throws for any other.
Backend backend_named(const std::string& name);

}  // namespace tfgatenet
