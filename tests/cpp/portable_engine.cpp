// The kernels at AVX-512's width and with no x86 intrinsics, so that any machine tests the code for both.

#include "cpu/prelude.h"

#define TFGATENET_ISA portable
#define TFGATENET_LANES 16
#include "cpu/tile_engine.h"

#include "problems.h"

std::vector<tfgatenet::CpuEngine> tfgatenet::tested_engines() {
  std::vector<CpuEngine> engines = cpu_engines();
  engines.push_back(
      {"portable", [](const Problem& problem) { return std::make_unique<portable::TileEngine>(problem); }});
  return engines;
}
