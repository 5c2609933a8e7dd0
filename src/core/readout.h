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

// The one logit as it is: a continuous outcome, or a log hazard ratio.
class Linear final : public Readout {
 public:
  std::vector<double> values(const HeadValues& logits) const override;
  void rescale(const HeadValues& logits, int sample, const HeadValues& references, HeadValues& slopes) const override;
};

// The probability of one of several classes.
class Softmax final : public Readout {
 public:
  explicit Softmax(int output) : output_(output) {}

  std::vector<double> values(const HeadValues& logits) const override;
  void rescale(const HeadValues& logits, int sample, const HeadValues& references, HeadValues& slopes) const override;

 private:
  int output_;
};

double log_sum_exp(const HeadValues& logits, int sample);

}  // namespace tfgatenet
