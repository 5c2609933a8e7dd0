#include "cpu/prelude.h"

#ifdef TFGATENET_WIDE_VECTORS

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,fma"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2,fma")
#endif

#define TFGATENET_ISA avx2
#define TFGATENET_LANES 8
#define TFGATENET_X86(operation, ...) _mm256_##operation##_ps(__VA_ARGS__)
#include "cpu/tile_engine.h"

std::unique_ptr<tfgatenet::Engine> tfgatenet::avx2::make_engine(const Problem& problem) {
  return std::make_unique<TileEngine>(problem);
}

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

#endif
