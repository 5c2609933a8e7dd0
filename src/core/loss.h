#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

#include "core/batch.h"

namespace tfgatenet {

// A number for each head and each sample of a batch: the logits, or the gradient at them.
class HeadValues {
 public:
  // All zeros. Each head's samples are contiguous, and padded to whole tiles.
  void reset(int heads, int samples) {
    heads_ = heads;
    samples_ = samples;
    stride_ = static_cast<std::size_t>(samples + kTileSamples - 1) / kTileSamples * kTileSamples;
    values_.assign(stride_ * heads, 0);
  }

  int heads() const { return heads_; }
  int samples() const { return samples_; }
  float* head(int index) { return values_.data() + stride_ * index; }
  const float* head(int index) const { return values_.data() + stride_ * index; }

 private:
  int heads_ = 0;
  int samples_ = 0;
  std::size_t stride_ = 0;
  std::vector<float> values_;
};

enum class LossKind { binary, multiclass, squared, cox };

// What a loss knows of one input row, for an engine that works the loss out on its own device.
struct Outcome {
  double target = 0;  // The label, value or time.
  float weight = 1;   // Of its class; for Cox, 1 for an event and 0 for a censored time.
};

// All that training knows of the outcome. `rows` gives the input row of each sample of `logits`.
class Loss {
 public:
  virtual ~Loss() = default;

  virtual LossKind kind() const = 0;
  virtual Outcome outcome(int row) const = 0;

  // The mean loss of a sample, and its gradient.
  virtual double evaluate(const int* rows, const HeadValues& logits, HeadValues& gradient) const = 0;

  // What early stopping may follow in place of the loss. Higher is better; NaN if there is none.
  virtual double score(const int* /*rows*/, const HeadValues& /*logits*/) const { return NAN; }
};

// Cross-entropy, weighted by head and by class. The score is the average precision.
class BinaryLoss final : public Loss {
 public:
  // `labels` has a 0 or 1 for each input row. If `balanced`, both classes of the rows `train` weigh the same.
  BinaryLoss(std::vector<int> labels, const std::vector<int>& train, std::vector<float> head_weights,
             bool balanced = true);

  LossKind kind() const override { return LossKind::binary; }
  Outcome outcome(int row) const override { return labels_[row] == 1 ? Outcome{1, positive_weight_} : Outcome{}; }
  double evaluate(const int* rows, const HeadValues& logits, HeadValues& gradient) const override;
  double score(const int* rows, const HeadValues& logits) const override;

 private:
  std::vector<int> labels_;
  std::vector<float> head_weights_;
  float positive_weight_ = 1;
};

// For each sample, the mean of its heads' probabilities.
std::vector<double> mean_probabilities(const HeadValues& logits);

}  // namespace tfgatenet
