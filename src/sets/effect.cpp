#include "sets/effect.h"

#include <algorithm>
#include <cmath>

namespace tfgatenet {

Effect offset_effect(double score, const Eigen::VectorXd& profile, const OffsetModel& model) {
  constexpr double kPriorPrecision = 1 / (2.5 * 2.5);
  double estimate = 0;
  double information = kPriorPrecision;
  double change = 1;
  for (int step = 0; step < 30 && std::abs(change) > 1e-2; ++step) {
    double gradient = score - kPriorPrecision * estimate;
    information = kPriorPrecision;
    for (Eigen::Index row = 0; row < profile.size(); ++row) {
      const double x = profile[row];
      const double before = model.fitted[row];
      const double shift = estimate * x * model.inflation[row];
      const double ratio = std::abs(shift) < 0.02 ? 1 + shift + shift * shift / 2 : std::exp(std::min(shift, 30.0));
      const double mean = before * ratio / (model.bounded ? 1 - before + before * ratio : 1);
      gradient -= x * (mean - before);
      information += x * x * model.inflation[row] * mean * (model.bounded ? 1 - mean : 1);
    }
    change = std::clamp(gradient / information, -1.0, 1.0);
    estimate += change;
  }
  return {estimate, 1 / std::sqrt(information)};
}

}  // namespace tfgatenet
