#pragma once

// Everything that the kernels use and that other files share. It is included before an instruction set is switched
// on, or else the linker could pick an AVX copy of a shared inline function for a processor without AVX.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/engine.h"
#include "cpu/engines.h"

#if defined(__SSE2__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif
