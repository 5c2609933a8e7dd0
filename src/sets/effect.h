// A feature's coefficient, with the null model held as an offset.
#pragma once

#include <Eigen/Core>

namespace tfgatenet {

// A response of mean `fitted`: a Bernoulli variable if `bounded`, or else a count. `inflation` is n / (n - 1) for a row
// in a stratum of n, which for pairs gives the conditional estimate.
struct OffsetModel {
  Eigen::VectorXd fitted;
  Eigen::VectorXd inflation;
  bool bounded;
};

struct Effect {
  double estimate;
  double error;
};

// On the scale of log odds or log rates. A weak normal prior keeps it finite where all carriers are of one class.
Effect offset_effect(double score, const Eigen::VectorXd& profile, const OffsetModel& model);

}  // namespace tfgatenet
