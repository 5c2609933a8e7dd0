#include "core/outcome_losses.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "core/readout.h"

namespace tfgatenet {

MulticlassLoss::MulticlassLoss(std::vector<int> labels, int classes) : labels_(std::move(labels)) {
  if (std::any_of(labels_.begin(), labels_.end(), [=](int label) { return label < 0 || label >= classes; })) {
    throw std::invalid_argument("A label is not among the graph's outputs.");
  }
}

double MulticlassLoss::evaluate(const int* rows, const HeadValues& logits, HeadValues& gradient) const {
  gradient.reset(logits.heads(), logits.samples());
  double total = 0;
  for (int i = 0; i < logits.samples(); ++i) {
    const int label = labels_[rows[i]];
    const double normaliser = log_sum_exp(logits, i);
    total += normaliser - logits.head(label)[i];
    for (int k = 0; k < logits.heads(); ++k) {
      gradient.head(k)[i] = (std::exp(logits.head(k)[i] - normaliser) - (k == label ? 1 : 0)) / logits.samples();
    }
  }
  return total / logits.samples();
}

double SquaredLoss::evaluate(const int* rows, const HeadValues& logits, HeadValues& gradient) const {
  gradient.reset(1, logits.samples());
  double total = 0;
  for (int i = 0; i < logits.samples(); ++i) {
    const double error = logits.head(0)[i] - targets_[rows[i]];
    total += error * error / 2;
    gradient.head(0)[i] = error / logits.samples();
  }
  return total / logits.samples();
}

CoxLoss::CoxLoss(std::vector<double> times, std::vector<int> events)
    : times_(std::move(times)), events_(std::move(events)) {
  if (times_.size() != events_.size() || std::any_of(times_.begin(), times_.end(), [](double t) { return t != t; })) {
    throw std::invalid_argument("Each sample needs a time and an event.");
  }
}

double CoxLoss::evaluate(const int* rows, const HeadValues& logits, HeadValues& gradient) const {
  const int count = logits.samples();
  const float* risk = logits.head(0);
  const double top = *std::max_element(risk, risk + count);
  const auto time = [&](int i) { return times_[rows[i]]; };
  const auto event = [&](int i) { return events_[rows[i]]; };
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return time(a) < time(b); });
  std::vector<double> hazard(count);
  std::vector<double> at_risk(count + 1);
  for (int k = count - 1; k >= 0; --k) {
    hazard[k] = std::exp(risk[order[k]] - top);
    at_risk[k] = at_risk[k + 1] + hazard[k];
  }

  gradient.reset(1, count);
  double total = 0;
  double baseline = 0;  // Cumulative, up to the time in hand.
  for (int first = 0, end = 0; first < count; first = end) {
    int deaths = 0;
    double dying = 0;
    for (; end < count && time(order[end]) == time(order[first]); ++end) {
      deaths += event(order[end]);
      dying += event(order[end]) * hazard[end];
    }
    double spared = 0;  // The part of the baseline that those who die at this time do not live through.
    for (int d = 0; d < deaths; ++d) {
      const double gone = static_cast<double>(d) / deaths;
      const double remaining = at_risk[first] - gone * dying;
      total += std::log(remaining);
      baseline += 1 / remaining;
      spared += gone / remaining;
    }
    for (int k = first; k < end; ++k) {
      const int i = order[k];
      total -= event(i) * (risk[i] - top);
      gradient.head(0)[i] = (hazard[k] * (baseline - event(i) * spared) - event(i)) / count;
    }
  }
  return total / count;
}

}  // namespace tfgatenet
