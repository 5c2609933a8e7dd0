// The kernels at AVX-512's width and with no x86 intrinsics, so that any machine tests the code for both.

#include "cpu/prelude.h"

#define TFGATENET_ISA portable
#define TFGATENET_LANES 16
#include "cpu/tile_engine.h"

#include "tested_backends.h"

std::vector<tfgatenet::Backend> tfgatenet::tested_backends() {
  std::vector<Backend> engines = cpu_backends();
  engines.push_back(one_at_a_time(
      "portable", [](const Problem& problem) { return std::make_unique<portable::TileEngine>(problem); }));
  return engines;
}
