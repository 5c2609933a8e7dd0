#pragma once

// The forward pass as the papers write it: dense, in double precision, and sharing only its dropout with the engines.

#include <vector>

#include "core/engine.h"

namespace tfgatenet {

struct ReferencePass {
  std::vector<std::vector<double>> logits;  // Heads by samples.
  double penalty = 0;
};

ReferencePass reference_pass(const Problem& problem, const std::vector<double>& parameters, const Batch& batch);

// With the classes balanced over all of `labels`.
double reference_loss(const Problem& problem, const std::vector<double>& parameters, const Batch& batch,
                      const std::vector<int>& labels);

}  // namespace tfgatenet
