#include <Rcpp.h>

#include <algorithm>
#include <cmath>

// How many cells of each column are not NA.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector count_numbers(const Rcpp::NumericMatrix& x) {
  Rcpp::IntegerVector counts(x.ncol());
  const double* top = x.begin();
  for (int& count : counts) {
    count = static_cast<int>(std::count_if(top, top + x.nrow(), [](double value) { return !std::isnan(value); }));
    top += x.nrow();
  }
  return counts;
}

// The cells that are not 0, NA included, with their rows and columns numbered as `rows` and `columns` say.
// [[Rcpp::export(rng = false)]]
Rcpp::List nonzero_cells(const Rcpp::NumericMatrix& x, const Rcpp::IntegerVector& rows,
                         const Rcpp::IntegerVector& columns) {
  if (rows.size() != x.nrow() || columns.size() != x.ncol()) {
    Rcpp::stop("Every row and column needs a number.");
  }
  const R_xlen_t size = std::count_if(x.begin(), x.end(), [](double value) { return value != 0; });
  Rcpp::IntegerVector i = Rcpp::no_init(size);
  Rcpp::IntegerVector j = Rcpp::no_init(size);
  Rcpp::NumericVector values = Rcpp::no_init(size);
  int* next_i = i.begin();
  int* next_j = j.begin();
  double* next_value = values.begin();
  const double* cell = x.begin();
  for (const int column : columns) {
    for (const int row : rows) {
      if (*cell != 0) {
        *next_i++ = row;
        *next_j++ = column;
        *next_value++ = *cell;
      }
      ++cell;
    }
  }
  return Rcpp::List::create(Rcpp::Named("i") = i, Rcpp::Named("j") = j, Rcpp::Named("x") = values);
}
