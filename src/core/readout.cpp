#include "core/readout.h"

#include <algorithm>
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

std::vector<double> Linear::values(const HeadValues& logits) const {
  return {logits.head(0), logits.head(0) + logits.samples()};
}

void Linear::rescale(const HeadValues& /*logits*/, int /*sample*/, const HeadValues& references,
                     HeadValues& slopes) const {
  slopes.reset(1, references.samples());
  std::fill_n(slopes.head(0), references.samples(), 1.0F);
}

double log_sum_exp(const HeadValues& logits, int sample) {
  double top = logits.head(0)[sample];
  for (int k = 1; k < logits.heads(); ++k) {
    top = std::max<double>(top, logits.head(k)[sample]);
  }
  double sum = 0;
  for (int k = 0; k < logits.heads(); ++k) {
    sum += std::exp(logits.head(k)[sample] - top);
  }
  return top + std::log(sum);
}

std::vector<double> Softmax::values(const HeadValues& logits) const {
  std::vector<double> probabilities(logits.samples());
  for (int i = 0; i < logits.samples(); ++i) {
    probabilities[i] = std::exp(logits.head(output_)[i] - log_sum_exp(logits, i));
  }
  return probabilities;
}

// The probability is 1 / (sum over k of exp(logit k - this class's logit)), and each step takes its own rescale rule.
// In this form a shift of all logits gets no credit, and two classes agree with the logistic function.
void Softmax::rescale(const HeadValues& logits, int sample, const HeadValues& references, HeadValues& slopes) const {
  slopes.reset(references.heads(), references.samples());
  const double own_normaliser = log_sum_exp(logits, sample) - logits.head(output_)[sample];
  for (int i = 0; i < references.samples(); ++i) {
    const double normalisers = own_normaliser + log_sum_exp(references, i) - references.head(output_)[i];
    for (int k = 0; k < references.heads(); ++k) {
      const double a = logits.head(k)[sample] - static_cast<double>(logits.head(output_)[sample]);
      const double b = references.head(k)[i] - static_cast<double>(references.head(output_)[i]);
      const double gap = std::abs(a - b);
      const double slope = std::exp(std::max(a, b) - normalisers) * (gap > 0 ? -std::expm1(-gap) / gap : 1);
      if (k != output_) {
        slopes.head(k)[i] -= slope;
        slopes.head(output_)[i] += slope;
      }
    }
  }
}

}  // namespace tfgatenet
