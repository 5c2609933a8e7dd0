#pragma once

// How far one backend is from another. The tests, `make gpu-check` and a device's first use all go by this.

#include <string>

#include "parity/examples.h"

namespace tfgatenet {

constexpr double kParityTolerance = 1e-4;

// Each is the largest difference, relative to the largest value of its kind. NaN counts as infinite.
struct Disagreement {
  double logits = 0;
  double gradients = 0;     // Tensor by tensor, with dropout and batch statistics on and off.
  double attributions = 0;  // Block by block.
  double adam = 0;          // In the change of the parameters over steps along identical gradients.

  double worst() const;
  void include(const Disagreement& other);
};

Disagreement compare(const Example& example, const Backend& tested, const Backend& reference);

// The same on a real problem, with its trained `parameters`.
Disagreement compare_trained(std::shared_ptr<const Problem> problem, std::shared_ptr<const Loss> loss,
                             std::shared_ptr<const Readout> readout, std::vector<float> parameters,
                             const Backend& tested, const Backend& reference);

// Trains replicates that differ in features, edges, inputs, rows, labels, penalties and schedules side by side, and
// returns the largest relative difference in a loss, or in the logits of the weights that were kept.
double compare_training(const std::string& graph, const Backend& tested, const Backend& reference);

// Why the backend cannot be trusted, or "". It is quick, and runs every kernel.
std::string reason_to_refuse(const Backend& tested, const Backend& reference);

}  // namespace tfgatenet
