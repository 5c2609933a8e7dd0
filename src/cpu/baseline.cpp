#include "cpu/prelude.h"

#define TFGATENET_ISA baseline
#define TFGATENET_LANES 4
#ifdef __SSE2__
#define TFGATENET_X86(operation, ...) _mm_##operation##_ps(__VA_ARGS__)
#endif
#include "cpu/tile_engine.h"

std::unique_ptr<tfgatenet::Engine> tfgatenet::baseline::make_engine(const Problem& problem) {
  return std::make_unique<TileEngine>(problem);
}
