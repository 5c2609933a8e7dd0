// R's side of src/matrix, whose headers say what these do. A `channel` has a `sample`, `feature` and `value` by cell.
#include <Rcpp/Lightest>
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "matrix/cells.h"
#include "matrix/channel_summary.h"
#include "matrix/dense.h"

namespace matrix = tfgatenet::matrix;

namespace {

matrix::Dense as_dense(const Rcpp::NumericMatrix& x) { return {x.begin(), x.nrow(), x.ncol()}; }

// It holds the vectors, which may be converted copies, for as long as their cells are read.
class Channel {
 public:
  explicit Channel(const Rcpp::List& channel)
      : samples_(channel["sample"]), features_(channel["feature"]), values_(channel["value"]) {
    if (samples_.size() != values_.size() || features_.size() != values_.size()) {
      Rcpp::stop("Every cell needs a row and a column.");
    }
  }

  [[nodiscard]] matrix::Cells cells() const {
    return {samples_.begin(), features_.begin(), values_.begin(), static_cast<std::size_t>(values_.size())};
  }

 private:
  Rcpp::IntegerVector samples_;
  Rcpp::IntegerVector features_;
  Rcpp::NumericVector values_;
};

// Makes `result` a list of the cells' `i`, `j` and `x`.
matrix::MakeRoom room_in(Rcpp::List& result) {
  return [&result](std::size_t size) {
    Rcpp::IntegerVector rows = Rcpp::no_init(static_cast<R_xlen_t>(size));
    Rcpp::IntegerVector columns = Rcpp::no_init(static_cast<R_xlen_t>(size));
    Rcpp::NumericVector values = Rcpp::no_init(static_cast<R_xlen_t>(size));
    result = Rcpp::List::create(Rcpp::Named("i") = rows, Rcpp::Named("j") = columns, Rcpp::Named("x") = values);
    return matrix::CellWriter{rows.begin(), columns.begin(), values.begin()};
  };
}

}  // namespace

// [[Rcpp::export(rng = false)]]
std::vector<int> count_numbers(const Rcpp::NumericMatrix& x) { return matrix::count_numbers(as_dense(x)); }

// The position of the first value that is neither NA nor a number from `least` up and below infinity, or 0.
// [[Rcpp::export(rng = false)]]
double first_invalid(const Rcpp::NumericVector& values, double least) {
  const double* const found = std::find_if(values.begin(), values.end(), [least](double value) {
    return std::isnan(value) ? R_IsNA(value) == 0 : value < least || value == HUGE_VAL;
  });
  return found == values.end() ? 0 : static_cast<double>(found - values.begin() + 1);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List nonzero_cells(const Rcpp::NumericMatrix& x, const std::vector<int>& rows, const std::vector<int>& columns) {
  Rcpp::List result;
  matrix::nonzero_cells(as_dense(x), rows, columns, room_in(result));
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List renumber_cells(const Rcpp::List& channel, const std::vector<int>& rows, const std::vector<int>& columns) {
  Rcpp::List result;
  matrix::renumber_cells(Channel(channel).cells(), rows, columns, room_in(result));
  return result;
}

// [[Rcpp::export(rng = false)]]
std::vector<double> row_medians(const Rcpp::NumericMatrix& x) { return matrix::row_medians(as_dense(x), NA_REAL); }

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix columns_as_rows(const Rcpp::NumericMatrix& x, const std::vector<int>& columns) {
  Rcpp::NumericMatrix result = Rcpp::no_init(static_cast<int>(columns.size()), x.nrow());
  matrix::columns_as_rows(as_dense(x), columns, result.begin());
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List summarise_channel(const Rcpp::List& channel, const std::vector<int>& group, int groups, int features) {
  const matrix::ChannelSummary summary = matrix::summarise_channel(Channel(channel).cells(), group, groups, features);
  return Rcpp::List::create(Rcpp::Named("rank_sum") = Rcpp::NumericMatrix(features, groups, summary.rank_sum.begin()),
                            Rcpp::Named("count") = summary.count, Rcpp::Named("total") = summary.total,
                            Rcpp::Named("distance") = summary.distance);
}
