#include "core/workers.h"

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <exception>
#include <future>
#include <utility>

#if defined(__SSE2__)
#include <xmmintrin.h>
#endif

namespace tfgatenet {
namespace {

// Weight decay drives unused weights into the denormal range, where arithmetic is many times slower.
void flush_denormals() {
#if defined(__SSE2__)
  constexpr unsigned kFlushAndTreatAsZero = 0x8040;
  _mm_setcsr(_mm_getcsr() | kFlushAndTreatAsZero);
#elif defined(__aarch64__)
  std::uint64_t control = 0;
  __asm__ volatile("mrs %0, fpcr" : "=r"(control));
  __asm__ volatile("msr fpcr, %0" : : "r"(control | (1ULL << 24U)));
#endif
}

}  // namespace

Workers::Workers(int count, int threads, Job job) : job_(std::move(job)), errors_(count), unfinished_(count) {
  try {
    for (int i = 0; i < std::min(count, std::max(threads, 1)); ++i) {
      threads_.emplace_back(&Workers::work, this);
    }
  } catch (...) {
    stop();
    throw;
  }
}

Workers::~Workers() { stop(); }

void Workers::stop() {
  stop_ = true;
  for (std::thread& thread : threads_) {
    thread.join();
  }
}

bool Workers::wait(double seconds) {
  std::unique_lock<std::mutex> lock(mutex_);
  return ended_.wait_for(lock, std::chrono::duration<double>(seconds), [this] { return unfinished_ == 0; });
}

void Workers::work() {
  flush_denormals();
  for (int index = next_++; index < static_cast<int>(errors_.size()) && !stop_; index = next_++) {
    try {
      job_(index, stop_);
    } catch (const std::bad_alloc&) {
      errors_[index] = "Out of memory.";
    } catch (const std::exception& error) {
      errors_[index] = error.what();
    }
    const std::lock_guard<std::mutex> lock(mutex_);
    --unfinished_;
    ended_.notify_all();
  }
}

void share_out(int count, int threads, const std::function<void(int index)>& job) {
  // Starting a thread takes as long as a few of the shortest jobs.
  constexpr int kLeastJobs = 16;
  std::atomic<int> next{0};
  const auto work = [&] {
    for (int index = next++; index < count; index = next++) {
      job(index);
    }
  };
  std::vector<std::future<void>> others;
  for (int i = 1; i < std::min(threads, count / kLeastJobs); ++i) {
    others.push_back(std::async(std::launch::async, work));
  }
  work();
  for (std::future<void>& other : others) {
    other.get();
  }
}

}  // namespace tfgatenet
