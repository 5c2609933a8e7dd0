#pragma once

#include <cstdint>
#include <vector>

#include "core/engine.h"
#include "core/random.h"

namespace tfgatenet {

struct TrainingSettings {
  int epochs = 250;
  int patience = 40;  // Epochs without a better one before training stops.
  int batch_size = 32;
  double rate = 1e-3;
  double min_rate = 1e-6;
  double rate_factor = 0.5;  // The rate is multiplied by this every `rate_period` epochs:
  int rate_period = 10;
  bool rate_on_plateau = true;  // counted from the best epoch if set, or else from the start.
  bool follow_loss = false;     // Whether the best epoch has the lowest validation loss, and not the highest score.
  bool tempered = false;        // Whether the kept epoch's summed heads are rescaled to suit the validation rows.
  float averaging = 0;          // The weights that are scored and kept take this share of those of the epoch before.
};

struct EpochRecord {
  double train_loss = 0;
  double validation_loss = 0;
  double validation_score = 0;
  double rate = 0;
};

// Every decision of one replicate's training: batches, rate, best epoch and when to stop. It does no arithmetic on
// the network, so one driver can step many schedules together.
class Schedule {
 public:
  Schedule(const TrainingSettings& settings, std::vector<int> rows, std::uint64_t seed);

  bool finished() const;

  // Valid until the next call.
  const EpochPlan& plan_epoch();
  const EpochPlan& plan() const { return plan_; }

  // Takes the results of the planned epoch, and says whether it is the best so far. Throws if training has diverged.
  bool record(double train_loss, double validation_loss, double validation_score);

  // The epochs that remain if none of them is better.
  int least_remaining() const;

  int best_epoch() const { return best_epoch_; }  // Counted from 1.
  const std::vector<EpochRecord>& history() const { return history_; }

 private:
  int epochs_run() const { return static_cast<int>(history_.size()); }
  bool improves(const EpochRecord& epoch) const;

  TrainingSettings settings_;
  std::vector<int> rows_;
  Random random_;
  double rate_;
  EpochPlan plan_;
  std::vector<EpochRecord> history_;
  int best_epoch_ = 0;
};

}  // namespace tfgatenet
