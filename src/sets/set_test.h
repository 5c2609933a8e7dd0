// The test of a set beyond any one of its members.
#pragma once

#include <Eigen/Core>
#include <vector>

#include "sets/scores.h"

namespace tfgatenet {

// What is known of each feature. A gene has a feature in each assay, and they are one `member`.
struct FeatureEvidence {
  Eigen::VectorXd z;
  Eigen::VectorXd weight;  // of z in a sum; it must not depend on the outcome
  Eigen::VectorXi member;
  Eigen::VectorXi assay;    // from 0
  Eigen::VectorXi in_null;  // 1 for a term of the null model, whose z is independent of all others
  double rare_below;        // a feature of less weight is far from normal, and is left out of the sum of squares
};

// How the level is shared between a shift of the members one way, shifts either way, and one further member.
struct Shares {
  double sum;
  double squares;
  double single;
};

struct SetResult {
  double p = 1;
  int lead = -1;  // a member
  double lead_share = 0;
  // Without the lead: the deviate of the strongest sum, its assay or -1 for all, and whether it tells most.
  double sum_z = 0;
  int assay = -1;
  bool one_way = false;
};

// The null hypothesis is that at most one member is related to the outcome, so the p-value is the largest of those
// without a member, both ignoring that member and adjusting for it.
SetResult test_set(const Scores& scores, const FeatureEvidence& features, const std::vector<int>& columns,
                   const Shares& shares);

}  // namespace tfgatenet
