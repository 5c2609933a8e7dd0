#pragma once

#include <vector>

#include "core/loss.h"

namespace tfgatenet {

// From the heads' logits to the one number that is predicted and explained.
class Readout {
 public:
  virtual ~Readout() = default;

  // For each sample.
  virtual std::vector<double> values(const HeadValues& logits) const = 0;

  // Sets `slopes`, for each head and reference, so that the sum over heads of slope times difference in logit is the
  // difference in value between sample number `sample` of `logits` and that reference.
  virtual void rescale(const HeadValues& logits, int sample, const HeadValues& references,
                       HeadValues& slopes) const = 0;
};

class MeanProbability final : public Readout {
 public:
  std::vector<double> values(const HeadValues& logits) const override { return mean_probabilities(logits); }
  void rescale(const HeadValues& logits, int sample, const HeadValues& references, HeadValues& slopes) const override;
};

}  // namespace tfgatenet
