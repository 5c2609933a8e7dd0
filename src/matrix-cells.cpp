#include <Rcpp.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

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
// Columns numbered 0 are left out.
// [[Rcpp::export(rng = false)]]
Rcpp::List nonzero_cells(const Rcpp::NumericMatrix& x, const Rcpp::IntegerVector& rows,
                         const Rcpp::IntegerVector& columns) {
  if (rows.size() != x.nrow() || columns.size() != x.ncol()) {
    Rcpp::stop("Every row and column needs a number.");
  }
  const auto top = [&x](R_xlen_t column) { return x.begin() + column * x.nrow(); };
  R_xlen_t size = 0;
  for (R_xlen_t k = 0; k < columns.size(); ++k) {
    size += columns[k] == 0 ? 0 : std::count_if(top(k), top(k + 1), [](double value) { return value != 0; });
  }
  Rcpp::IntegerVector i = Rcpp::no_init(size);
  Rcpp::IntegerVector j = Rcpp::no_init(size);
  Rcpp::NumericVector values = Rcpp::no_init(size);
  int* next_i = i.begin();
  int* next_j = j.begin();
  double* next_value = values.begin();
  for (R_xlen_t k = 0; k < columns.size(); ++k) {
    const int column = columns[k];
    if (column == 0) {
      continue;
    }
    const double* cell = top(k);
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

// t(x[, columns]) in one pass, a block at a time so that both matrices stay in the cache.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix columns_as_rows(const Rcpp::NumericMatrix& x, const std::vector<int>& columns) {
  if (std::any_of(columns.begin(), columns.end(), [&x](int column) { return column < 1 || column > x.ncol(); })) {
    Rcpp::stop("A column is out of range.");
  }
  constexpr std::size_t block = 64;
  Rcpp::NumericMatrix result = Rcpp::no_init(static_cast<int>(columns.size()), x.nrow());
  for (std::size_t first = 0; first < columns.size(); first += block) {
    for (int row = 0; row < x.nrow(); ++row) {
      for (std::size_t k = first; k < std::min(columns.size(), first + block); ++k) {
        result(k, row) = x(row, columns[k] - 1);
      }
    }
  }
  return result;
}
