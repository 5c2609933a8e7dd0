#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "core/engine.h"

namespace tfgatenet {

// All threading: runs job(0) to job(count - 1) in the background, with denormal numbers flushed to zero.
// The owner's thread stays free to draw progress, and destroying this stops the jobs and waits for them.
class Workers {
 public:
  using Job = std::function<void(int index, const StopFlag& stop)>;

  Workers(int count, int threads, Job job);
  ~Workers();
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;

  // Whether all jobs have ended, after waiting at most this long for that.
  bool wait(double seconds);

  // What a job threw, or "". Read it once all jobs have ended.
  const std::string& error(int index) const { return errors_[index]; }

 private:
  void work();
  void stop();

  Job job_;
  std::vector<std::string> errors_;
  std::atomic<int> next_{0};
  StopFlag stop_{false};
  std::mutex mutex_;
  std::condition_variable ended_;
  int unfinished_;
  std::vector<std::thread> threads_;
};

// Runs job(0) to job(count - 1) on this thread and up to `threads` - 1 more, and throws what a job threw.
void share_out(int count, int threads, const std::function<void(int index)>& job);

}  // namespace tfgatenet
