#include <Rcpp.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <vector>

namespace {

// R's vectors for a known number of cells, filled in order.
class Cells {
 public:
  explicit Cells(R_xlen_t size)
      : rows_(Rcpp::no_init(size)), columns_(Rcpp::no_init(size)), values_(Rcpp::no_init(size)) {}

  void add(int row, int column, double value) {
    *row_++ = row;
    *column_++ = column;
    *value_++ = value;
  }

  [[nodiscard]] Rcpp::List as_list() const {
    return Rcpp::List::create(Rcpp::Named("i") = rows_, Rcpp::Named("j") = columns_, Rcpp::Named("x") = values_);
  }

 private:
  Rcpp::IntegerVector rows_;
  Rcpp::IntegerVector columns_;
  Rcpp::NumericVector values_;
  int* row_ = rows_.begin();
  int* column_ = columns_.begin();
  double* value_ = values_.begin();
};

}  // namespace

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

// The position of the first value that is neither NA nor a number from `least` up and below infinity, or 0.
// [[Rcpp::export(rng = false)]]
double first_invalid(const Rcpp::NumericVector& values, double least) {
  const double* const found = std::find_if(values.begin(), values.end(), [least](double value) {
    return std::isnan(value) ? R_IsNA(value) == 0 : value < least || value == HUGE_VAL;
  });
  return found == values.end() ? 0 : static_cast<double>(found - values.begin() + 1);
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
  Cells cells(size);
  for (R_xlen_t k = 0; k < columns.size(); ++k) {
    const int column = columns[k];
    if (column == 0) {
      continue;
    }
    const double* cell = top(k);
    for (const int row : rows) {
      if (*cell != 0) {
        cells.add(row, column, *cell);
      }
      ++cell;
    }
  }
  return cells.as_list();
}

// A channel's cells, renumbered as by nonzero_cells(). Rows numbered 0 are left out too.
// [[Rcpp::export(rng = false)]]
Rcpp::List renumber_cells(const Rcpp::List& channel, const std::vector<int>& rows, const std::vector<int>& columns) {
  const Rcpp::IntegerVector samples = channel["sample"];
  const Rcpp::IntegerVector features = channel["feature"];
  const Rcpp::NumericVector values = channel["value"];
  const R_xlen_t count = values.size();
  if (samples.size() != count || features.size() != count) {
    Rcpp::stop("Every cell needs a row and a column.");
  }
  const auto row = [&rows, sample = samples.begin()](R_xlen_t k) { return rows.at(sample[k] - 1L); };
  const auto column = [&columns, feature = features.begin()](R_xlen_t k) { return columns.at(feature[k] - 1L); };
  R_xlen_t size = 0;
  for (R_xlen_t k = 0; k < count; ++k) {
    size += row(k) != 0 && column(k) != 0 ? 1 : 0;
  }
  Cells cells(size);
  const double* const value = values.begin();
  for (R_xlen_t k = 0; k < count; ++k) {
    if (row(k) != 0 && column(k) != 0) {
      cells.add(row(k), column(k), value[k]);
    }
  }
  return cells.as_list();
}

// The median of each row's cells that are not NA.
// [[Rcpp::export(rng = false)]]
std::vector<double> row_medians(const Rcpp::NumericMatrix& x) {
  std::vector<double> medians(x.nrow(), NA_REAL);
  std::vector<double> known;
  for (int row = 0; row < x.nrow(); ++row) {
    known.clear();
    const auto cells = x.row(row);
    std::copy_if(cells.begin(), cells.end(), std::back_inserter(known), [](double v) { return !std::isnan(v); });
    if (!known.empty()) {
      const auto upper = known.begin() + static_cast<std::ptrdiff_t>(known.size() / 2);
      std::nth_element(known.begin(), upper, known.end());
      medians[row] = known.size() % 2 == 1 ? *upper : (*std::max_element(known.begin(), upper) + *upper) / 2;
    }
  }
  return medians;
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
