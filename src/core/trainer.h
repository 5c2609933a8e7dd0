#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "core/group.h"
#include "core/workers.h"

namespace tfgatenet {

struct Trained {
  std::vector<float> parameters;  // Of the best epoch.
  int best_epoch = 0;
  std::vector<EpochRecord> history;
};

// Trains replicates in the background from the moment that it is made. Destroying it stops them.
class Trainer {
 public:
  Trainer(std::vector<Replicate> replicates, Backend backend, int threads);

  bool wait(double seconds) { return workers_.wait(seconds); }

  // An estimate from 0 to 1, since early stopping hides the total.
  double progress() const;

  // Whether the replicate has its result, which may be read while others still train.
  bool succeeded(int index) const { return states_[index].succeeded; }

  // Once wait() is true: why the replicate failed, or "" and its result.
  const std::string& error(int index) const { return states_[index].error; }
  const Trained& result(int index) const { return states_[index].result; }

 private:
  struct State {
    std::atomic<int> done{0};
    std::atomic<int> least_remaining{0};
    std::atomic<bool> succeeded{false};
    std::string error;
    Trained result;
  };

  struct Member;

  void train_in_chunks(std::vector<int> indices, const StopFlag& stop);
  void train_together(const std::vector<int>& indices, const StopFlag& stop);
  std::vector<Member> enrol(const std::vector<int>& indices);
  void record(Member& member, double train_loss, HeadValues logits);
  void finish(const Member& member, std::vector<float> parameters);
  bool is_open(int index) const { return !states_[index].succeeded && states_[index].error.empty(); }

  std::vector<Replicate> replicates_;
  Backend backend_;
  int threads_in_group_;  // A GPU takes one group at a time, and the threads share what the host does for it.
  std::vector<std::vector<int>> groups_;
  std::vector<State> states_;
  Workers workers_;  // Last, so that its threads end before the rest is destroyed.
};

}  // namespace tfgatenet
