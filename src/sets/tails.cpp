#include "sets/tails.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace tfgatenet {
namespace {

constexpr double kPi = 3.14159265358979323846;
// Nearer to the centre the saddlepoint formula is unstable, and the normal curve is close enough.
constexpr double kTailFrom = 1.3;
// A row that the saddlepoint tilts less than this counts as normal.
constexpr double kSlightTilt = 0.1;

// A cumulant generating function and its first two derivatives.
struct Cumulants {
  double value = 0;
  double slope = 0;
  double curvature = 0;
};

// Barndorff-Nielsen's r* for the upper tail beyond `observed`. The saddlepoint is sought from `tilt`, below `limit`.
template <typename Function>
double saddlepoint_deviate(const Function& cumulants, double observed, double tilt, double limit) {
  double low = 0;
  Cumulants at = cumulants(tilt);
  for (int step = 0; step < 50 && std::abs(at.slope - observed) > 1e-4 * std::sqrt(at.curvature); ++step) {
    (at.slope < observed ? low : limit) = tilt;
    const double newton = tilt + (observed - at.slope) / at.curvature;
    tilt = newton > low && newton < limit ? newton : (low + limit) / 2;
    at = cumulants(tilt);
  }
  const double squared = std::max(2 * (tilt * observed - at.value), 1e-12);
  const double root = std::sqrt(squared);
  // At the edge of what is possible r* breaks down, and Chernoff's bound is exact.
  const double bound = std::sqrt(std::max(0.0, squared - std::log(2 * kPi * std::max(squared, 1.0))));
  return std::max(bound, root + std::log(tilt * std::sqrt(at.curvature) / root) / root);
}

double upper_tail(double z) { return std::max(1e-300, std::erfc(z / std::sqrt(2.0)) / 2); }

void add_row(Cumulants& sum, double x, double tilt, const ResidualLaw& law, Eigen::Index row) {
  const double shift = std::max(tilt * x * law.values.col(row).maxCoeff(), tilt * x * law.values.col(row).minCoeff());
  double mass = 0;
  double first = 0;
  double second = 0;
  for (Eigen::Index k = 0; k < law.values.rows(); ++k) {
    const double value = x * law.values(k, row);
    const double chance = (law.chances(k, row) + 1e-100) * std::exp(tilt * value - shift);
    mass += chance;
    first += chance * value;
    second += chance * value * value;
  }
  sum.value += shift + std::log(mass);
  sum.slope += first / mass;
  sum.curvature += std::max(0.0, second / mass - first * first / (mass * mass));
}

}  // namespace

ResidualLaw::ResidualLaw(Eigen::MatrixXd values, Eigen::MatrixXd chances)
    : values(std::move(values)),
      chances(std::move(chances)),
      variance(this->values.cwiseAbs2().cwiseProduct(this->chances).colwise().sum()),
      reach(this->values.cwiseAbs().colwise().maxCoeff()) {}

double normal_deviate(double score, const Eigen::VectorXd& x, double noise, const ResidualLaw& law) {
  const double variance = noise + x.cwiseAbs2().dot(law.variance);
  const double z = score / std::sqrt(variance);
  if (std::abs(z) < kTailFrom) {
    return z;
  }
  const double sign = score < 0 ? -1 : 1;
  const double tilt = std::abs(score) / variance;
  std::vector<Eigen::Index> tilted;
  for (Eigen::Index row = 0; row < x.size(); ++row) {
    if (tilt * std::abs(x[row]) * law.reach[row] > kSlightTilt) {
      tilted.push_back(row);
    } else {
      noise += x[row] * x[row] * law.variance[row];
    }
  }
  const auto cumulants = [&](double at) {
    Cumulants sum{noise * at * at / 2, noise * at, noise};
    for (const Eigen::Index row : tilted) {
      add_row(sum, sign * x[row], at, law, row);
    }
    return sum;
  };
  // A tail thinner than the normal is not trusted: the law is itself estimated, and the edge of its range is sharp.
  return sign * std::min(std::abs(z), saddlepoint_deviate(cumulants, std::abs(score), tilt, 20 * tilt));
}

double squares_p(double observed, const Eigen::MatrixXd& covariance) {
  // Two moments and Wilson and Hilferty's cube root serve outside the tail, and spare the eigenvalues.
  const double mean = covariance.trace();
  const double spread = 2 * covariance.squaredNorm() / (9 * mean * mean);
  const double z = (std::cbrt(observed / mean) - 1 + spread) / std::sqrt(spread);
  if (z < kTailFrom) {
    return upper_tail(z);
  }
  const Eigen::ArrayXd scales =
      2 * Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>(covariance, Eigen::EigenvaluesOnly).eigenvalues();
  const auto cumulants = [&](double at) {
    const Eigen::ArrayXd rest = 1 - at * scales;
    return Cumulants{-rest.log().sum() / 2, (scales / rest).sum() / 2, (scales / rest).square().sum() / 2};
  };
  const double limit = 1 / scales.maxCoeff();
  return upper_tail(saddlepoint_deviate(cumulants, observed, limit / 2, limit));
}

double two_sided_p(double z) { return 2 * upper_tail(std::abs(z)); }

void Combination::add(double p, double weight) {
  // A p-value near 1 would cancel any evidence of the others.
  total_ += weight / std::tan(kPi * std::min(p, 0.9));
  weight_ += weight;
}

double Combination::p() const { return weight_ > 0 ? std::atan2(weight_, total_) / kPi : 1; }

}  // namespace tfgatenet
