#pragma once

#include <array>
#include <vector>

#include "core/random.h"

namespace tfgatenet {

struct Metric {
  enum { auroc, auprc, f1, accuracy, balanced_accuracy, mcc, precision, recall, specificity, brier, count };
};

constexpr std::array<const char*, Metric::count> kMetricNames{
    "auroc", "auprc", "f1", "accuracy", "balanced_accuracy", "mcc", "precision", "recall", "specificity", "brier"};

// NaN where a metric is not defined.
using Metrics = std::array<double, Metric::count>;

// Probabilities and their 0/1 labels, sorted once so that each resample is one pass.
class Ranking {
 public:
  // `groups` numbers each sample's patient from 0; with none, all samples form one group.
  Ranking(const std::vector<double>& probabilities, const std::vector<int>& labels, const std::vector<int>& groups = {},
          double threshold = 0.5);

  Metrics metrics() const;

  // The metrics of as many groups as there are, drawn with replacement.
  Metrics resampled_metrics(Random& random) const;

 private:
  struct Case {
    double probability;
    int label;
    int group;
  };

  Metrics weighted_metrics(const std::vector<int>& group_weights) const;

  std::vector<Case> cases_;  // From the highest probability down.
  int groups_ = 1;
  double threshold_;
};

}  // namespace tfgatenet
