#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/engine.h"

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

struct CpuEngine {
  std::string instruction_set;
  EngineFactory make;
};

// Those that this processor can run, the fastest first.
std::vector<CpuEngine> cpu_engines();

}  // namespace tfgatenet
