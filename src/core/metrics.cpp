#include "core/metrics.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

namespace tfgatenet {
namespace {

double ratio(double part, double whole) { return whole > 0 ? part / whole : std::numeric_limits<double>::quiet_NaN(); }

struct Counts {
  double positives = 0;
  double negatives = 0;
};

void add_threshold_metrics(const Counts& called, const Counts& all, Metrics& metrics) {
  const double tp = called.positives;
  const double fp = called.negatives;
  const double fn = all.positives - tp;
  const double tn = all.negatives - fp;
  const bool both = all.positives > 0 && all.negatives > 0;
  metrics[Metric::accuracy] = ratio(tp + tn, all.positives + all.negatives);
  metrics[Metric::recall] = ratio(tp, all.positives);
  metrics[Metric::specificity] = ratio(tn, all.negatives);
  metrics[Metric::balanced_accuracy] = (metrics[Metric::recall] + metrics[Metric::specificity]) / 2;
  metrics[Metric::precision] = ratio(tp, both ? tp + fp : 0);
  metrics[Metric::f1] = ratio(2 * tp, both ? 2 * tp + fp + fn : 0);
  // Calling every sample the same has the limit 0.
  const double spread = std::sqrt((tp + fp) * (tn + fn) * all.positives * all.negatives);
  metrics[Metric::mcc] = both && spread == 0 ? 0 : ratio(tp * tn - fp * fn, spread);
}

}  // namespace

Ranking::Ranking(const std::vector<double>& probabilities, const std::vector<int>& labels,
                 const std::vector<int>& groups, double threshold)
    : threshold_(threshold) {
  if (labels.size() != probabilities.size() || (!groups.empty() && groups.size() != labels.size())) {
    throw std::invalid_argument("Probabilities, labels and groups differ in length.");
  }
  for (std::size_t i = 0; i < labels.size(); ++i) {
    cases_.push_back({probabilities[i], labels[i], groups.empty() ? 0 : groups[i]});
    if (std::isnan(probabilities[i]) || cases_.back().group < 0) {
      throw std::invalid_argument("A probability or a group is missing.");
    }
    groups_ = std::max(groups_, cases_.back().group + 1);
  }
  std::sort(cases_.begin(), cases_.end(), [](const Case& a, const Case& b) { return a.probability > b.probability; });
}

Metrics Ranking::metrics() const { return weighted_metrics(std::vector<int>(groups_, 1)); }

Metrics Ranking::resampled_metrics(Random& random) const {
  std::vector<int> drawn(groups_);
  for (int i = 0; i < groups_; ++i) {
    ++drawn[random.below(groups_)];
  }
  return weighted_metrics(drawn);
}

Metrics Ranking::weighted_metrics(const std::vector<int>& group_weights) const {
  Counts seen;
  Counts called;
  double concordant = 0;
  double precision_sum = 0;
  double squared_error = 0;
  for (std::size_t i = 0; i < cases_.size();) {
    const double probability = cases_[i].probability;
    Counts tied;
    for (; i < cases_.size() && cases_[i].probability == probability; ++i) {
      const int weight = group_weights[cases_[i].group];
      tied.positives += weight * cases_[i].label;
      tied.negatives += weight * (1 - cases_[i].label);
    }
    concordant += tied.negatives * (seen.positives + tied.positives / 2);
    seen = {seen.positives + tied.positives, seen.negatives + tied.negatives};
    precision_sum += tied.positives * seen.positives / std::max(1.0, seen.positives + seen.negatives);
    squared_error +=
        tied.positives * (1 - probability) * (1 - probability) + tied.negatives * probability * probability;
    if (probability >= threshold_) {
      called = seen;
    }
  }
  Metrics metrics{};
  metrics[Metric::auroc] = ratio(concordant, seen.positives * seen.negatives);
  metrics[Metric::auprc] = ratio(precision_sum, seen.negatives > 0 ? seen.positives : 0);
  metrics[Metric::brier] = ratio(squared_error, seen.positives + seen.negatives);
  add_threshold_metrics(called, seen, metrics);
  return metrics;
}

}  // namespace tfgatenet
