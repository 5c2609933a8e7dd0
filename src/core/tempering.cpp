#include "core/tempering.h"

#include <algorithm>
#include <cmath>

namespace tfgatenet {

float best_logit_scale(const Loss& loss, const std::vector<int>& rows, const HeadValues& logits) {
  constexpr int kSteps = 20;        // On either side of 1.
  constexpr double kPriorSd = 0.3;  // Of the factor's logarithm.
  HeadValues scaled = logits;
  HeadValues unused_gradient;
  float best = 1;
  double least = INFINITY;
  for (int step = -kSteps; step <= kSteps; ++step) {
    const float factor = std::exp2(static_cast<float>(step) / kSteps);
    for (int head = 0; head < logits.heads(); ++head) {
      std::transform(logits.head(head), logits.head(head) + logits.samples(), scaled.head(head),
                     [factor](float logit) { return factor * logit; });
    }
    const double surprise = std::log(factor) / kPriorSd;
    const double cost =
        logits.samples() * loss.evaluate(rows.data(), scaled, unused_gradient) + surprise * surprise / 2;
    if (cost < least) {
      least = cost;
      best = factor;
    }
  }
  return best;
}

void scale_heads(const Network& network, float factor, std::vector<float>& parameters) {
  for (const Tensor& tensor : network.tensors()) {
    for (std::size_t i = 0; tensor.of_head && i < tensor.size; ++i) {
      parameters[tensor.offset + i] *= factor;
    }
  }
}

}  // namespace tfgatenet
