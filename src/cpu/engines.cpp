#include "cpu/engines.h"

namespace tfgatenet {

std::vector<CpuEngine> cpu_engines() {
  std::vector<CpuEngine> engines;
#ifdef TFGATENET_WIDE_VECTORS
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq")) {
    engines.push_back({"avx512", avx512::make_engine});
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    engines.push_back({"avx2", avx2::make_engine});
  }
#endif
  engines.push_back({"baseline", baseline::make_engine});
  return engines;
}

}  // namespace tfgatenet
