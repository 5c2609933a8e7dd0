#pragma once

#include <vector>

#include "check/examples.h"
#include "cpu/engines.h"

namespace tfgatenet {

std::vector<Backend> tested_backends();

}  // namespace tfgatenet
