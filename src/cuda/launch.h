#pragma once

#include <variant>

#include "cuda/direct_kernels.h"
#include "cuda/gene_kernels.h"
#include "cuda/loss_kernels.h"
#include "cuda/masked_kernels.h"
#include "cuda/small_kernels.h"
#include "cuda/support_kernels.h"

namespace tfgatenet::cuda {

using Kernel = std::variant<CueForward, GeneForward, CellForward, GeneBackward, CueBackward, CueTotal, CellBackward,
                            GeneAttribute, CueAttribute, MaskedForward, MaskedBackward, MaskedAttribute, MaskedPull,
                            DirectForward, DirectBackward, DirectAttribute, SmallForward, SmallBackward, SmallPull,
                            RiskSets, LossBackward, ReadFeatures, DrawDropout, AddRows, Adam>;

using Launcher = void (*)(const Kernel&);

// Queues the kernel on CUDA's default stream, which is also LibTorch's. Throws if the device refuses it.
// Defined only where nvcc was found.
void launch_on_device(const Kernel& kernel);

// Runs the same code on this thread, lane after lane, with sums in the device's order. Throws std::logic_error if the
// kernel breaks a rule of team.add().
void launch_on_host(const Kernel& kernel);

}  // namespace tfgatenet::cuda
