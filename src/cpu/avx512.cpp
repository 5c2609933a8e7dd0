#include "cpu/prelude.h"

#ifdef TFGATENET_WIDE_VECTORS

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx512f,avx512dq,avx2,fma"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx512f,avx512dq,avx2,fma")
#endif

#define TFGATENET_ISA avx512
#define TFGATENET_LANES 16
// The unmasked forms set off a false warning in GCC 12's own header.
#define TFGATENET_X86(operation, ...) _mm512_maskz_##operation##_ps(0xFFFF, __VA_ARGS__)
#include "cpu/tile_engine.h"

std::unique_ptr<tfgatenet::Engine> tfgatenet::avx512::make_engine(const Problem& problem) {
  return std::make_unique<TileEngine>(problem);
}

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

#endif
