#include "cpu/engines.h"

namespace tfgatenet {

std::vector<Backend> cpu_backends() {
  std::vector<Backend> backends;
#ifdef TFGATENET_WIDE_VECTORS
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq")) {
    backends.push_back(one_at_a_time("avx512", avx512::make_engine));
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    backends.push_back(one_at_a_time("avx2", avx2::make_engine));
  }
#endif
  backends.push_back(one_at_a_time("baseline", baseline::make_engine));
  return backends;
}

}  // namespace tfgatenet
