#include "matrix/neighbours.h"

#include <Rcpp.h>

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
