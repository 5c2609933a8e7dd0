#include "core/metrics.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace tfgatenet {
namespace {

struct Counts {
  double cases = 0;
  double controls = 0;

  double total() const { return cases + controls; }
};

// Fenwick's tree of weights by rank. Ranks count from 1.
class RankWeights {
 public:
  explicit RankWeights(int ranks) : sums_(ranks + 1) {}

  void add(int rank, double weight) {
    for (; rank < static_cast<int>(sums_.size()); rank += rank & -rank) {
      sums_[rank] += weight;
    }
  }

  double up_to(int rank) const {
    double sum = 0;
    for (; rank > 0; rank -= rank & -rank) {
      sum += sums_[rank];
    }
    return sum;
  }

 private:
  std::vector<double> sums_;
};

}  // namespace

Ranking::Ranking(const std::vector<double>& probabilities, const std::vector<int>& labels,
                 const std::vector<int>& folds, double threshold)
    : threshold_(threshold) {
  if (labels.size() != probabilities.size() || (!folds.empty() && folds.size() != labels.size())) {
    throw std::invalid_argument("Probabilities, labels and folds differ in length.");
  }
  cases_.reserve(labels.size());
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (std::isnan(probabilities[i])) {
      throw std::invalid_argument("A probability is missing.");
    }
    cases_.push_back({probabilities[i], labels[i], folds.empty() ? 0 : folds[i], i});
  }
  const auto before = [](const Case& a, const Case& b) {
    return a.fold != b.fold ? a.fold < b.fold : a.probability > b.probability;
  };
  if (!std::is_sorted(cases_.begin(), cases_.end(), before)) {
    std::sort(cases_.begin(), cases_.end(), before);
  }
  for (std::size_t end = 1; end <= cases_.size(); ++end) {
    if (end == cases_.size() || cases_[end].fold != cases_[end - 1].fold) {
      fold_ends_.push_back(end);
    }
  }
}

Sums Ranking::sums(const double* weights) const {
  Sums sums{};
  std::size_t first = 0;
  for (const std::size_t last : fold_ends_) {
    add_fold(first, last, weights, sums);
    first = last;
  }
  return sums;
}

double Ranking::average_precision() const {
  const Sums all = sums(std::vector<double>(cases_.size(), 1).data());
  return all[Sum::precision] / all[Sum::ranked_cases];
}

void Ranking::add_fold(std::size_t first, std::size_t last, const double* weights, Sums& sums) const {
  Counts seen;
  Counts called;
  double top_cases = 0;
  double share = 0;  // Of cases among those seen.
  double concordant = 0;
  double precision = 0;
  double precision_above = 0;
  double squared_error = 0;
  for (std::size_t i = first; i < last;) {
    const double probability = cases_[i].probability;
    Counts tied;
    for (; i < last && cases_[i].probability == probability; ++i) {
      const double weight = weights[cases_[i].sample];
      tied.cases += weight * cases_[i].label;
      tied.controls += weight * (1 - cases_[i].label);
    }
    concordant += tied.controls * (seen.cases + tied.cases / 2);
    top_cases = seen.total() > 0 ? top_cases : tied.cases;
    precision_above += tied.cases * share;
    seen = {seen.cases + tied.cases, seen.controls + tied.controls};
    share = seen.cases / seen.total();
    precision += tied.cases * share;
    squared_error += tied.cases * (1 - probability) * (1 - probability) + tied.controls * probability * probability;
    if (probability >= threshold_) {
      called = seen;
    }
  }
  sums[Sum::cases] += seen.cases;
  sums[Sum::controls] += seen.controls;
  sums[Sum::called_cases] += called.cases;
  sums[Sum::called_controls] += called.controls;
  sums[Sum::squared_error] += squared_error;
  if (seen.cases > 0 && seen.controls > 0) {
    // Pairs grow as the square of a fold's size, and what they tell only as its size.
    const auto size = static_cast<double>(last - first);
    sums[Sum::concordant] += concordant / size;
    sums[Sum::pairs] += seen.cases * seen.controls / size;
    sums[Sum::covariance] += (called.cases * seen.controls - called.controls * seen.cases) / size;
    sums[Sum::call_variance] += called.total() * (seen.total() - called.total()) / size;
    sums[Sum::ranked_cases] += seen.cases;
    sums[Sum::precision] += precision;
    sums[Sum::precision_above] += precision_above + top_cases * share;
  }
}

Concordance concordance(const std::vector<Followed>& samples, const double* weights) {
  const auto ranks = static_cast<int>(samples.size());
  RankWeights outlived(ranks);
  Concordance sums;
  auto added = samples.begin();
  for (const Followed& sample : samples) {
    if (!sample.event) {
      continue;
    }
    // Two events at one time make no pair.
    for (; added->time > sample.time || !added->event; ++added) {
      outlived.add(added->rank, weights[added->row]);
    }
    sums.concordant += weights[sample.row] * (outlived.up_to(sample.rank - 1) + outlived.up_to(sample.rank)) / 2;
    sums.pairs += weights[sample.row] * outlived.up_to(ranks);
  }
  return sums;
}

}  // namespace tfgatenet
