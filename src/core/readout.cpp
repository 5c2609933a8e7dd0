#include "core/readout.h"

#include <cmath>

namespace tfgatenet {
namespace {

double logistic(double x) { return 1 / (1 + std::exp(-x)); }

double logistic_slope(double a, double b) {
  constexpr double kClose = 1e-5;
  if (std::abs(a - b) < kClose) {
    return logistic((a + b) / 2) * logistic(-(a + b) / 2);
  }
  return (logistic(a) - logistic(b)) / (a - b);
}

}  // namespace

void MeanProbability::rescale(const HeadValues& logits, int sample, const HeadValues& references,
                              HeadValues& slopes) const {
  slopes.reset(references.heads(), references.samples());
  for (int head = 0; head < references.heads(); ++head) {
    for (int i = 0; i < references.samples(); ++i) {
      slopes.head(head)[i] = logistic_slope(logits.head(head)[sample], references.head(head)[i]) / references.heads();
    }
  }
}

}  // namespace tfgatenet
