#include "matrix/neighbours.h"

#include <Rcpp.h>

#include "matrix/overlaps.h"

// `points` and `sketch` have a column for each point, and so have the matrices `point` and `distance` of the result.
// [[Rcpp::export(rng = false)]]
Rcpp::List nearest_columns(const Rcpp::NumericMatrix& points, const Rcpp::NumericMatrix& sketch, int wanted) {
  const std::vector<tfgatenet::Neighbour> found =
      tfgatenet::nearest_neighbours({points.begin(), points.ncol(), points.nrow()},
                                    {sketch.begin(), sketch.ncol(), sketch.nrow()}, wanted, Rcpp::checkUserInterrupt);
  Rcpp::IntegerMatrix point(wanted, points.ncol());
  Rcpp::NumericMatrix distance(wanted, points.ncol());
  std::transform(found.begin(), found.end(), point.begin(), [](const auto& it) { return it.point + 1; });
  std::transform(found.begin(), found.end(), distance.begin(), [](const auto& it) { return it.distance; });
  return Rcpp::List::create(Rcpp::Named("point") = point, Rcpp::Named("distance") = distance);
}

// A row for each pair of a set of `first` and one of `second`: their positions, how many items they share, and the
// weight of those. Each is a list of `items`, which count from 1, and the `least` that another set must share.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix overlaps_of_sets(const Rcpp::List& first, const Rcpp::List& second, std::vector<double> weights) {
  const auto as_sets = [](const Rcpp::List& sets) -> tfgatenet::Sets { return {sets["items"], sets["least"]}; };
  weights.insert(weights.begin(), 0);
  const std::vector<tfgatenet::Overlap> found =
      tfgatenet::overlapping_sets(as_sets(first), as_sets(second), weights, Rcpp::checkUserInterrupt);
  Rcpp::NumericMatrix table(static_cast<int>(found.size()), 4);
  for (int row = 0; row < table.nrow(); ++row) {
    const tfgatenet::Overlap& it = found[row];
    table.row(row) = Rcpp::NumericVector::create(it.first + 1, it.second + 1, it.shared, it.weight);
  }
  return table;
}
