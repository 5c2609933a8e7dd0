#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/engine.h"
#include "core/loss.h"
#include "core/schedule.h"
#include "core/workers.h"

namespace tfgatenet {

// The unit of work. Seeds, folds and permutations are all lists of these. Its result depends on nothing else.
struct Replicate {
  std::shared_ptr<const Problem> problem;
  std::shared_ptr<const Loss> loss;
  std::vector<int> train;
  std::vector<int> validation;
  std::uint64_t seed = 0;
  TrainingSettings settings;
};

struct Trained {
  std::vector<float> parameters;  // Of the best epoch.
  int best_epoch = 0;
  std::vector<EpochRecord> history;
};

// Trains replicates in the background from the moment that it is made. Destroying it stops them.
class Trainer {
 public:
  Trainer(std::vector<Replicate> replicates, EngineFactory make_engine, int threads);

  bool wait(double seconds) { return workers_.wait(seconds); }

  // An estimate from 0 to 1, since early stopping hides the total.
  double progress() const;

  // Whether the replicate has its result, which may be read while others still train.
  bool succeeded(int index) const { return progress_[index].succeeded; }

  // Once wait() is true: why the replicate failed, or "" and its result.
  const std::string& error(int index) const { return workers_.error(index); }
  const Trained& result(int index) const { return results_[index]; }

 private:
  struct Progress {
    std::atomic<int> done{0};
    std::atomic<int> least_remaining{0};
    std::atomic<bool> succeeded{false};
  };

  void train(int index, const StopFlag& stop);

  std::vector<Replicate> replicates_;
  EngineFactory make_engine_;
  std::vector<Trained> results_;
  std::vector<Progress> progress_;
  Workers workers_;  // Last, so that its threads end before the rest is destroyed.
};

}  // namespace tfgatenet
