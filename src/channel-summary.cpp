#include <Rcpp.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <vector>

namespace {

struct Cell {
  double value;
  int sample;
};

using CellIterator = std::vector<Cell>::iterator;

// The measured cells that are not 0 of the samples that have a group, feature after feature.
class CellsByFeature {
 public:
  CellsByFeature(const Rcpp::List& channel, const Rcpp::IntegerVector& group, int features) : start_(features + 1) {
    const Rcpp::IntegerVector sample = channel["sample"];
    const Rcpp::IntegerVector feature = channel["feature"];
    const Rcpp::NumericVector value = channel["value"];
    const R_xlen_t size = value.size();
    const auto counts = [&](R_xlen_t k) {
      return group[sample[k] - 1] > 0 && std::isfinite(value[k]) && value[k] != 0;
    };
    for (R_xlen_t k = 0; k < size; ++k) {
      start_[feature[k]] += counts(k) ? 1 : 0;
    }
    std::partial_sum(start_.begin(), start_.end(), start_.begin());
    cells_.resize(start_.back());
    std::vector<std::ptrdiff_t> next = start_;
    for (R_xlen_t k = 0; k < size; ++k) {
      if (counts(k)) {
        cells_[next[feature[k] - 1]++] = {value[k], sample[k] - 1};
      }
    }
  }

  CellIterator begin(int feature) { return cells_.begin() + start_[feature]; }
  CellIterator end(int feature) { return begin(feature + 1); }

 private:
  std::vector<std::ptrdiff_t> start_;
  std::vector<Cell> cells_;
};

bool by_value(const Cell& a, const Cell& b) { return a.value < b.value; }

}  // namespace

// `group` is each sample's group, from 1 to `groups`, or 0 to leave it out. Returns
//   rank_sum  features by groups: the sum of the samples' mid-ranks less that of 0, as a share of the samples.
//             An NA ranks as 0.
//   count, total, distance  for each sample: its cells that are neither 0 nor NA, their sum, and the sum of their
//             distances from their features' medians, in quantiles.
// [[Rcpp::export(rng = false)]]
Rcpp::List summarise_channel(const Rcpp::List& channel, const Rcpp::IntegerVector& group, int groups, int features) {
  CellsByFeature cells(channel, group, features);
  const auto samples = static_cast<double>(std::count_if(group.begin(), group.end(), [](int g) { return g > 0; }));
  Rcpp::NumericMatrix rank_sum(features, groups);
  Rcpp::IntegerVector count(group.size());
  Rcpp::NumericVector total(group.size());
  Rcpp::NumericVector distance(group.size());
  for (int feature = 0; feature < features; ++feature) {
    const auto first = cells.begin(feature);
    const auto last = cells.end(feature);
    if (!std::is_sorted(first, last, by_value)) {
      std::sort(first, last, by_value);
    }
    const auto found = static_cast<double>(last - first);
    const auto negative = static_cast<double>(std::lower_bound(first, last, Cell{0, 0}, by_value) - first);
    for (auto cell = first; cell != last;) {
      const auto tie_end = std::find_if(cell, last, [&](const Cell& other) { return by_value(*cell, other); });
      const double middle = static_cast<double>((cell - first) + (tie_end - first)) / 2;
      const double above_zero = middle - negative + std::copysign((samples - found) / 2, cell->value);
      for (; cell != tie_end; ++cell) {
        rank_sum(feature, group[cell->sample] - 1) += above_zero / samples;
        count[cell->sample] += 1;
        total[cell->sample] += cell->value;
        distance[cell->sample] += std::abs(middle / found - 0.5);
      }
    }
  }
  return Rcpp::List::create(Rcpp::Named("rank_sum") = rank_sum, Rcpp::Named("count") = count,
                            Rcpp::Named("total") = total, Rcpp::Named("distance") = distance);
}
