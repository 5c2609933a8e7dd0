#include <Rcpp.h>

#include <algorithm>
#include <vector>

#include "core/metrics.h"
#include "core/random.h"

namespace {

const double* column_of(const Rcpp::NumericMatrix& weights, int column) {
  return weights.begin() + static_cast<R_xlen_t>(column) * weights.nrow();
}

}  // namespace

// Samples by resamples. In each resample a patient draws one of the `values`, for all their samples. `patients` count
// from 1.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix patient_weights(const std::vector<int>& patients, const std::vector<double>& values, int resamples,
                                    int seed) {
  tfgatenet::Random random(seed, tfgatenet::Stream::resampling);
  std::vector<double> drawn(*std::max_element(patients.begin(), patients.end()));
  Rcpp::NumericMatrix weights = Rcpp::no_init(static_cast<int>(patients.size()), resamples);
  double* next = weights.begin();
  for (int resample = 0; resample < resamples; ++resample) {
    std::generate(drawn.begin(), drawn.end(), [&] { return values[random.below(static_cast<int>(values.size()))]; });
    next = std::transform(patients.begin(), patients.end(), next, [&](int patient) { return drawn[patient - 1]; });
  }
  return weights;
}

// A row of sums for each column of `weights`.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix two_class_sums(const Rcpp::NumericMatrix& weights, const std::vector<double>& probabilities,
                                   const std::vector<int>& labels, const std::vector<int>& folds, double threshold) {
  using namespace tfgatenet;
  const Ranking ranking(probabilities, labels, folds, threshold);
  Rcpp::NumericMatrix result(weights.ncol(), Sum::count);
  for (int column = 0; column < weights.ncol(); ++column) {
    const Sums sums = ranking.sums(column_of(weights, column));
    std::copy(sums.begin(), sums.end(), result.row(column).begin());
  }
  Rcpp::colnames(result) = Rcpp::CharacterVector(kSumNames.begin(), kSumNames.end());
  return result;
}

// Likewise for Harrell's C. The other arguments are for these `rows` of the weights, in the order of concordance().
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix concordance_sums(const Rcpp::NumericMatrix& weights, const std::vector<int>& rows,
                                     const std::vector<int>& ranks, const std::vector<double>& times,
                                     const std::vector<int>& events) {
  std::vector<tfgatenet::Followed> samples(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    samples[i] = {rows[i] - 1, ranks[i], times[i], events[i] != 0};
  }
  Rcpp::NumericMatrix result(weights.ncol(), 2);
  for (int column = 0; column < weights.ncol(); ++column) {
    const tfgatenet::Concordance sums = tfgatenet::concordance(samples, column_of(weights, column));
    result(column, 0) = sums.concordant;
    result(column, 1) = sums.pairs;
  }
  Rcpp::colnames(result) = Rcpp::CharacterVector{"concordant", "pairs"};
  return result;
}
