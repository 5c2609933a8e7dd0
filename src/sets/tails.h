// Tail probabilities of score statistics, by saddlepoint approximation.
#pragma once

#include <Eigen/Core>

namespace tfgatenet {

// The distribution of each row's residual under the null model: column i lists its `values`, of mean 0, and their
// `chances`.
struct ResidualLaw {
  Eigen::MatrixXd values;
  Eigen::MatrixXd chances;
  Eigen::VectorXd variance;
  Eigen::VectorXd reach;  // the largest absolute value

  ResidualLaw(Eigen::MatrixXd values, Eigen::MatrixXd chances);
};

// The normal deviate with the tail that `score` has as a draw of sum(x * residual) plus normal noise of variance
// `noise`. Rare carriers and rare events skew that sum.
double normal_deviate(double score, const Eigen::VectorXd& x, double noise, const ResidualLaw& law);

// The chance that normal variables with this covariance have a sum of squares above `observed`.
double squares_p(double observed, const Eigen::MatrixXd& covariance);

double two_sided_p(double z);

// Liu and Xie's (2020) Cauchy combination, which holds its level in the tail whatever the tests' correlation.
class Combination {
 public:
  void add(double p, double weight);
  double p() const;

 private:
  double total_ = 0;
  double weight_ = 0;
};

}  // namespace tfgatenet
