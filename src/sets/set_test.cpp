#include "sets/set_test.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace tfgatenet {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// The sum of squares takes the features of most weight, as its cost grows with the cube of their number.
constexpr Index kMostSquares = 200;
// Near-copies of the member adjusted for leave a remainder that is mostly rounding.
constexpr double kRidge = 0.02;
// A p-value above this is not raised any further.
constexpr double kSettled = 0.25;

class SetTest {
 public:
  SetTest(const Scores& scores, const FeatureEvidence& features, const std::vector<int>& columns, const Shares& shares)
      : scores_(scores), features_(features), shares_(shares) {
    for (const int column : columns) {
      if (features.weight[column] > 0) {
        columns_.push_back(column);
      }
    }
    std::stable_sort(columns_.begin(), columns_.end(),
                     [&](int a, int b) { return features.weight[a] > features.weight[b]; });
    const auto size = static_cast<Index>(columns_.size());
    z_.resize(size);
    weight_.resize(size);
    scale_.resize(size);
    for (Index k = 0; k < size; ++k) {
      const int column = columns_[k];
      z_[k] = features.z[column];
      weight_[k] = features.weight[column];
      scale_[k] = features.in_null[column] == 1 ? 0 : 1 / std::sqrt(scores.variance(column));
      assays_.insert(features.assay[column]);
    }
    const Index squared = std::min(kMostSquares, (weight_.array() >= features.rare_below).count());
    correlation_ = scores.covariance({columns_.begin(), columns_.begin() + squared});
    correlation_.array() *= (scale_.head(squared) * scale_.head(squared).transpose()).array();
    correlation_.diagonal().setOnes();
  }

  SetResult run() const {
    if (columns_.empty()) {
      return {};
    }
    const auto [lead, evidence] = strongest(z_.cwiseAbs2());
    SetResult result = without(lead, false);
    result.lead = lead;
    result.lead_share = evidence / std::max(z_.squaredNorm(), 1e-300);
    // Leaving out any other member lowers no statistic as much.
    const VectorXd terms = weight_.cwiseProduct(z_);
    const std::set<int> suspects{lead, strongest(terms.cwiseAbs2()).first, strongest(terms * terms.sum()).first};
    for (const bool adjusted : {false, true}) {
      for (const int member : suspects) {
        if (result.p > kSettled || (member == lead && !adjusted)) {
          continue;
        }
        result.p = std::max(result.p, without(member, adjusted).p);
      }
    }
    return result;
  }

 private:
  // The member whose features have the largest total of `values`, and that total.
  std::pair<int, double> strongest(const VectorXd& values) const {
    std::map<int, double> totals;
    for (Index k = 0; k < values.size(); ++k) {
      totals[features_.member[columns_[k]]] += values[k];
    }
    return *std::max_element(totals.begin(), totals.end(), [](auto a, auto b) { return a.second < b.second; });
  }

  double variance(const VectorXd& profile) const { return profile.cwiseAbs2().dot(scores_.null().law.variance); }

  VectorXd beside(VectorXd profile, const std::vector<VectorXd>& given) const {
    for (const VectorXd& axis : given) {
      profile -= axis * axis.cwiseProduct(scores_.null().law.variance).dot(profile);
    }
    return profile;
  }

  // The profiles of a member's features, made orthonormal.
  std::vector<VectorXd> axes_of(int member) const {
    std::vector<VectorXd> axes;
    for (Index k = 0; k < z_.size(); ++k) {
      if (features_.member[columns_[k]] != member) {
        continue;
      }
      const VectorXd axis = beside(scores_.profile({columns_[k]}, {scale_[k]}), axes);
      if (variance(axis) > 1e-6) {
        axes.emplace_back(axis / std::sqrt(variance(axis)));
      }
    }
    return axes;
  }

  double sum_deviate(const VectorXd& weight, int assay, const std::vector<VectorXd>& given) const {
    std::vector<double> coefficients(columns_.size());
    double score = 0;
    double noise = 0;
    for (Index k = 0; k < z_.size(); ++k) {
      if (assay >= 0 && features_.assay[columns_[k]] != assay) {
        continue;
      }
      coefficients[k] = weight[k] * scale_[k];
      if (scale_[k] == 0) {
        score += weight[k] * z_[k];
        noise += weight[k] * weight[k];
      }
    }
    const VectorXd profile = beside(scores_.profile(columns_, coefficients), given);
    if (noise + variance(profile) < 1e-8) {
      return 0;
    }
    return normal_deviate(score + profile.dot(scores_.null().residual), profile, noise, scores_.null().law);
  }

  SetResult without(int member, bool adjusted) const {
    VectorXd weight = weight_;
    for (Index k = 0; k < z_.size(); ++k) {
      if (features_.member[columns_[k]] == member) {
        weight[k] = 0;
      }
    }
    if (weight.isZero(0)) {
      return {};
    }
    const std::vector<VectorXd> given = adjusted ? axes_of(member) : std::vector<VectorXd>{};

    SetResult result;
    Combination sums;
    std::vector<int> assays{-1};
    if (assays_.size() > 1) {
      assays.insert(assays.end(), assays_.begin(), assays_.end());
    }
    for (const int assay : assays) {
      const double z = sum_deviate(weight, assay, given);
      sums.add(two_sided_p(z), assay < 0 ? static_cast<double>(assays_.size()) : 1);
      if (std::abs(z) > std::abs(result.sum_z)) {
        result.sum_z = z;
        result.assay = assays_.size() > 1 ? assay : *assays_.begin();
      }
    }

    const Index squared = correlation_.rows();
    VectorXd z = z_;
    VectorXd left = VectorXd::Constant(z.size(), 1);
    MatrixXd covariance = correlation_;
    for (const VectorXd& axis : given) {
      VectorXd shared(z.size());
      for (Index k = 0; k < z.size(); ++k) {
        shared[k] = scale_[k] * scores_.covariance(columns_[k], axis);
      }
      z -= shared * normal_deviate(axis.dot(scores_.null().residual), axis, 0, scores_.null().law);
      left -= (1 - kRidge) * shared.cwiseAbs2();
      covariance -= (1 - kRidge) * shared.head(squared) * shared.head(squared).transpose();
    }
    Combination singles;
    for (Index k = 0; k < z.size(); ++k) {
      singles.add(two_sided_p(z[k] / std::sqrt(left[k])), weight[k] * weight[k]);
    }

    Combination either_way;
    either_way.add(singles.p(), shares_.single);
    const VectorXd head = weight.head(squared);
    if (!head.isZero(0)) {
      covariance.array() *= (head * head.transpose()).array();
      either_way.add(squares_p(head.cwiseProduct(z.head(squared)).squaredNorm(), covariance), shares_.squares);
    }
    Combination all;
    all.add(sums.p(), shares_.sum);
    all.add(either_way.p(), shares_.single + shares_.squares);
    result.p = all.p();
    // At least half of the evidence, on the scale of log p.
    result.one_way = sums.p() * sums.p() <= either_way.p();
    return result;
  }

  const Scores& scores_;
  const FeatureEvidence& features_;
  Shares shares_;
  std::vector<int> columns_;  // by falling weight
  std::set<int> assays_;
  VectorXd z_;
  VectorXd weight_;
  VectorXd scale_;  // from a score to a deviate; 0 for a term of the null model
  MatrixXd correlation_;
};

}  // namespace

SetResult test_set(const Scores& scores, const FeatureEvidence& features, const std::vector<int>& columns,
                   const Shares& shares) {
  return SetTest(scores, features, columns, shares).run();
}

}  // namespace tfgatenet
