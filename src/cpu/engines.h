#pragma once

#include <memory>
#include <vector>

#include "core/group.h"

// MinGW does not align the stack for AVX, so Windows keeps to 128-bit vectors.
#if defined(__x86_64__) && !defined(_WIN32)
#define TFGATENET_WIDE_VECTORS
#endif

namespace tfgatenet {

// The same kernels, compiled once for each instruction set.
namespace baseline {
std::unique_ptr<Engine> make_engine(const Problem& problem);
}
namespace avx2 {
std::unique_ptr<Engine> make_engine(const Problem& problem);
}
namespace avx512 {
std::unique_ptr<Engine> make_engine(const Problem& problem);
}

// Those that this processor can run, named by instruction set, the fastest first.
std::vector<Backend> cpu_backends();

}  // namespace tfgatenet
