#include "sets/scores.h"

#include <algorithm>
#include <cstddef>
#include <utility>

namespace tfgatenet {

using Eigen::MatrixXd;
using Eigen::VectorXd;

template <typename Visit>
void Scores::for_cells(int column, const Visit& visit) const {
  if (x_.start == nullptr) {
    const auto values = dense(column);
    for (int row = 0; row < x_.rows; ++row) {
      visit(row, values[row]);
    }
  } else {
    for (int cell = x_.start[column]; cell < x_.start[column + 1]; ++cell) {
      visit(x_.row[cell], x_.value[cell]);
    }
  }
}

Eigen::Map<const VectorXd> Scores::dense(int column) const {
  return {x_.value + static_cast<std::ptrdiff_t>(column) * x_.rows, x_.rows};
}

Scores::Scores(const FeatureColumns& x, NullModel null)
    : x_(x),
      null_(std::move(null)),
      stratum_weight_(VectorXd::Constant(null_.stratum.maxCoeff() + 1, 1e-300)),
      loadings_(MatrixXd::Zero(null_.basis.cols(), x.columns)),
      score_(VectorXd::Zero(x.columns)),
      variance_(x.columns) {
  const VectorXd& weight = null_.law.variance;
  for (int row = 0; row < x_.rows; ++row) {
    stratum_weight_[null_.stratum[row]] += weight[row];
  }
  const MatrixXd weighted = (weight.asDiagonal() * null_.basis).transpose();
  const double least = 1e-6 * weight.maxCoeff();
  VectorXd sums = VectorXd::Zero(stratum_weight_.size());
  for (int column = 0; column < x_.columns; ++column) {
    double squares = 0;
    for_cells(column, [&](int row, double value) {
      score_[column] += value * null_.residual[row];
      squares += value * value * weight[row];
      sums[null_.stratum[row]] += value * weight[row];
      loadings_.col(column) += value * weighted.col(row);
    });
    double left = squares - loadings_.col(column).squaredNorm();
    for_cells(column, [&](int row, double /*value*/) {
      const double sum = std::exchange(sums[null_.stratum[row]], 0.0);
      left -= sum * sum / stratum_weight_[null_.stratum[row]];
    });
    variance_[column] = left > 1e-7 * squares + least ? left : 0;
  }
}

void Scores::centre(VectorXd& values) const {
  VectorXd means = VectorXd::Zero(stratum_weight_.size());
  for (int row = 0; row < x_.rows; ++row) {
    means[null_.stratum[row]] += values[row] * null_.law.variance[row];
  }
  means.array() /= stratum_weight_.array();
  for (int row = 0; row < x_.rows; ++row) {
    values[row] -= means[null_.stratum[row]];
  }
}

VectorXd Scores::profile(const std::vector<int>& columns, const std::vector<double>& coefficients) const {
  VectorXd joined = VectorXd::Zero(x_.rows);
  VectorXd largest = joined;
  for (std::size_t k = 0; k < columns.size(); ++k) {
    const double coefficient = coefficients[k];
    if (x_.start == nullptr) {
      joined += coefficient * dense(columns[k]);
    } else {
      for_cells(columns[k], [&](int row, double value) {
        joined[row] += coefficient * value;
        largest[row] = std::max(largest[row], coefficient * value);
      });
    }
  }
  if (x_.start != nullptr && 2 * (largest.array() > 0).count() < x_.rows) {
    joined = largest;
  }
  centre(joined);
  if (columns.size() == 1) {
    return joined - null_.basis * (coefficients[0] * loadings_.col(columns[0]));
  }
  return joined - null_.basis * (null_.basis.transpose() * joined.cwiseProduct(null_.law.variance));
}

double Scores::covariance(int column, const VectorXd& profile) const {
  double sum = 0;
  for_cells(column, [&](int row, double value) { sum += value * null_.law.variance[row] * profile[row]; });
  return sum;
}

MatrixXd Scores::covariance(const std::vector<int>& columns) const {
  const auto size = static_cast<Eigen::Index>(columns.size());
  const VectorXd& weight = null_.law.variance;
  MatrixXd result = MatrixXd::Zero(size, size);
  MatrixXd loadings(loadings_.rows(), size);
  for (Eigen::Index a = 0; a < size; ++a) {
    loadings.col(a) = loadings_.col(columns[a]);
  }
  if (loadings.size() > 0) {
    result.selfadjointView<Eigen::Lower>().rankUpdate(loadings.transpose(), -1);
  }

  if (x_.start == nullptr) {
    const VectorXd root = weight.cwiseSqrt();
    MatrixXd block(x_.rows, size);
    for (Eigen::Index a = 0; a < size; ++a) {
      VectorXd values = dense(columns[a]);
      centre(values);
      block.col(a) = values.cwiseProduct(root);
    }
    result.selfadjointView<Eigen::Lower>().rankUpdate(block.transpose());
    return result.selfadjointView<Eigen::Lower>();
  }

  VectorXd values = VectorXd::Zero(x_.rows);
  VectorXd means = VectorXd::Zero(stratum_weight_.size());
  for (Eigen::Index a = 0; a < size; ++a) {
    for_cells(columns[a], [&](int row, double value) {
      values[row] = value;
      means[null_.stratum[row]] += value * weight[row] / stratum_weight_[null_.stratum[row]];
    });
    for (Eigen::Index b = a; b < size; ++b) {
      double sum = 0;
      for_cells(columns[b],
                [&](int row, double value) { sum += value * weight[row] * (values[row] - means[null_.stratum[row]]); });
      result(b, a) += sum;
    }
    for_cells(columns[a], [&](int row, double /*value*/) { values[row] = means[null_.stratum[row]] = 0; });
  }
  return result.selfadjointView<Eigen::Lower>();
}

}  // namespace tfgatenet
