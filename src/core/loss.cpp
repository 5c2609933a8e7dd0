#include "core/loss.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "core/metrics.h"

namespace tfgatenet {

BinaryLoss::BinaryLoss(std::vector<int> labels, const std::vector<int>& train, std::vector<float> head_weights,
                       bool balanced)
    : labels_(std::move(labels)), head_weights_(std::move(head_weights)) {
  const auto positives = std::count_if(train.begin(), train.end(), [this](int row) { return labels_.at(row) == 1; });
  const auto negatives = static_cast<std::ptrdiff_t>(train.size()) - positives;
  if (positives == 0 || negatives == 0) {
    throw std::invalid_argument("The training rows hold only one class.");
  }
  positive_weight_ = balanced ? static_cast<float>(negatives) / static_cast<float>(positives) : 1;
}

double BinaryLoss::evaluate(const int* rows, const HeadValues& logits, HeadValues& gradient) const {
  gradient.reset(logits.heads(), logits.samples());
  double total = 0;
  for (int head = 0; head < logits.heads(); ++head) {
    const float share = head_weights_[head] / static_cast<float>(logits.samples());
    for (int i = 0; i < logits.samples(); ++i) {
      const bool positive = labels_[rows[i]] == 1;
      const float sign = positive ? -1 : 1;
      const float weight = share * (positive ? positive_weight_ : 1);
      const float wrongness = sign * logits.head(head)[i];
      const float tail = std::exp(-std::abs(wrongness));
      total += weight * (std::max(wrongness, 0.0F) + std::log(1 + tail));
      gradient.head(head)[i] = sign * weight * (wrongness > 0 ? 1 : tail) / (1 + tail);
    }
  }
  return total;
}

double BinaryLoss::score(const int* rows, const HeadValues& logits) const {
  std::vector<int> labels(logits.samples());
  std::transform(rows, rows + logits.samples(), labels.begin(), [this](int row) { return labels_[row]; });
  return Ranking(mean_probabilities(logits), labels).average_precision();
}

std::vector<double> mean_probabilities(const HeadValues& logits) {
  std::vector<double> probabilities(logits.samples());
  for (int i = 0; i < logits.samples(); ++i) {
    for (int head = 0; head < logits.heads(); ++head) {
      probabilities[i] += 1 / (1 + std::exp(-static_cast<double>(logits.head(head)[i])));
    }
    probabilities[i] /= logits.heads();
  }
  return probabilities;
}

}  // namespace tfgatenet
