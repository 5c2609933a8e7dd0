#include <Rcpp.h>

#include <vector>

namespace {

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

// Harrell's C for each column of `weights`. Samples come latest first, and within a time the censored first.
// [[Rcpp::export(rng = false)]]
std::vector<double> concordance_by_column(const std::vector<int>& ranks, const std::vector<double>& times,
                                          const std::vector<int>& events, const Rcpp::IntegerMatrix& weights) {
  const int samples = weights.nrow();
  std::vector<double> result(weights.ncol());
  for (int column = 0; column < weights.ncol(); ++column) {
    RankWeights outlived(samples);
    double concordant = 0;
    double pairs = 0;
    int added = 0;
    for (int i = 0; i < samples; ++i) {
      if (events[i] == 0) {
        continue;
      }
      // Two events at one time make no pair.
      for (; times[added] > times[i] || events[added] == 0; ++added) {
        outlived.add(ranks[added], weights(added, column));
      }
      concordant += weights(i, column) * (outlived.up_to(ranks[i] - 1) + outlived.up_to(ranks[i])) / 2;
      pairs += weights(i, column) * outlived.up_to(samples);
    }
    result[column] = concordant / pairs;
  }
  return result;
}
