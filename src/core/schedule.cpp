#include "core/schedule.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>
#include <utility>

namespace tfgatenet {

Schedule::Schedule(const TrainingSettings& settings, std::vector<int> rows, std::uint64_t seed)
    : settings_(settings), rows_(std::move(rows)), random_(seed, Stream::epochs), rate_(settings.rate) {
  if (std::min({settings.epochs, settings.patience, settings.batch_size, settings.rate_period}) < 1) {
    throw std::invalid_argument("Epochs, patience, batch size and the rate's period must be at least 1.");
  }
}

bool Schedule::finished() const { return least_remaining() <= 0; }

int Schedule::least_remaining() const {
  return std::min(settings_.epochs - epochs_run(), settings_.patience - (epochs_run() - best_epoch_));
}

const EpochPlan& Schedule::plan_epoch() {
  random_.shuffle(rows_);
  plan_.rate = static_cast<float>(rate_);
  plan_.batches.clear();
  const int count = static_cast<int>(rows_.size());
  for (int first = 0; first < count; first += plan_.batches.back().size) {
    const int left = count - first;
    // A lone last sample has no batch statistics, so it joins the batch before it.
    const int size = left - 1 <= settings_.batch_size ? left : settings_.batch_size;
    plan_.batches.push_back({&rows_[first], size, true, random_.next()});
  }
  return plan_;
}

bool Schedule::improves(const EpochRecord& epoch) const {
  if (best_epoch_ == 0) {
    return true;
  }
  const EpochRecord& best = history_[best_epoch_ - 1];
  return settings_.follow_loss ? epoch.validation_loss < best.validation_loss
                               : epoch.validation_score > best.validation_score;
}

bool Schedule::record(double train_loss, double validation_loss, double validation_score) {
  history_.push_back({train_loss, validation_loss, validation_score, rate_});
  // A loss this many times that of a coin toss never comes back, and saturated units can keep it finite.
  constexpr double kHopelessLoss = 1e4;
  if (!(train_loss < kHopelessLoss && validation_loss < kHopelessLoss)) {
    throw std::runtime_error("The loss diverged in epoch " + std::to_string(epochs_run()) +
                             ". Lower the learning rate, or check the inputs for extreme values.");
  }
  const bool better = improves(history_.back());
  if (better) {
    best_epoch_ = epochs_run();
  }
  const int waited = epochs_run() - (settings_.rate_on_plateau ? best_epoch_ : 0);
  if (waited > 0 && waited % settings_.rate_period == 0) {
    rate_ = std::max(rate_ * settings_.rate_factor, std::min(rate_, settings_.min_rate));
  }
  return better;
}

}  // namespace tfgatenet
