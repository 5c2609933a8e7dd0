#pragma once

#include <vector>

#include "cpu/engines.h"
#include "parity/examples.h"

namespace tfgatenet {

std::vector<Backend> tested_backends();

}  // namespace tfgatenet
