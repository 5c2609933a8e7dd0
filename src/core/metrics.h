#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace tfgatenet {

// The weighted sums from which every metric of two classes follows. From `concordant` on, they compare samples, and
// do so only within a fold.
struct Sum {
  enum {
    cases,
    controls,
    called_cases,
    called_controls,
    squared_error,
    concordant,
    pairs,
    covariance,       // Of the call and the class, on the scale of `pairs`.
    call_variance,    // Likewise.
    ranked_cases,     // Those of the folds that have both classes.
    precision,        // At each of those cases.
    precision_above,  // The same without the case itself, which flatters it.
    count
  };
};

constexpr std::array<const char*, Sum::count> kSumNames{
    "cases", "controls",   "called_cases",  "called_controls", "squared_error", "concordant",
    "pairs", "covariance", "call_variance", "ranked_cases",    "precision",     "precision_above"};

using Sums = std::array<double, Sum::count>;

// Probabilities and their 0/1 labels, sorted once so that each weighting is one pass.
class Ranking {
 public:
  // With no `folds`, all samples form one.
  Ranking(const std::vector<double>& probabilities, const std::vector<int>& labels, const std::vector<int>& folds = {},
          double threshold = 0.5);

  // `weights` has a positive number for each sample, in the order in which they were given.
  Sums sums(const double* weights) const;

  // NaN for one class.
  double average_precision() const;

 private:
  struct Case {
    double probability;
    int label;
    int fold;
    std::size_t sample;
  };

  void add_fold(std::size_t first, std::size_t last, const double* weights, Sums& sums) const;

  std::vector<Case> cases_;  // Fold by fold, from the highest probability down.
  std::vector<std::size_t> fold_ends_;
  double threshold_;
};

struct Followed {
  int row;   // Among the weights.
  int rank;  // Of the predicted risk, from 1 to at most the number of samples.
  double time;
  bool event;
};

struct Concordance {
  double concordant = 0;
  double pairs = 0;
};

// The sums of Harrell's C. The `samples` come latest first, and within a time the censored first.
Concordance concordance(const std::vector<Followed>& samples, const double* weights);

}  // namespace tfgatenet
