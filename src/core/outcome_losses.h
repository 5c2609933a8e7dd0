#pragma once

// Losses for outcomes other than two classes. Each takes the summed heads of a graph, and a value for each input row.

#include <utility>
#include <vector>

#include "core/loss.h"

namespace tfgatenet {

// Cross-entropy of a softmax over the outputs. Labels count from 0.
class MulticlassLoss final : public Loss {
 public:
  MulticlassLoss(std::vector<int> labels, int classes);

  LossKind kind() const override { return LossKind::multiclass; }
  Outcome outcome(int row) const override { return {static_cast<double>(labels_[row])}; }
  double evaluate(const int* rows, const HeadValues& logits, HeadValues& gradient) const override;

 private:
  std::vector<int> labels_;
};

// Half the squared error.
class SquaredLoss final : public Loss {
 public:
  explicit SquaredLoss(std::vector<double> targets) : targets_(std::move(targets)) {}

  LossKind kind() const override { return LossKind::squared; }
  Outcome outcome(int row) const override { return {targets_[row]}; }
  double evaluate(const int* rows, const HeadValues& logits, HeadValues& gradient) const override;

 private:
  std::vector<double> targets_;
};

// Cox's negative log partial likelihood, with Efron's rule for ties. The risk sets are those within the batch.
class CoxLoss final : public Loss {
 public:
  CoxLoss(std::vector<double> times, std::vector<int> events);

  LossKind kind() const override { return LossKind::cox; }
  Outcome outcome(int row) const override { return {times_[row], static_cast<float>(events_[row])}; }
  double evaluate(const int* rows, const HeadValues& logits, HeadValues& gradient) const override;

 private:
  std::vector<double> times_;
  std::vector<int> events_;
};

}  // namespace tfgatenet
