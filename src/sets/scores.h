// The features' scores under a null model, and their covariances. The features are never made dense.
#pragma once

#include <Eigen/Core>
#include <vector>

#include "sets/tails.h"

namespace tfgatenet {

// Rows by features, column after column. Column j has the cells from `start[j]` to `start[j + 1]`, in the rows `row`.
// A dense matrix has neither.
struct FeatureColumns {
  const double* value;
  const int* row;
  const int* start;
  int rows;
  int columns;
};

struct NullModel {
  Eigen::VectorXd residual;
  ResidualLaw law;
  Eigen::VectorXi stratum;  // from 0
  // The covariates, centred in each stratum and orthonormal, with the residuals' variances as weights.
  Eigen::MatrixXd basis;
};

// A feature's "profile" is what is left of it beside the strata and covariates.
class Scores {
 public:
  Scores(const FeatureColumns& x, NullModel null);

  const NullModel& null() const { return null_; }
  int columns() const { return x_.columns; }
  double score(int column) const { return score_[column]; }
  // 0 for a feature that the null model explains.
  double variance(int column) const { return variance_[column]; }

  // Of the sum of `columns`, each times its coefficient. Of a sparse matrix, where neither may be negative, it takes
  // the maximum: one alteration hits a pathway, and a hypermutated tumour counts once. But where most rows are hit, the
  // maximum would say little more than the burden.
  Eigen::VectorXd profile(const std::vector<int>& columns, const std::vector<double>& coefficients) const;
  double covariance(int column, const Eigen::VectorXd& profile) const;
  Eigen::MatrixXd covariance(const std::vector<int>& columns) const;

 private:
  template <typename Visit>
  void for_cells(int column, const Visit& visit) const;
  Eigen::Map<const Eigen::VectorXd> dense(int column) const;
  void centre(Eigen::VectorXd& values) const;

  FeatureColumns x_;
  NullModel null_;
  Eigen::VectorXd stratum_weight_;
  Eigen::MatrixXd loadings_;  // covariates by features
  Eigen::VectorXd score_;
  Eigen::VectorXd variance_;
};

}  // namespace tfgatenet
