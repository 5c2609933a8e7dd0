#include <algorithm>
#include <vector>

#include "convert.h"
#include "core/metrics.h"

// Metrics in columns. The first row is for the samples as they are, and the others for resamples of the `patients`.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix resampled_metrics(const std::vector<double>& probabilities, const std::vector<int>& labels,
                                      SEXP patients, double threshold, int resamples, int seed) {
  using namespace tfgatenet;
  const Ranking ranking(probabilities, labels, as_indices(patients), threshold);
  Random random(seed, Stream::resampling);
  Rcpp::NumericMatrix result(resamples + 1, Metric::count);
  for (int i = 0; i <= resamples; ++i) {
    const Metrics metrics = i == 0 ? ranking.metrics() : ranking.resampled_metrics(random);
    std::copy(metrics.begin(), metrics.end(), result.row(i).begin());
    if (i % 64 == 0) {
      Rcpp::checkUserInterrupt();
    }
  }
  Rcpp::colnames(result) = Rcpp::CharacterVector(kMetricNames.begin(), kMetricNames.end());
  return result;
}
